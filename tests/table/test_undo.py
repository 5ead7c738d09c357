"""Undo takes back what a person did, and never what the camera saw."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from device.errors import BadInput, NotFound
from service.blackjack.solver import advise
from service.table import commands
from tests.table.felt import Felt


@pytest.fixture
def felt():
    felt = Felt(rules={"surrender": True})
    felt.deal("9H", "KS 3D", "7C 2S")
    return felt


def hand_id(felt, place=0):
    return felt.state["hands"][place]["id"]


def play_round(felt):
    felt.deal("6H", "2S 3D")
    felt.reveal("5C", "KC")
    felt.take()


def shown(felt):
    return {key: felt.state[key] for key in ("dealer", "hands", "shoe", "led", "status")}


_ids = st.integers(1, 10)
_places = st.one_of(_ids, st.sampled_from(["dealer", "new"]))
_ranks = st.sampled_from(["8", "K", "3", "A"])
_commands = st.one_of(
    st.builds(commands.SetCard, _ids, _ranks),
    st.builds(commands.AddCard, _ranks, _places, st.none(), st.integers(1, 3)),
    st.builds(commands.MoveCard, _ids, _places, st.integers(1, 3)),
    st.builds(commands.RemoveCard, _ids),
    st.builds(commands.SetDoubled, _ids, st.booleans()),
    st.builds(commands.SetSurrendered, _ids, st.booleans()),
    st.sampled_from([commands.NextHand(), commands.VoidRound(), commands.Shuffle()]),
)


@settings(max_examples=150)
@given(st.lists(_commands, min_size=3, max_size=10))
def test_any_run_of_commands_is_undone_step_by_step(run):
    felt = Felt(rules={"surrender": True, "split_hands": 2})
    felt.deal("9H", "KS 3D", "8C 8S")
    earlier = []
    for command in run:
        before, step = shown(felt), felt.state["undo"]
        try:
            felt.table.command(command)
        except (BadInput, NotFound):
            continue
        if felt.state["round"] > 1:  # a void round with none of the camera's cards closes at once
            return
        earlier += [before] if felt.state["undo"] != step else []
    for before in reversed(earlier):
        felt.table.undo()
        assert shown(felt) == before
    with pytest.raises(BadInput, match="nothing to undo"):
        felt.table.undo()


def test_cards_dealt_since_stay(felt):
    felt.table.command(commands.SetCard(felt.id_of("3"), "4"))
    felt.table.command(commands.RemoveCard(felt.id_of("7")))
    felt.lay("5C", 3.6)
    felt.lay("AD", 9.6)
    felt.table.undo()
    felt.table.undo()
    assert (felt.line, felt.seen) == ("9 # | 1: K 3 5 = stand | 2: 7 2 A = stand", 7)


def test_an_added_card_that_the_camera_has_found_stays(felt):
    felt.table.command(commands.AddCard("5", hand_id(felt)))
    felt.lay("5C", 3.6)
    felt.table.undo()
    felt.show()
    assert [(card["rank"], card["corrected"]) for card in felt.state["hands"][0]["cards"][2:]] == [
        ("5", False)
    ]
    assert felt.seen == 6


def test_a_removed_card_that_never_was_one_does_not_come_back(felt):
    felt.lay("5C", 3.6)
    felt.table.command(commands.RemoveCard(felt.id_of("5")))
    felt.show(retracted=[felt.cards.pop("5C").id])
    felt.table.undo()
    assert (felt.state["hands"][0]["total"], felt.seen) == (13, 5)


def test_a_closed_rounds_corrections_are_final(felt):
    felt.table.command(commands.VoidRound())
    felt.take()
    assert felt.state["undo"] is None


def test_two_phones_undo_one_thing(felt):
    felt.table.command(commands.NextHand(1))
    step = felt.table.command(commands.NextHand(2))["undo"]
    felt.table.undo(step["id"])
    with pytest.raises(BadInput, match="no longer the latest"):
        felt.table.undo(step["id"])
    assert [hand["stood"] for hand in felt.state["hands"]] == [True, False]


def test_only_the_named_card_moves(felt):
    felt.table.command(commands.MoveCard(felt.id_of("3"), hand_id(felt, 1)))
    felt.wait(10)
    assert [hand["total"] for hand in felt.state["hands"]] == [10, 12]


@pytest.mark.parametrize(("first", "second", "total"), [("K", "3", 18), ("3", "K", 18), ("Q", "4", 19)])
def test_a_hand_that_is_removed_and_entered_again_goes_on(felt, first, second, total):
    for rank in ("K", "3"):
        felt.table.command(commands.RemoveCard(felt.id_of(rank)))
    felt.table.command(commands.AddCard(first, "new", seat=1))
    entered = next(hand for hand in felt.state["hands"] if hand["seat"] == 1)
    felt.table.command(commands.AddCard(second, entered["id"]))
    felt.lay("5C", 3.6)
    assert [(hand["seat"], hand["total"]) for hand in felt.state["hands"]] == [(1, total), (2, 9)]
    assert (felt.state["led"], felt.seen) == ("stand", 6)


def test_naming_a_suit_keeps_a_stand(felt):
    felt.table.command(commands.NextHand(1))
    assert felt.table.command(commands.SetCard(felt.id_of("3"), "3", "H"))["hands"][0]["stood"]
    assert not felt.table.command(commands.SetCard(felt.id_of("3"), "4"))["hands"][0]["stood"]


def test_a_card_is_not_added_by_one_who_has_not_seen_it_arrive(felt):
    def add():
        return commands.AddCard(
            "2", hand_id(felt), known=tuple(c["id"] for c in felt.state["hands"][0]["cards"])
        )

    mine, theirs = add(), add()
    felt.table.command(mine)
    with pytest.raises(BadInput, match="just joined"):
        felt.table.command(theirs)
    assert felt.table.command(add())["hands"][0]["total"] == 17


class TestShuffles:
    @pytest.fixture
    def felt(self):
        felt = Felt()
        play_round(felt)
        return felt

    @pytest.mark.parametrize("by_own_route", [False, True])
    @pytest.mark.parametrize("finished", [False, True])
    def test_undoing_a_slip_leaves_the_real_shuffle_before_it(self, felt, by_own_route, finished):
        felt.table.command(commands.Shuffle())
        felt.deal("9H", "KS 7D")
        if finished:
            felt.reveal("KC")
        felt.table.command(commands.Shuffle())
        felt.table.command(commands.UndoShuffle()) if by_own_route else felt.table.undo()
        assert felt.seen == 3 + finished
        felt.table.undo()
        assert (felt.seen, felt.state["undo"]) == (8 + finished, None)

    def test_a_restored_round_is_counted_again(self, felt):
        felt.deal("9H", "KS 7D")
        for command in (commands.VoidRound(), commands.Shuffle(), commands.VoidRound(False)):
            felt.table.command(command)
        assert felt.seen == 3

    def test_undo_lasts_through_a_restart_and_for_three_rounds(self, felt):
        felt.table.command(commands.Shuffle())
        felt.restart()
        actions = []
        for _ in range(4):
            play_round(felt)
            actions.append(felt.state["undo"] and felt.state["undo"]["action"])
        assert actions == ["shuffle", "shuffle", "shuffle", None]

    def test_undo_brings_no_cards_back_where_every_round_starts_afresh(self):
        felt = Felt(rules={"shuffle": "every-round"})
        felt.deal("9H", "KS 7D")
        felt.reveal("KC")
        felt.table.command(commands.Shuffle())
        felt.take()
        felt.table.undo()
        assert felt.seen == 0

    def test_confirming_the_count_and_forgetting_the_seats(self, felt):
        felt.restart()
        felt.show()
        seats = felt.state["seats"]
        felt.table.command(commands.ConfirmShoe())
        assert felt.table.command(commands.ForgetSeats())["seats"] == [] != seats
        felt.table.undo()
        felt.table.undo()
        assert (felt.state["seats"], felt.state["shoe"]["confirmed"]) == (seats, False)


class TestHindsight:
    def decisions(self, felt):
        felt.take()
        return felt.table.take_closed_rounds()[0]["decisions"]

    @pytest.mark.parametrize("dealer_first", [False, True])
    def test_a_corrected_hands_decisions_are_judged_again(self, dealer_first):
        felt = Felt()
        felt.deal("6H", "8S 3D")
        felt.lay("2C", 6.6)
        felt.lay("4C", 6.9)
        if dealer_first:
            felt.reveal("KC", "AD")
        felt.table.command(commands.SetCard(felt.id_of("8"), "K"))
        if not dealer_first:
            felt.reveal("KC", "AD")
        made = self.decisions(felt)
        assert [(" ".join(one["cards"]), one["move"], one["best"]) for one in made] == [
            ("K 3", "hit", "stand"),
            ("K 3 2", "hit", "stand"),
            ("K 3 2 4", "stand", "stand"),
        ]
        assert made[0]["ev"] == advise(felt.settings.rules, ["K", "3"], "6", []).ev

    def test_a_corrected_upcard_changes_every_seats(self, felt):
        felt.lay("5C", 3.6)
        felt.table.command(commands.SetCard(felt.id_of("9"), "6"))
        felt.reveal("KC", "AD")
        assert [(one["upcard"], one["move"]) for one in self.decisions(felt)] == [
            ("6", "hit"),
            ("6", "stand"),
            ("6", "stand"),
        ]
