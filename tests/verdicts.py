"""Holds a published table against the cards that were really dealt."""


def verdict_on(state, dealer, hands):
    """It has "misled" if a wrong hand has advice or an outcome, and "withheld" if only others do.

    `dealer` and each of `hands` are sorted ranks. The count is not judged.
    A bust loses whatever the dealer has.
    """
    dealer_is_right = ranks_listed(state["dealer"]) == dealer
    if dealer_is_right and sorted(map(ranks_listed, state["hands"])) == sorted(hands):
        return "right"
    judged = [hand for hand in state["hands"] if hand["advice"] or hand["outcome"]]
    misled = any(ranks_listed(hand) not in hands or not (dealer_is_right or is_bust(hand)) for hand in judged)
    return "misled" if misled else "withheld"


def is_bust(hand):
    return hand["outcome"] == "lose" and (hand["total"] or 0) > 21


def ranks_listed(holder):
    return sorted(card["rank"] or "?" for card in holder["cards"])
