"""Exam plans: setting one, a day's study under it, and its report."""
