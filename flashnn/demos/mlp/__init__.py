"""Demos of multilayer perceptrons."""
