"""The steps of reading one picture: ink, candidate indices, template match, cards, leftovers."""
