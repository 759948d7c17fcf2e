"""Demos of what a neuron and a network are."""
