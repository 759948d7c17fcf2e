"""Outside formats, to and from the one card model."""
