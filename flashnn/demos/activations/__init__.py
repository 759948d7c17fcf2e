"""Demos of activation functions."""
