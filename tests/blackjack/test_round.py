from collections import Counter
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from device.errors import BadInput
from service.blackjack.deck import Shoe
from service.blackjack.hands import total
from service.blackjack.round import Round
from service.blackjack.rules import Rules
from tests.blackjack.stacked import stacked

EUROPEAN = Rules(peek=False, surrender=True)

any_rules = st.builds(
    Rules,
    decks=st.integers(1, 2),
    hit_soft_17=st.booleans(),
    double=st.sampled_from(["any", "9-11", "10-11"]),
    double_after_split=st.booleans(),
    split_hands=st.integers(1, 4),
    resplit_aces=st.booleans(),
    surrender=st.booleans(),
    peek=st.booleans(),
    blackjack_pays=st.sampled_from([1.2, 1.5]),
    charlie=st.sampled_from([0, 5]),
    dealer_wins_ties=st.booleans(),
    hit_split_aces=st.booleans(),
)


@pytest.mark.parametrize(
    ("rules", "cards", "moves", "outcomes", "gain"),
    [
        (Rules(), "A 9 K 9", "", "blackjack", 150),
        (Rules(blackjack_pays=1.2), "A 9 K 9", "", "blackjack", 120),
        (Rules(), "A K K A", "", "push", 0),
        (Rules(), "9 K 9 A", "", "lose", -100),
        (Rules(), "9 A 9 K", "insure", "lose", 0),
        (Rules(), "A A K 5", "insure", "blackjack", 100),
        (Rules(), "9 A 9 6", "decline stand", "win", 100),
        (Rules(hit_soft_17=True), "9 A 9 6 2", "decline stand", "lose", -100),
        (Rules(), "9 K 7 6 5 5", "hit", "push", 0),
        (Rules(), "9 K 7 6 K", "hit", "lose", -100),
        (Rules(), "9 K 2 6 2 K", "double", "win", 200),
        (Rules(surrender=True), "9 K 7 6", "surrender", "surrender", -50),
        (Rules(), "A 9 A 9 K A", "split", "win lose", 0),
        (Rules(resplit_aces=True), "A 9 A 9 A 9 9 7", "split split", "win win push", 200),
        (
            Rules(),
            "8 9 8 9 8 8 8 3 K K K",
            "split split split stand double stand stand",
            "lose win push push",
            100,
        ),
        (Rules(charlie=5), "2 K 3 6 2 3 4", "hit hit hit", "win", 100),
        (Rules(charlie=5), "2 K 3 6 2 5 K", "hit hit hit", "lose", -100),
        (Rules(charlie=5, peek=False), "2 K 3 2 3 4 A", "hit hit hit", "win", 100),
        (Rules(dealer_wins_ties=True), "9 9 K K", "stand", "lose", -100),
        (Rules(dealer_wins_ties=True), "A K K A", "", "lose", -100),
        (Rules(hit_split_aces=True), "A 9 A 9 2 6 5 4", "split hit stand double", "win win", 300),
        (EUROPEAN, "9 K 2 K A", "double", "lose", -200),
        (EUROPEAN, "9 K 7 A", "surrender", "lose", -100),
        (EUROPEAN, "9 A 7 K K", "insure hit", "lose", 0),
    ],
)
def test_rounds_pay_by_the_rules(rules, cards, moves, outcomes, gain):
    round_ = Round(rules, stacked(cards))
    for move in moves.split():
        if round_.phase == "insurance":
            round_.insure([0] if move == "insure" else [])
        else:
            round_.play(move)
    assert [hand.outcome for hand in round_.hands] == outcomes.split()
    assert round_.gain() == gain
    assert len(round_.dealer) + sum(len(hand.cards) for hand in round_.hands) == len(cards.split())


def test_an_illegal_move_changes_nothing():
    round_ = Round(Rules(), stacked("9 K 7 6"))
    for move in ("split", "surrender", "fold"):
        with pytest.raises(BadInput):
            round_.play(move)
    with pytest.raises(BadInput):
        round_.insure([0])
    assert (round_.phase, round_.staked(), round_.dealer_ranks) == ("play", 100, ["K"])


def paid_back(round_, hand):
    """What the dealer pushes across for a hand, stake included, worked out afresh from the cards."""
    mine, theirs = total(hand.ranks)[0], total(round_.dealer_ranks)[0]
    natural = mine == 21 and len(hand.cards) == 2 and round_.hands_at(hand.seat) == 1
    pushes = not round_.rules.dealer_wins_ties
    if len(hand.cards) == round_.rules.charlie and mine <= 21:
        return hand.bet * 2
    if theirs == 21 and len(round_.dealer) == 2:
        return hand.bet * natural * pushes
    if natural:
        return hand.bet * (1 + round_.rules.blackjack_pays)
    if hand.surrendered or mine > 21:
        return hand.bet / 2 * hand.surrendered
    assert theirs >= 17
    return hand.bet * (2 if theirs > 21 or mine > theirs else mine == theirs and pushes)


@given(any_rules, st.lists(st.integers(1, 50), min_size=1, max_size=3), st.integers(0, 2**32))
def test_cards_and_money_are_conserved(rules, chips, seed):
    random, bets = Random(seed), [100 * count for count in chips]
    shoe = Shoe(rules.decks, random)
    pack = Counter(shoe.cards)
    assert len(pack) == 52 and set(pack.values()) == {rules.decks}
    for _ in range(25):  # long enough to run out in mid-round
        round_, paid_in = Round(rules, shoe.draw, bets), list(bets)
        insured = [seat for seat in range(len(bets)) if round_.phase == "insurance" and random.random() < 0.5]
        if round_.phase == "insurance":
            round_.insure(insured)
        while hand := round_.active:
            move = "split" if "split" in round_.moves else random.choice(round_.moves)
            paid_in[hand.seat] += bets[hand.seat] * (move in ("split", "double"))
            round_.play(move)

        on_table = round_.dealer + [card for hand in round_.hands for card in hand.cards]
        assert Counter(on_table + shoe.cards + shoe.discards) == pack
        dealt = [event.card for event in round_.events if event.kind in ("card", "double", "hole")]
        assert Counter(dealt) == Counter(on_table)
        blackjack = len(round_.dealer) == 2 and total(round_.dealer_ranks)[0] == 21
        for seat, bet in enumerate(bets):
            side_bet = bet / 2 * (seat in insured)
            back = sum(paid_back(round_, hand) for hand in round_.hands if hand.seat == seat)
            assert round_.staked(seat) == paid_in[seat] + side_bet
            assert round_.gain(seat) == pytest.approx(
                back + 3 * side_bet * blackjack - paid_in[seat] - side_bet
            )
            assert round_.hands_at(seat) <= rules.split_hands
        shoe.sweep()
