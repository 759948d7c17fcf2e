"""Backups: zip files that hold the database, the decks and the settings."""
