"""What rounds pay, whose the winnings are, and where a night begins."""

from datetime import UTC, datetime, timedelta
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from device.errors import BadInput
from service.blackjack.rules import Rules
from service.night.totals import add_up, totals
from service.store.records import ROUND_RULES
from service.store.selection import Selection, moment
from tests.night.rounds import EVENING, decision, hand, lost, nets, played, store, won


def added(*records, **rules):
    numbered = [record | {"id": number} for number, record in enumerate(records, start=1)]
    return add_up(reversed(numbered), Rules(**rules))


def night(database, **filters):
    return totals(database, Selection(**{"table": "camera"} | filters), Rules())


@pytest.mark.parametrize(
    ("hands", "net"),
    [
        ([hand(1, "K Q", "win")], 1),
        ([hand(1, "K 7", "push", doubled=True)], 0),
        ([hand(1, "6 5 K", "win", doubled=True)], 2),
        ([hand(1, "6 5 2", "lose", doubled=True)], -2),
        ([hand(1, "A K", "blackjack")], 1.5),
        ([hand(1, "K 6", "surrender")], -0.5),
        ([hand(1, "8 3 K", "win", doubled=True), hand(1, "8 K", "win"), hand(1, "8 5 K", "lose")], 2),
    ],
)
def test_a_round_pays_in_first_bets_and_the_house_loses_as_much(hands, net):
    found = added(played("9 8", *hands))
    assert (nets(found), found["players"][0]["hands"], found["house"]["net"]) == ({1: net}, len(hands), -net)


def test_a_blackjack_pays_what_it_paid_then():
    old = played("9 8", hand(1, "A K", "blackjack"))
    rules = {key: getattr(Rules(blackjack_pays=2), key) for key in ROUND_RULES}
    assert nets(added(old | {"rules": rules}, blackjack_pays=1.2)) == {1: 2}
    assert nets(added(old, old, old, blackjack_pays=1.2)) == {1: 3.6}


def test_void_rounds_are_left_out_and_unsettled_hands_are_owned_up_to():
    void = played("9", hand(1, "K Q", "void"), void=True)
    unfinished = played("9 2", hand(1, "K Q", "void"), hand(2, "K Q 5", "lose"))
    found = added(won(), void, unfinished)
    assert (nets(found), found["rounds"], found["unsettled"]) == ({1: 1, 2: -1}, 2, 1)
    assert found["players"][0]["hands"] == 1


def test_moves_are_marked_only_where_the_cards_showed_them():
    moves = [decision(1, "K 6", "9", move, hit=-0.5, stand=-0.75) for move in ("hit", "hit", "stand", None)]
    (player,) = added(lost(decisions=moves))["players"]
    assert (player["moves"], player["best_share"], player["mistakes_cost"]) == (3, 2 / 3, 0.25)


def test_the_dealer_wins_what_the_others_lose_at_their_stakes():
    table = {"names": ["Ana", "Bo", "Cy"], "stakes": [5, 10, 1]}
    first = played("9 K", hand(2, "K 8", "lose"), hand(3, "A K", "blackjack"), dealer_seat=1, **table)
    second = played("9 8", hand(1, "6 5 K", "win", True), hand(3, "K 6", "lose"), dealer_seat=2, **table)
    found = added(first, second)
    rows = [
        [player[key] for key in ("name", "net", "chips", "hands", "dealt")] for player in found["players"]
    ]
    assert rows == [["Ana", 1.5, 18.5, 1, 1], ["Cy", 0.5, 0.5, 2, 0], ["Bo", -2, -19, 1, 1]]
    assert (found["players"][0]["course"], found["house"]) == ([0, -0.5, 1.5], None)


@given(st.integers())
def test_what_is_won_is_what_is_lost(seed):
    random, records = Random(seed), []
    for _ in range(12):
        dealer, *seats = random.sample(range(1, 8), random.randint(2, 7))
        outcomes = ["win", "lose", "push", "blackjack", "surrender", "void"]
        hands = [hand(seat, "K Q", random.choice(outcomes), random.random() < 0.2) for seat in seats]
        table = {"names": random.choices(["", "Ana", "Bo"], k=5), "stakes": random.choices([0, 0.25, 5], k=6)}
        records.append(played("9 8", *hands, dealer_seat=random.choice([dealer, None]), **table))
    found = added(*records, blackjack_pays=1.2)
    accounts = [*found["players"], *filter(None, [found["house"]])]
    for measure in ("net", "chips"):
        assert sum(account[measure] or 0 for account in accounts) == pytest.approx(0, abs=1e-6)


def test_a_name_is_one_player_at_any_seat_and_a_seat_can_change_hands():
    found = added(won(1, names=["Ana"]), lost(1, names=["Bo"]), won(2, names=["Bo", "ANA"]))
    assert [(player["name"], player["seat"], player["net"]) for player in found["players"]] == [
        ("ANA", 2, 2),
        ("Bo", 1, -1),
    ]


def test_a_long_course_is_thinned_and_still_ends_on_the_result(home):
    found = night(store(home, *[won()] * 450))
    assert found["players"][0]["course"] == found["course_rounds"]
    assert (len(found["course_rounds"]), found["course_rounds"][-1]) == (201, 450)


@pytest.mark.parametrize(("hours", "rounds"), [(3.9, 2), (4, 1), (-0.1, 2), (-30, 1)])
def test_a_long_pause_or_a_jump_of_the_clock_begins_a_night(home, hours, rounds):
    assert night(store(home, won(), won(hours=hours)))["rounds"] == rounds


def test_earlier_nights_are_reached_one_by_one(home):
    database = store(
        home, won(), won(hours=3), won(hours=6, ends_night=True), lost(hours=7), won(2, hours=168)
    )
    last = night(database)
    middle = night(database, before=last["earlier"])
    first = night(database, before=middle["earlier"])
    assert [nets(each) for each in (first, middle, last)] == [{1: 3}, {1: -1}, {2: 1}]
    assert (first["earlier"], middle["begun_by_tap"], last["begun_by_tap"]) == (None, True, False)


def test_filters_choose_whose_and_since_when(home):
    database = store(home, won(), won(2, hours=1), lost(hours=170), lost(hours=170, source="demo"))
    assert nets(night(database)) == {1: -1}
    assert nets(night(database, seat=2)) == {}
    assert nets(night(database, since=EVENING)) == {1: 0, 2: 1}
    assert nets(night(database, since=EVENING + timedelta(seconds=1), seat=1)) == {1: -1}


def test_a_seat_that_only_dealt_has_its_result(home):
    assert nets(night(store(home, lost(1, dealer_seat=2)), seat=2)) == {2: 1}


@pytest.mark.parametrize(
    ("typed", "hours_ago"),
    [("6h", 6), ("2 D", 48), ("1w", 168), ("2026-03-06t19:00z", 1), ("2026-03-06T20:00:00 02:00", 2)],
)
def test_a_moment_as_people_type_it(typed, hours_ago):
    assert moment(typed, EVENING) == EVENING - timedelta(hours=hours_ago)


def test_a_day_begins_at_the_devices_own_midnight():
    noon = datetime(2026, 3, 6, 12).astimezone(UTC)
    assert moment("Yesterday", noon) == moment("2026-03-05") == datetime(2026, 3, 5).astimezone(UTC)


@pytest.mark.parametrize("typed", ["", "friday", "2026-13-01", "0001-01-01T00:00+14:00", "-3h", "٣h"])
def test_anything_else_is_refused_with_examples(typed):
    with pytest.raises(BadInput, match="must be like 2026-12-25"):
        moment(typed)
