import math
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from random import Random

import pytest

from device.errors import BadInput
from service.blackjack.hands import VALUES, legal_moves
from service.blackjack.rules import Rules
from service.blackjack.shoe import VALUE_NAMES, unseen
from service.blackjack.solver import advise, bust_chances, insurance, openings
from tests.blackjack.brute_force import BruteForce, RanOut


def seen_leaving(rules, left, on_table):
    shoe = Counter({rank: rules.decks * (16 if rank == "10" else 4) for rank in VALUE_NAMES})
    return list((shoe - Counter(left) - Counter(on_table)).elements())


def random_rules(random):
    flags = ("hit_soft_17", "double_after_split", "resplit_aces", "surrender", "peek")
    return Rules(
        decks=8,
        double=random.choice(["any", "any", "9-11", "10-11"]),
        split_hands=random.choice([2, 3, 4, 4]),
        **{flag: random.random() < 0.6 for flag in flags},
        charlie=random.choice([0, 0, 5, 6]),
        dealer_wins_ties=random.random() < 0.3,
        hit_split_aces=random.random() < 0.5,
    )


def assert_same_as_brute_force(rules, player, upcard, left, hands=1):
    advice = advise(rules, player, upcard, seen_leaving(rules, left, [*player, upcard]), hands)
    slow = BruteForce(rules, VALUES[upcard])
    hand, shoe = (tuple(sorted(VALUES[card] for card in cards)) for cards in (player, left))
    expected = {
        move: slow.split(hand, shoe, hands) if move == "split" else getattr(slow, move)(hand, shoe)
        for move in legal_moves(rules, player, hands)
    }
    assert advice.ev == pytest.approx(expected, abs=1e-10)
    assert expected[advice.action] == pytest.approx(max(expected.values()), abs=1e-10)


# From Eric Farmer's calculator (possibly-wrong/blackjack), and hhoppe/blackjack for the last.
@pytest.mark.parametrize(
    ("rules", "player", "upcard", "best", "ev"),
    [
        (
            Rules(decks=2, surrender=True),
            "9 2",
            "A",
            "hit",
            {"stand": -0.66250406778, "hit": 0.155791195185, "double": 0.147401353639, "surrender": -0.5},
        ),
        (
            Rules(decks=6, hit_soft_17=True),
            "8 8",
            "9",
            "split",
            {
                "stand": -0.5388901871,
                "hit": -0.505707397161,
                "double": -1.011414794321,
                "split": -0.389370922253,
            },
        ),
        (
            Rules(decks=6),
            "K 10",
            "8",
            "stand",
            {
                "stand": 0.790420053643,
                "hit": -0.85010062796,
                "double": -1.700201255919,
                "split": 0.388888994727,
            },
        ),
        (
            Rules(decks=6, peek=False, split_hands=2),
            "8 8",
            "10",
            "hit",
            {
                "stand": -0.57282585852,
                "hit": -0.571449501405,
                "double": -1.142899002811,
                "split": -0.609625909376,
            },
        ),
    ],
)
def test_agrees_with_independent_calculators(rules, player, upcard, best, ev):
    advice = advise(rules, player.split(), upcard)
    assert advice.action == best
    assert advice.ev == pytest.approx(ev, abs=1e-10)


@pytest.mark.parametrize("seed", range(40))
def test_agrees_with_brute_force_on_small_shoes(seed):
    random = Random(seed)
    rules, player = random_rules(random), []
    while not legal_moves(rules, player) or "split" in legal_moves(rules, player):
        player = random.choices(VALUE_NAMES, k=random.choice([2, 2, 3]))
    left = [*random.choices(VALUE_NAMES, k=10), "10", "10", "9"]
    assert_same_as_brute_force(rules, player, random.choice([*VALUE_NAMES, "A", "10"]), left)


@pytest.mark.parametrize("seed", range(30))
def test_splits_and_resplits_agree_with_dealing_out_every_hand(seed):
    random = Random(seed)
    rules, pair = random_rules(random), VALUE_NAMES[seed % 10]
    left = [pair] * random.randint(1, 5) + ["10"] * 9 + ["9"] * 4 + [random.choice(VALUE_NAMES[:8])] * 2
    assert_same_as_brute_force(rules, [pair, pair], random.choice(["A", "4", "6", "7", "10"]), left)


@pytest.mark.parametrize("seed", range(16))
def test_long_split_hands_under_home_rules_agree_with_dealing_out_every_hand(seed):
    random, pair = Random(seed), "A2"[seed % 2]
    rules = replace(random_rules(random), charlie=5 * (seed % 4 < 3), hit_split_aces=True, split_hands=3)
    left = ["A", "A", "2", "2", "3"] + ["10"] * 9 + [random.choice("789")] * 2
    assert_same_as_brute_force(rules, [pair, pair], random.choice(["A", "6", "8", "10"]), left)


def test_a_charlie_is_drawn_to_but_never_from_21():
    rules = Rules(charlie=5, peek=False)
    assert advise(rules, ["A", "2", "3", "4"], "A").ev["hit"] == pytest.approx(1)
    with pytest.raises(BadInput, match="has 21"):
        advise(rules, ["A", "2", "3", "5"], "A")
    with pytest.raises(BadInput, match="5-card Charlie"):
        advise(rules, ["A", "2", "3", "4", "2"], "A")


@pytest.mark.parametrize(
    ("rules", "player", "hands", "moves"),
    [
        (Rules(surrender=True), "8 3", 2, {"stand", "hit", "double"}),
        (Rules(double_after_split=False), "8 8", 2, {"stand", "hit", "split"}),
        (Rules(), "8 8", 3, {"stand", "hit", "double", "split"}),
        (Rules(), "8 8", 4, {"stand", "hit", "double"}),
        (Rules(resplit_aces=True), "A A", 2, {"stand", "split"}),
        (Rules(hit_split_aces=True), "A A", 2, {"stand", "hit", "double"}),
        (Rules(hit_split_aces=True, resplit_aces=True), "A A", 2, {"stand", "hit", "double", "split"}),
        (Rules(hit_split_aces=True, double_after_split=False), "A 5", 2, {"stand", "hit"}),
    ],
)
def test_hands_already_split(rules, player, hands, moves):
    assert set(advise(rules, player.split(), "6", hands=hands).ev) == moves
    left = ["10"] * 9 + ["9"] * 3 + ["8", "8", "A", "A", "3"]
    assert_same_as_brute_force(rules, player.split(), "6", left, hands)


def test_a_nearly_empty_shoe_gets_the_exact_answer_or_a_refusal():
    answered = refused = 0
    for seed in range(400):
        random = Random(seed)
        rules = random_rules(random)
        few_ranks = random.choices(VALUE_NAMES, k=3)
        player, upcard = random.choices([*few_ranks, "10"], k=2), random.choice(VALUE_NAMES)
        try:
            assert_same_as_brute_force(rules, player, upcard, random.choices(few_ranks, k=seed % 10))
            answered += 1
        except BadInput:
            refused += 1
        except RanOut:
            pytest.fail(f"seed {seed}: answered although the shoe can run out")
    assert answered > 80 and refused > 80


@pytest.mark.parametrize("rank", VALUE_NAMES[2:])
@pytest.mark.parametrize("upcard", ["A", "2", "10"])
def test_a_shoe_of_aces_and_one_other_rank_gives_finite_values(rank, upcard):
    rules = Rules(decks=8, hit_soft_17=True, resplit_aces=True)
    seen = seen_leaving(rules, [rank] * 29 + ["A"] * 29, ["2", "2", upcard])
    assert all(
        math.isfinite(ev) and abs(ev) <= 8 for ev in advise(rules, ["2", "2"], upcard, seen).ev.values()
    )


@pytest.mark.parametrize(
    ("player", "upcard", "seen", "cause"),
    [
        ("A A A", "A", "A", "5 cards of rank A"),
        ("K K", "K", "K K", "5 cards of rank K"),
        ("10 10", "10", "10 " * 14, "17 ten-value"),
        ("A K", "5", "", "blackjack"),
        ("K Q 5", "5", "", "bust"),
        ("K 6 5", "5", "", "has 21"),
        ("K", "5", "", "two cards"),
        ("K X", "5", "", "not a rank"),
    ],
)
def test_refusals_name_their_cause(player, upcard, seen, cause):
    with pytest.raises(BadInput, match=cause):
        advise(Rules(), player.split(), upcard, seen.split())


def test_no_advice_when_the_dealer_must_have_blackjack():
    with pytest.raises(BadInput, match="gives the dealer blackjack"):
        advise(Rules(), ["9", "7"], "A", seen_leaving(Rules(), ["10"] * 9, ["9", "7", "A"]))


def test_insurance_is_worth_taking_only_above_a_third_tens():
    assert insurance(Rules(), ["A", "9", "7"]) == (False, pytest.approx((16 * 2 - 33) / 49 / 2))
    assert insurance(Rules(), ["A", "9", "7", "2"]) == (False, 0)
    assert insurance(Rules(), ["A", "9", "7", "2", "2"]).take
    with pytest.raises(BadInput, match="too few"):
        insurance(Rules(), seen_leaving(Rules(), [], []))


def test_bust_chances():
    left = ["10", "10", "5", "5"]
    seen = seen_leaving(Rules(), left, ["10", "6", "6"])
    # The dealer's 6 survives only on a ten and a five in either order.
    assert bust_chances(Rules(), ["10", "6"], "6", seen) == pytest.approx((1 / 2, 1 / 3))
    # After a peek the hole card is one of the fives.
    seen = seen_leaving(Rules(), left, ["10", "6", "A"])
    assert bust_chances(Rules(), ["10", "6"], "A", seen).player == pytest.approx(2 / 3)


@pytest.mark.parametrize("peek", [True, False])
def test_one_tree_for_all_openings_agrees_with_asking_one_by_one(peek):
    rules = Rules(peek=peek, surrender=True)
    seen = ["5", "5", "5", "A", "K"]
    dealt = openings(rules, "10", unseen(1, seen))
    assert sum(opening.chance for opening in dealt.values()) == pytest.approx(1)
    assert dealt.pop(("A", "10")).ev == {} and len(dealt) == 53  # one five cannot make a pair
    for cards, opening in dealt.items():
        assert opening.ev == pytest.approx(advise(rules, cards, "10", seen).ev, abs=1e-12)


def test_threads_get_the_same_answers():
    def ask(upcard):
        return advise(Rules(decks=2), ["7", "7"], upcard)

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(ask, VALUE_NAMES)) == list(map(ask, VALUE_NAMES))
