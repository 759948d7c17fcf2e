"""Demos of convolutional networks."""
