"""Practice with no money at stake."""
