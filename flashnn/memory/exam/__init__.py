"""Scheduling toward the day of an exam, and the simulated learner behind every forecast."""
