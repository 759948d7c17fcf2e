"""Importing: files in any format become decks under decks/, all of them or none."""
