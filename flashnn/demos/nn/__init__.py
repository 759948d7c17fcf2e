"""The small NumPy network that the demos share."""
