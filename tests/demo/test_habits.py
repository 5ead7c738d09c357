"""The dealer's habits, judged on what is drawn and on the truth that is kept. No pipeline runs here."""

import math
from dataclasses import replace
from itertools import combinations, pairwise

import pytest

from device.geometry import contains, separation
from service.blackjack.rules import Rules
from service.demo.dealer import Dealer
from service.demo.laying import shows_an_index
from service.demo.layout import Spot, layout_for
from service.demo.plan import BRISK
from service.demo.things import Arm, DrawnCard, Mug, Smeared
from service.demo.truth import Truth
from tests.demo.tables import SHOE, TABLES, Table

FPS = 10
HITS = {"cards": "2S KD 3H 7C 4C 5H", "moves": "hit hit stand"}
NEW_TABLES = ["professional", "kitchen", "shelf", "round", "round-no-hole-card"]


class Game:
    def __init__(self, table, seed=1):
        self.truth, self.layout = Truth(), layout_for(table.size, table.seats, table.plan)
        self.views = list(Dealer(table.rules, table.plan, self.layout, FPS, seed, self.truth).film())

    def points(self, what):
        return [point for point in self.truth.checkpoints if point.what == what]

    def things(self, frame, kind=DrawnCard):
        things = (thing.thing if isinstance(thing, Smeared) else thing for thing in self.views[frame].things)
        return [thing for thing in things if isinstance(thing, kind)]

    def cards(self, point):
        """By name, the lowest first."""
        return {card.name: card for card in self.things(point.frame)}


def one_round(seed=1, **plan):
    return Game(Table(SHOE, 1, replace(BRISK, rounds=1, **plan)), seed)


def groups(cards, gap):
    found = []
    for card in cards:
        near = [g for g in found if any(separation(card.corners, c.corners) < gap * card.width for c in g)]
        found = [group for group in found if group not in near] + [sum(near, [card])]
    return found


def ranks(cards):
    return sorted(card.name[:-1] for card in cards if card.name != "back")


def unfair(game, point):
    """What would keep a careful person from seeing the truth at this pause."""
    cards, look = game.things(point.frame), game.views[point.frame].look
    width, height = size = game.layout.size
    corners = [c for card in cards for c in look.seen_at(card.corners, size, point.frame / FPS)]
    if not all(0 < x < width and 0 < y < height for x, y in corners):
        yield "a card is out of view"
    if not all(shows_an_index(c, cards[at + 1 :]) for at, c in enumerate(cards) if c.name != "back"):
        yield "a card is buried"
    for thing in game.things(point.frame, Arm | Mug):
        top, bottom, half = (-1.7, 6, 0.8) if isinstance(thing, Arm) else (-0.65, 0.65, 0.65)
        spot = Spot(thing.centre, thing.angle, thing.card_width)
        outline = spot.at(-half, top), spot.at(half, top), spot.at(half, bottom), spot.at(-half, bottom)
        if any(separation(outline, card.corners) < 0 for card in cards):
            yield f"a card is under the {type(thing).__name__}"
    lying = [ranks(group) for group in groups(cards, 0.16)]
    for hand in point.hands:
        if sorted(hand.cards) not in lying and hand.seat_hands == 1:
            yield "a hand is scattered, or touches another"
    if ranks(cards) != sorted(sum((hand.cards for hand in point.hands), point.dealer)):
        yield "the truth has other cards"


@pytest.mark.parametrize("name", NEW_TABLES)
def test_a_careful_person_could_follow_the_table(name):
    game = Game(TABLES[name].changed(rounds=15))
    assert [(point.frame, why) for point in game.truth.checkpoints for why in unfair(game, point)] == []
    for point in game.truth.checkpoints:
        assert game.things(point.still_since) == game.things(point.frame)


def test_a_hurried_dealer_stops_only_for_decisions_and_outcomes():
    script = replace(BRISK, rounds=2, cards="KS 2D 9H 3C 2C 4H 9S KS 9D KH 9C", moves="stand stand")
    calm, hurried = (Game(Table(SHOE, 1, replace(script, hurried=on))) for on in (False, True))
    each_round = ["first cards", "decision", "outcomes"]
    assert [point.what for point in hurried.truth.checkpoints] == ["empty table", *2 * each_round, "swept"]
    assert len(hurried.views) < 0.7 * len(calm.views)


def test_a_lingering_hand_stays_in_view_for_a_decision():
    game = one_round(lingering=True, **HITS)
    for point in game.points("decision"):
        (arm,) = game.things(point.frame, Arm)
        fingertips = Spot(arm.centre, arm.angle, arm.card_width).at(0, -1.5)
        assert math.dist(fingertips, game.cards(point)["KD"].centre) < 2.2 * arm.card_width


def test_a_tucked_hole_card_is_peeked_at_under_a_ten_and_may_take_the_upcards_place():
    swapped = set()
    for seed in range(6):
        game = one_round(seed, tuck=1, **HITS)
        (first,), (end,) = game.points("first cards"), game.points("outcomes")
        before, after = game.cards(first), game.cards(end)
        assert list(before).index("back") < list(before).index("KD")
        assert before["back"].centre == pytest.approx(before["KD"].centre, abs=15)
        assert (first.tucked, first.face_down, end.tucked, end.dealer) == (True, 1, False, ("K", "7"))
        assert "peek" in game.truth.rounds[0].happenings
        swapped.add(after["KD"] != before["KD"])
    assert swapped == {True, False}
    assert "peek" not in one_round(tuck=1, cards="KS 6D KH").truth.rounds[0].happenings


@pytest.mark.parametrize("leftward", [0, 1])
def test_a_long_row_grows_either_way_and_stays_in_view(leftward):
    draws = ["2H", "2S", "AS", "3D", "AD", "AC", "AH", "4C"]
    for seed in range(4):
        game = one_round(
            seed, leftward=leftward, cards=f"KS 3S KH 2D {' '.join(draws[:2])} 3C {' '.join(draws[2:])}"
        )
        (end,) = game.points("outcomes")
        across = [game.cards(end)[name].centre[0] for name in draws[:4]]
        assert across == sorted(across, reverse=bool(leftward))
        assert list(unfair(game, end)) == []


def test_a_hand_steps_up_until_it_nearly_meets_the_row():
    game = one_round(stepping_up=True, **HITS)
    cards = game.cards(game.points("decision")[-1])
    assert 0 < min(separation(cards["5H"].corners, cards[name].corners) for name in ("KD", "back")) < 45


def test_a_face_down_double_is_counted_once_it_is_turned_after_the_dealer():
    game = one_round(face_down_double=1, cards="6S 5D 5H KC 9C 8H", moves="double")
    laid, end = game.points("double")[0], game.points("outcomes")[0]
    assert (laid.hands[0].cards, laid.hands[0].doubled, len(laid.seen)) == (("6", "5"), True, 3)
    assert [card.name for card in game.things(laid.frame)].count("back") == 2
    assert (end.hands[0].cards, end.seen[-3:]) == (("6", "5", "9"), ("K", "8", "9"))


def test_a_bust_is_cleared_at_once_but_its_card_has_shown():
    game = one_round(clear_bust=1, hurried=True, cards="10S 9D 6H 7C QD", moves="hit")
    assert not any(hand.cards[-1] == "Q" for point in game.truth.checkpoints for hand in point.hands)
    (end,) = game.points("outcomes")
    assert [(hand.cards, hand.outcome) for hand in end.cleared] == [(("10", "6", "Q"), "lose")]
    free = [f for f in range(end.frame) if not game.things(f, Arm) and "Q" in ranks(game.things(f))]
    assert len(free) == 0.5 * FPS


def test_a_thrown_card_lands_crosswise_with_no_arm_and_is_no_double():
    game = one_round(throwing=True, crosswise=1, **HITS)
    point = game.points("decision")[1]
    cards = game.cards(point)
    assert (cards["4C"].angle - cards["2S"].angle) % 180 == pytest.approx(90, abs=18)
    assert point.hands[0].doubled is False
    assert not any(game.things(frame, Arm) for frame in range(game.points("decision")[0].frame, point.frame))


def test_a_tidied_hand_keeps_its_cards_and_lies_straight():
    game = one_round(throwing=True, tidy=1, **HITS)
    thrown, tidied = game.points("card")[0], game.points("put down")[0]
    assert thrown.hands[0].cards == tidied.hands[0].cards == ("2", "3", "4")
    for point, straight in ((thrown, False), (tidied, True)):
        angles = [game.cards(point)[name].angle for name in ("2S", "3H", "4C")]
        assert (max(angles) - min(angles) <= 5) == straight


def test_a_hand_that_is_picked_up_comes_back_with_its_hit():
    game = one_round(pick_up=1, **HITS)
    down = game.points("put down")
    assert ["".join(point.hands[0].cards) for point in down] == ["234", "2345", "2345"]
    shown = [ranks(game.things(frame)) for frame in range(game.points("decision")[0].frame, down[0].frame)]
    changes = [after for before, after in pairwise(shown) if after != before]
    assert changes == [["K"], ["2", "3", "4", "K"]]


def test_a_mug_is_taken_away_and_put_back_elsewhere():
    game = one_round(clutter=True, sip=1)
    mugs = [game.things(frame, Mug)[0] for frame in range(game.points("sip")[0].frame)]
    inside = [contains(game.layout.view, mug.centre) for mug in mugs]
    assert inside[0] and inside[-1] and not all(inside) and mugs[0] != mugs[-1]


@pytest.mark.parametrize("peek", [True, False])
@pytest.mark.parametrize("seats", [1, 3, 5])
def test_the_deal_passes_round_and_each_person_keeps_a_place(seats, peek):
    plan = replace(BRISK, round_table=True, rounds=seats + 2)
    game, places = Game(Table(Rules(decks=6, peek=peek), seats, plan)), {}
    assert [dealt.dealer_place for dealt in game.truth.rounds] == [*range(seats + 1), 0]
    for dealt, point in zip(game.truth.rounds, game.points("first cards"), strict=True):
        assert {hand.seat for hand in point.hands} == set(range(seats + 1)) - {dealt.dealer_place}
        assert point.face_down == peek
        for hand in point.hands:
            assert hand.at == pytest.approx(places.setdefault(hand.seat, hand.at), abs=0.02)
    assert all(a != pytest.approx(b, abs=0.15) for a, b in combinations(places.values(), 2))
