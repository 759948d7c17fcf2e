"""The statistics screen, its pages, and the two charts that the demos lack."""
