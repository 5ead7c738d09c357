"""A finished round's outcomes, moves and count follow a correction."""

import pytest

from service.blackjack.rules import Rules
from service.blackjack.solver import advise
from service.night.corrections import corrected, recounted
from service.store.records import ROUND_RULES, mark_of
from service.table.commands import Recount, Shuffle, UndoShuffle
from tests.night.rounds import decision, hand, lost, played, ranks, won
from tests.table.felt import Felt


def told(seat, cards, result=None, doubled=False):
    return {"seat": seat, "cards": ranks(cards), "doubled": doubled, "told": result}


def correct(record, **changes):
    return corrected({"id": 1} | record, changes, Rules())


def outcomes(record):
    return [each["outcome"] for each in record["hands"]]


def moves(record):
    return [(made["seat"], made["move"], made["cost"]) for made in record["decisions"]]


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"dealer": ranks("9 A")}, ["push"]),
        ({"dealer": ranks("9 2")}, ["void"]),
        ({"dealer": ranks("9 ?")}, ["void"]),
        ({"dealer": ranks("9 K K K")}, ["void"]),
        ({"hands": [told(1, "A K")]}, ["blackjack"]),
        ({"hands": [told(1, "A K"), told(1, "A 5")]}, ["win", "lose"]),
        ({"hands": [told(1, "K Q 5")], "dealer": ranks("9")}, ["lose"]),
        ({"hands": [told(1, "K ?", "push")]}, ["push"]),
        ({"void": True}, ["void"]),
    ],
)
def test_outcomes_follow_the_cards_unless_someone_says(changes, expected):
    assert outcomes(correct(won(), **changes)) == expected


def test_a_round_is_settled_by_the_rules_of_its_night():
    rules = {key: getattr(Rules(charlie=5, dealer_wins_ties=True), key) for key in ROUND_RULES}
    hands = [told(1, "K 7"), told(2, "2 2 3 3 4")]
    assert outcomes(correct(won(rules=rules), hands=hands)) == ["lose", "win"]
    assert outcomes(corrected(won(id=1), {"hands": hands}, Rules(**rules))) == ["push", "lose"]


class TestMoves:
    record = played(
        "6 K 2",
        hand(1, "6 5 9", "win"),
        hand(2, "K 6", "surrender"),
        decisions=[
            decision(1, "6 5", "6", "hit", hit=0.25, double=0.5),
            decision(1, "6 5 9", "6", "stand", stand=0.75, hit=-0.75),
            decision(2, "K 6", "6", "surrender", stand=-0.25, surrender=-0.5),
        ],
    )
    second = told(2, "K 6", "surrender")

    def test_a_missed_double_is_no_longer_a_mistake(self):
        mended = correct(self.record, hands=[told(1, "6 5 9", doubled=True), self.second])
        assert moves(mended) == [(1, "double", 0), (2, "surrender", 0.25)]

    def test_advice_stands_while_it_fits_the_cards_and_comes_back_with_them(self):
        mended = correct(self.record, hands=[told(1, "6 5 8"), told(2, "Q 6")])
        assert moves(mended) == [(1, "hit", 0.25), (1, "stand", 0), (2, "stand", 0)]
        mended = correct(mended, dealer=ranks("7 K"))
        assert {made["upcard"] for made in mended["decisions"]} == {"7"}
        mended = correct(mended, dealer=ranks("6 K 2"), hands=[told(1, "6 5 9"), self.second])
        assert moves(mended) == moves(self.record)

    def test_they_go_with_a_hand_to_its_real_seat(self):
        mended = correct(self.record, hands=[told(3, "6 5 9"), self.second])
        assert [seat for seat, *_ in moves(mended)] == [3, 3, 2]

    def test_a_void_can_be_lifted_with_nothing_lost(self):
        void = correct(self.record, void=True, counted=False)
        assert {cost for *_, cost in moves(void)} == {None}
        again = correct(void, void=False)
        assert (outcomes(again), moves(again), again["counted"]) == (
            ["win", "surrender"],
            moves(self.record),
            True,
        )

    def test_split_hands_that_begin_alike_keep_their_own_moves(self):
        made = [
            decision(1, "8 8", "6", "split", split=0.25, stand=-0.25),
            decision(1, "8 3", "6", "double", hit=0.25, double=0.5),
            decision(1, "8 3", "6", "hit", hit=0.25, double=0.5),
        ]
        record = played("6 K", hand(1, "8 3 K", "void", True), hand(1, "8 3 9", "void"), decisions=made)
        assert moves(correct(record, dealer=ranks("6 K K"))) == moves(record)


class TestAChangedHandIsJudgedAgain:
    def judged(self, record):
        return [(made["cards"], made["move"], made["ev"]) for made in record["decisions"]]

    def expected(self, cards, move, upcard, out="", hands=1, **rules):
        best = advise(Rules(**rules), ranks(cards), upcard, ranks(out), hands)
        return ranks(cards), move, pytest.approx(best.ev)

    def test_with_the_other_seats_first_cards_out_of_the_shoe(self):
        record = played("9 8", hand(1, "K 2 4", "lose"), hand(2, "5 5 K", "win"))
        mended = correct(record, hands=[told(1, "K 7 4"), told(2, "5 5 K")])
        assert self.judged(mended) == [self.expected("K 7", "hit", "9", "5 5")]
        (made,) = mended["decisions"]
        assert (made["best"], made["cost"]) == ("stand", made["ev"]["stand"] - made["ev"]["hit"])

    def test_by_its_own_rules_on_its_own_shoe(self):
        record = won(id=9, new_shoe=False, rules={"decks": 2, "surrender": True})
        earlier = [won(new_shoe=False, counted=False), lost(new_shoe=True), won(new_shoe=False)]
        mended = corrected(record, {"hands": [told(1, "K 6")]}, Rules(decks=8), earlier)
        assert self.judged(mended) == [self.expected("K 6", "stand", "9", "9 K K 8", decks=2, surrender=True)]

    def test_each_split_and_each_split_hand(self):
        mended = correct(won(), hands=[told(1, "8 3 K", doubled=True), told(1, "8 K"), told(1, "8 A")])
        assert self.judged(mended) == [
            self.expected("8 8", "split", "9"),
            self.expected("8 8", "split", "9", "8", hands=2),
            self.expected("8 3", "double", "9", "8 8", hands=3),
            self.expected("8 K", "stand", "9", "8 8", hands=3),
            self.expected("8 A", "stand", "9", "8 8", hands=3),
        ]

    @pytest.mark.parametrize(
        "changes",
        [
            {"hands": [told(1, "K ?")]},
            {"hands": [told(1, "A K")]},
            {"hands": [told(1, "K")]},
            {"dealer": ranks("? 8")},
            {"hands": [told(1, "9 9"), told(2, "9 9")]},
        ],
    )
    def test_unless_there_was_no_decision_or_the_cards_cannot_be(self, changes):
        assert correct(won(), **changes)["decisions"] == []


def test_the_stored_counts_follow_as_far_as_the_next_shuffle():
    later = [won(running_count=3, new_shoe=False), won(new_shoe=True), won(new_shoe=False)]
    old = won(running_count=-2)
    changed = recounted(old, correct(old, hands=[told(1, "K 5")]), later)
    assert [record["running_count"] for record in changed] == [0, 5]


class TestTheShoe:
    def play(self, felt):
        """Gives what corrects the queen to a five."""
        felt.deal("9H", "KS QD")
        felt.reveal("8C")
        felt.take()
        (record,) = felt.table.take_closed_rounds()
        return Recount(mark_of(record), ("9", "8", "K", "Q"), ("9", "8", "K", "5"))

    def count(self, felt):
        return felt.seen, felt.state["shoe"]["running_count"]

    def test_it_follows_after_a_restart_too(self):
        felt = Felt()
        first, _ = self.play(felt), self.play(felt)
        felt.restart()
        felt.table.command(first)
        assert self.count(felt) == (8, -2)

    def test_a_round_from_before_the_shuffle_changes_only_the_shoe_that_was_set_aside(self):
        felt = Felt()
        first = self.play(felt)
        felt.table.command(Shuffle())
        second = self.play(felt)
        felt.restart()
        felt.table.command(first)
        assert self.count(felt) == (4, -2)
        felt.table.command(UndoShuffle())
        assert self.count(felt) == (8, -2)
        felt.table.command(second)
        assert self.count(felt) == (8, 0)

    def test_nothing_is_counted_where_every_round_is_shuffled(self):
        felt = Felt(rules={"shuffle": "every-round"})
        felt.table.command(self.play(felt))
        assert self.count(felt) == (0, 0)
