"""Demos for a card on any subject."""
