"""Blackjack rules and the exact solver. Pure: no I/O, OpenCV, Flask or GPIO."""
