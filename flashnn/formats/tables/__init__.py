"""Readers of cards that are kept as rows."""
