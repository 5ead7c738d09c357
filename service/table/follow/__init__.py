"""From scenes to a round: which card is which, whose it is, and when the round ends."""
