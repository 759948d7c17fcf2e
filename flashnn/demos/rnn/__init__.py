"""Demos of recurrent networks."""
