"""Markdown, LaTeX and images as terminal text."""
