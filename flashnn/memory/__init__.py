"""The memory model and the scheduler, as pure functions."""
