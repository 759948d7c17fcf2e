"""The SQLite database: deck index, review log and backups."""
