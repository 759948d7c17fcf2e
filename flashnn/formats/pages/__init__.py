"""The lines of a page, for the readers of tables and of texts alike."""
