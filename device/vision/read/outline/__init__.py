"""Joins indices into cards, and fits the outline of each."""
