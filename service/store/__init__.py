"""Rounds, decisions and the shoe in SQLite."""
