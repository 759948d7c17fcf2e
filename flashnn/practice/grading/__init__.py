"""Judges a typed answer: as a number, as a formula, or as words."""
