import json
import threading

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from device.cards import RANKS
from device.errors import BadInput, NotFound, StorageError
from service.blackjack.solver import advise
from service.table import commands
from service.table.counsel import advisor
from tests.table.felt import DEALER_Y, Felt


def play_low_round(felt):
    """Five cards, running count +3."""
    felt.deal("6H", "2S 3D")
    felt.reveal("5C", "KC")
    felt.take()


class TestShoe:
    def test_the_count_and_the_advice_use_every_card_since_the_shuffle(self):
        felt = Felt(rules={"decks": 1})
        play_low_round(felt)
        felt.deal("10H", "9S 7D")
        shoe, advice = felt.state["shoe"], felt.state["hands"][0]["advice"]
        assert (shoe["cards_seen"], shoe["running_count"], shoe["true_count"]) == (
            8,
            2,
            round(2 * 52 / 44, 2),
        )
        assert advice["ev"] == advise(felt.settings.rules, ["9", "7"], "10", ["6", "2", "3", "5", "K"]).ev
        assert (advice["action"], advice["basic"], advice["deviates"]) == ("stand", "hit", True)

    def test_by_default_every_round_starts_afresh(self):
        felt = Felt(rules={"shuffle": "every-round"})
        play_low_round(felt)
        assert felt.seen == 0

    def test_a_shuffle_keeps_a_live_round_and_can_be_undone_after_a_second_press(self):
        felt = Felt()
        play_low_round(felt)
        felt.deal("10H", "9S 7D")
        felt.table.command(commands.Shuffle())
        felt.table.command(commands.Shuffle())
        assert felt.seen == 3
        felt.table.command(commands.UndoShuffle())
        assert felt.seen == 8
        with pytest.raises(BadInput, match="no recent shuffle"):
            felt.table.command(commands.UndoShuffle())

    def test_a_finished_round_goes_into_the_shuffle(self):
        felt = Felt()
        felt.deal("10H", "9S 7D")
        felt.reveal("KC")
        felt.table.command(commands.Shuffle())
        felt.take()
        assert felt.seen == 0
        felt.table.command(commands.UndoShuffle())
        assert felt.seen == 4

    def test_an_impossible_shoe_is_named_and_gives_no_advice_until_a_shuffle(self):
        felt = Felt(rules={"decks": 1})
        for _ in range(2):
            felt.deal("10H", "AS AD")
            felt.reveal("KC")
            felt.take()
        felt.deal("9H", "AS 5D")
        assert (felt.state["status"], felt.state["shoe"]["impossible"]) == ("impossible-shoe", "A")
        assert (felt.state["hands"][0]["advice"], felt.state["led"]) == (None, "unsure")
        felt.table.command(commands.Shuffle())
        assert (felt.state["status"], felt.state["led"]) == ("ok", "hit")


class TestRestart:
    def test_the_count_comes_back_unconfirmed_and_lying_cards_are_not_counted_again(self):
        felt = Felt()
        play_low_round(felt)
        felt.deal("9H", "KS 3D")
        felt.table.command(commands.SetCard(felt.id_of("3"), "8"))
        felt.restart()
        assert felt.state["hands"][0]["advice"] is None
        felt.show()
        assert (felt.line, felt.seen, felt.state["shoe"]["confirmed"]) == ("9 # | 1: K 8 = stand", 8, False)
        felt.table.command(commands.ConfirmShoe())
        assert felt.state["shoe"]["confirmed"]

    def test_a_buried_card_is_still_known(self):
        felt = Felt()
        felt.deal("9H", "KS 3D")
        felt.change("3D", buried=True)
        felt.lay("5C", 6.3)
        felt.restart()
        felt.show()
        felt.wait(10)
        assert felt.line == "9 # | 1: K 3 5 = stand"
        felt.reveal("8D")
        felt.take()
        assert (felt.line, felt.seen) == ("-", 5)

    def test_other_cards_on_the_table_are_a_new_round(self):
        felt = Felt()
        felt.deal("9H", "KS 3D")
        felt.cards.clear()
        felt.restart()
        felt.put("KS", 6)
        felt.put("2C", 6.3)
        felt.lay("7H", 5.5, DEALER_Y)
        assert (felt.line, felt.seen) == ("7 | 1: K 2 = hit", 6)

    def test_a_newer_format_is_refused(self):
        felt = Felt()
        with pytest.raises(StorageError, match="version 3"):
            felt.table.restore(felt.table.save() | {"version": 3})


class TestCorrections:
    @pytest.fixture
    def felt(self):
        felt = Felt()
        felt.deal("9H", "KS 3D")
        return felt

    def hand_id(self, felt):
        return felt.state["hands"][0]["id"]

    def test_a_rank_sticks_against_later_readings(self, felt):
        felt.table.command(commands.SetCard(felt.id_of("3"), "8"))
        felt.change("3D", rank="5")
        felt.show()
        assert (felt.line, felt.state["shoe"]["running_count"]) == ("9 # | 1: K 8 = stand", -1)

    def test_a_removed_card_stays_removed(self, felt):
        felt.lay("5C", 6.6)
        felt.table.command(commands.RemoveCard(felt.id_of("5")))
        felt.wait(20)
        felt.show()
        assert (felt.line, felt.seen) == ("9 # | 1: K 3 = hit", 3)

    def test_an_added_card_counts_once_and_is_swept_with_its_hand(self, felt):
        felt.table.command(commands.AddCard("5", self.hand_id(felt)))
        assert felt.line == "9 # | 1: K 3 5 = stand"
        felt.lay("5C", 6.6)
        felt.table.command(commands.AddCard("2", self.hand_id(felt)))
        felt.reveal("8D")
        felt.take()
        assert (felt.line, felt.seen) == ("-", 6)

    def test_a_much_later_card_of_an_added_rank_is_asked_about(self, felt):
        felt.table.command(commands.AddCard("2", self.hand_id(felt)))
        felt.wait(15)
        felt.lay("2C", 6.6)
        assert felt.line == "9 # | 1: K 3 2 ? = unread"

    def test_a_moved_card_stays_where_it_was_put(self, felt):
        felt.lay("8C", 6.6)
        felt.table.command(commands.MoveCard(felt.id_of("8"), "dealer"))
        felt.slide("8C", 7)
        felt.show()
        assert felt.line == "9 8 # | 1: K 3 = lose"

    def test_moving_half_a_pair_to_a_new_hand_splits_it(self):
        felt = Felt()
        felt.deal("9H", "8S 8D")
        felt.table.command(commands.MoveCard(felt.id_of("8"), "new"))
        felt.wait(6)
        assert felt.line == "9 # | 1: 8 | 1: 8"

    def test_doubles_and_surrenders(self, felt):
        with pytest.raises(BadInput, match="no surrender"):
            felt.table.command(commands.SetSurrendered(self.hand_id(felt), True))
        felt.table.configure(felt.settings.changed({"rules": {"surrender": True}}))
        felt.table.command(commands.SetSurrendered(self.hand_id(felt), True))
        assert felt.line == "9 # | 1: K 3 = surrender"
        felt.table.command(commands.SetSurrendered(self.hand_id(felt), False))
        felt.lay("2C", 6.6, angle=90)
        felt.table.command(commands.SetDoubled(self.hand_id(felt), False))
        assert felt.line == "9 # | 1: K 3 2 = hit"

    def test_next_finishes_the_active_hand(self, felt):
        felt.table.command(commands.NextHand())
        assert (felt.state["hands"][0]["active"], felt.state["led"]) == (False, "idle")
        assert felt.table.command(commands.NextHand(stands=False))["led"] == "hit"

    def test_a_void_round_still_counts_its_cards(self, felt):
        felt.table.command(commands.VoidRound())
        assert felt.line == "9 # | 1: K 3 = void"
        felt.take()
        assert (felt.seen, felt.table.take_closed_rounds()[0]["void"]) == (3, True)

    def test_unknown_ids_are_named(self, felt):
        with pytest.raises(NotFound, match="no card 99"):
            felt.table.command(commands.RemoveCard(99))
        with pytest.raises(NotFound, match="no hand 99"):
            felt.table.command(commands.MoveCard(felt.id_of("K"), 99))
        assert felt.line == "9 # | 1: K 3 = hit"


class TestDecisions:
    def test_a_mistake_is_priced(self):
        felt = Felt()
        felt.deal("6H", "KS QD")
        ev = felt.state["hands"][0]["advice"]["ev"]
        felt.lay("5C", 6.6)
        felt.take()
        felt.wait(2)
        (made,) = felt.table.take_closed_rounds()[0]["decisions"]
        assert (made["best"], made["move"], made["cost"]) == ("stand", "hit", ev["stand"] - ev["hit"])

    def test_a_dealers_blackjack_under_the_peek_is_no_stand(self):
        felt = Felt()
        felt.deal("AH", "5S 3D")
        felt.reveal("KC")
        felt.take()
        assert felt.table.take_closed_rounds()[0]["decisions"][0]["move"] is None

    def test_a_hand_cleared_before_the_dealer_plays_was_surrendered(self):
        felt = Felt(rules={"surrender": True})
        felt.deal("10H", "KS 6D", "QS JD")
        felt.take("KS", "6D")
        felt.reveal("8D")
        felt.take()
        (record,) = felt.table.take_closed_rounds()
        assert [hand["outcome"] for hand in record["hands"]] == ["surrender", "win"]
        assert [made["move"] for made in record["decisions"]] == ["surrender", "stand"]


class TestPractice:
    def test_nothing_gives_the_move_away_until_it_is_made(self):
        felt = Felt(table={"practice": True})
        felt.deal("AH", "KS QD")
        state = felt.state
        assert (felt.line, state["led"], state["insurance"]) == ("A # | 1: K Q = practice", "idle", None)
        assert (state["shoe"]["running_count"], state["practice"]["verdicts"]) == (None, [])
        felt.lay("5C", 6.6)
        felt.take()
        (verdict,) = felt.state["practice"]["verdicts"]
        assert (verdict["move"], verdict["best"], verdict["right"]) == ("hit", "stand", False)

    def test_the_count_is_asked_for_every_third_round(self):
        felt = Felt(table={"practice": True})
        asked = []
        for _ in range(3):
            play_low_round(felt)
            asked.append(felt.state["practice"]["ask_count"])
        assert asked == [False, False, True]
        practice = felt.table.command(commands.AnswerCount(8))["practice"]
        assert (practice["ask_count"], practice["count_answer"]) == (
            False,
            {"said": 8, "count": 9, "right": False},
        )


def test_advice_is_null_while_the_solver_works_and_a_superseded_answer_is_dropped(monkeypatch):
    started, release, solve = threading.Event(), threading.Event(), advisor.solve

    def held(question):
        started.set()
        release.wait(30)
        return solve(question)

    monkeypatch.setattr(advisor, "solve", held)
    worker = advisor.Advisor(in_background=True)
    felt = Felt(worker)
    felt.deal("9H", "KS 3D")
    assert started.wait(30)
    felt.lay("7C", 6.6)
    assert (felt.line, felt.state["led"]) == ("9 # | 1: K 3 7 = thinking", "idle")
    release.set()
    for _ in range(3000):
        felt.wait(0.1)
        if felt.state["hands"][0]["advice"]:
            break
        threading.Event().wait(0.01)
    worker.close()
    assert felt.state["led"] == "stand"
    assert not any("hit" in line for line in felt.lines)


_names = st.sampled_from(["8S", "8D", "AS", "AD", "KH", "5C", "2C", "6H", "?", "?'", "#"])
_ids = st.integers(0, 12)
_places = st.one_of(_ids, st.sampled_from(["dealer", "new"]))
_steps = st.one_of(
    st.tuples(
        st.just("lay"), _names, st.floats(3, 8), st.sampled_from([1.2, 3.0, 5.5]), st.sampled_from([0, 90])
    ),
    st.tuples(st.just("slide"), _names, st.floats(3, 8), st.sampled_from([1.2, 5.5])),
    st.tuples(st.sampled_from(["take", "bury", "retract"]), _names),
    st.tuples(st.sampled_from(["wait", "restart", "sweep"])),
    st.builds(commands.SetCard, _ids, st.sampled_from(RANKS)),
    st.builds(commands.AddCard, st.sampled_from(RANKS), _places, st.none(), st.none() | st.integers(1, 7)),
    st.builds(commands.MoveCard, _ids, _places, st.none() | st.integers(1, 7)),
    st.builds(commands.RemoveCard, _ids),
    st.builds(commands.SetDoubled, _ids, st.booleans()),
    st.builds(commands.SetSurrendered, _ids, st.booleans()),
    st.sampled_from([commands.NextHand(), commands.VoidRound(), commands.Shuffle(), commands.ForgetSeats()]),
)


def apply(felt, step):
    match step:
        case ("lay", *where):
            felt.lay(*where)
        case ("slide", name, x, y) if name in felt.cards:
            felt.slide(name, x, y)
            felt.show()
        case ("take", name) if name in felt.cards:
            felt.take(name)
        case ("bury", name) if name in felt.cards:
            felt.change(name, buried=True)
            felt.show()
        case ("retract", name) if name in felt.cards:
            felt.show(retracted=[felt.cards.pop(name).id])
        case ("sweep",):
            felt.take()
        case ("wait",):
            felt.wait(6)
        case ("restart",):
            felt.restart()
            felt.show()
        case tuple():
            pass
        case command:
            try:
                felt.table.command(command)
            except (BadInput, NotFound):
                assert felt.state is felt.table.see(felt.scene, felt.now)


@settings(max_examples=150)
@given(st.lists(_steps, min_size=10, max_size=40))
def test_whatever_happens_no_card_is_listed_twice_and_no_unread_hand_is_advised(steps):
    felt = Felt()
    felt.deal("6H", "8S 8D")
    for step in steps:
        apply(felt, step)
        state = json.loads(json.dumps(felt.state, allow_nan=False))
        ids = [card["id"] for holder in (state["dealer"], *state["hands"]) for card in holder["cards"]]
        assert len(ids) == len(set(ids))
        for hand in state["hands"]:
            assert hand["cards"] and hand["seat"] >= 1
            if hand["advice"]:
                assert len(state["dealer"]["cards"]) == 1
                assert all(card["rank"] for card in hand["cards"] + state["dealer"]["cards"])
    felt.take()
    felt.wait(6)
    assert not any(card["corners"] for hand in felt.state["hands"] for card in hand["cards"])
