"""Figures about a learner: `period` is quick, and `lifetime` replays the whole log."""
