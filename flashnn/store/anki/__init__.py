"""The SQLite file inside an Anki package."""
