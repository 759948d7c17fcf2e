"""Draws any demo's frames and knobs."""
