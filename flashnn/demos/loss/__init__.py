"""Demos of losses and generalisation."""
