"""Demos of backpropagation."""
