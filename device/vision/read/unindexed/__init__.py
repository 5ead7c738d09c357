"""Finds the cards that show no index: backs, and faces that were not read."""
