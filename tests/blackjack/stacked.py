from service.blackjack.deck import Card


def stacked(ranks):
    """Deals these ranks in order: player, upcard, player, hole card, then the draws."""
    cards = (Card(rank, "SHDC"[place % 4]) for place, rank in enumerate(ranks.split()))
    return lambda: next(cards)
