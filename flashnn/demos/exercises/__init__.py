"""Exercises: fresh numbers that can be worked by hand, answered by the demos' own code."""
