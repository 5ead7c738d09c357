"""Makes the rank and suit templates."""
