"""Scheduling toward the day of an exam, and forecasts of recall on it."""
