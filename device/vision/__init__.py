"""From pixels to cards that keep their identity."""
