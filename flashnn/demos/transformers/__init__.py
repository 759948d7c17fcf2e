"""Demos of attention and transformers."""
