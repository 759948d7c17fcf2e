"""Demos of optimisers."""
