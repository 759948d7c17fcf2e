"""Readers of cards that are kept in Markdown or plain text."""
