"""From tracked cards to hands, rounds, the count and advice."""
