"""Use cases, with no screen and no clock of their own."""
