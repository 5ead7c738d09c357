"""The text game and its drills."""
