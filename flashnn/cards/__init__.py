"""The card model, and Markdown decks read and written."""
