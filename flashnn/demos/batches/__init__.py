"""Demos of batches and epochs."""
