"""Demos of autoencoders."""
