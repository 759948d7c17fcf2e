"""Changing decks: adding, editing and checking cards."""
