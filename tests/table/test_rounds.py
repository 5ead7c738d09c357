from dataclasses import replace

import pytest

from device.geometry import Transform, centre
from tests.table.felt import DEALER_Y, PLAYER_Y, Felt, outline


def test_a_round_from_first_card_to_sweep():
    felt = Felt()
    felt.deal("9H", "KS 3D")
    assert (felt.line, felt.state["led"], felt.seen) == ("9 # | 1: K 3 = hit", "hit", 3)
    felt.lay("7C", 6.6)
    assert (felt.line, felt.state["hands"][0]["ahead"]) == ("9 # | 1: K 3 7 = stand", "player")
    felt.reveal("8D")
    assert (felt.line, felt.state["led"]) == ("9 8 | 1: K 3 7 = win", "idle")
    felt.take()
    assert (felt.line, felt.seen, felt.state["round"]) == ("-", 5, 2)
    (record,) = felt.table.take_closed_rounds()
    assert record["hands"] == [{"seat": 1, "cards": ["K", "3", "7"], "doubled": False, "outcome": "win"}]
    assert [(made["move"], made["cost"]) for made in record["decisions"]] == [("hit", 0), ("stand", 0)]


@pytest.mark.parametrize(
    ("upcard", "hand", "drawn", "outcome"),
    [
        ("9H", "KS 9D", ["10C"], "push"),
        ("9H", "KS 8D", ["10C"], "lose"),
        ("6H", "KS 2D", ["10C", "8C"], "win"),
        ("6H", "KS 2D", ["10C"], None),
        ("7H", "KS AD", [], "blackjack"),
        ("QH", "KS AD", [], None),
        ("QH", "KS AD", ["AC"], "push"),
        ("AH", "KS QD", ["JC"], "lose"),
    ],
)
def test_outcomes(upcard, hand, drawn, outcome):
    felt = Felt()
    felt.deal(upcard, hand)
    felt.reveal(*drawn)
    assert felt.state["hands"][0]["outcome"] == outcome


def test_a_still_table_keeps_the_very_same_state():
    felt = Felt()
    felt.deal("9H", "KS 3D")
    state = felt.state
    felt.wait(20)
    felt.show()
    assert felt.state is state


def test_the_upcard_stays_first_when_the_hole_card_is_turned_on_its_left():
    felt = Felt()
    felt.deal("9H", "KS 3D")
    del felt.cards["#"]
    felt.lay("5C", 4.3, DEALER_Y)
    assert felt.line == "9 5 | 1: K 3"


def test_a_sweep_in_stages_closes_once_and_brings_no_advice_back():
    felt = Felt()
    felt.deal("9H", "KS 3D", "5S 6D")
    felt.lay("7C", 3.6)
    felt.reveal("8D")
    felt.lines.clear()
    for name in ("8D", "7C", "5S", "6D", "KS", "3D", "9H"):
        felt.take(name)
        felt.wait(8)
    assert not any(word in line for line in felt.lines for word in ("hit", "stand", "double"))
    assert (len(felt.table.take_closed_rounds()), felt.seen) == (1, 7)


def test_a_bust_hand_cleared_early_stays_in_the_round_and_its_face_can_come_again():
    felt = Felt()
    felt.deal("9H", "KS 6D", "5S 4D")
    felt.lay("QC", 3.6)
    felt.take("KS", "6D", "QC")
    assert felt.state["led"] == "idle"
    felt.lay("KS", 9.6)
    assert (felt.line, felt.seen) == ("9 # | 2: 5 4 K = stand", 7)
    felt.reveal("8D")
    felt.take()
    assert [hand["outcome"] for hand in felt.table.take_closed_rounds()[0]["hands"]] == ["lose", "win"]


def test_a_sweep_and_a_deal_behind_one_arm_are_a_new_round():
    felt = Felt()
    felt.deal("9H", "KS 3D")
    felt.reveal("8D")
    felt.cards.clear()
    for name, x, y in (("8D", 6, PLAYER_Y), ("2C", 6.3, PLAYER_Y), ("5H", 5.5, DEALER_Y)):
        felt.put(name, x, y)
    felt.show()
    assert (felt.line, felt.seen, felt.state["round"]) == ("5 | 1: 8 2 = double", 7, 2)


def test_a_face_dealt_again_in_the_same_place_behind_an_arm_counts_again():
    felt = Felt()
    felt.deal("9H", "KS 3D")
    felt.reveal("8D")
    felt.cards = {"9H": felt.cards["9H"]}
    felt.put("2C", 6)
    felt.lay("5H", 6.3)
    assert (felt.line, felt.seen) == ("9 | 1: 2 5 = hit", 7)


def test_a_card_that_may_be_left_from_the_last_round_makes_the_new_hand_unsure():
    felt = Felt()
    felt.deal("9H", "KS 3D")
    felt.reveal("8D")
    felt.cards = {"KS": replace(felt.cards["KS"], buried=True)}
    felt.put("2C", 6.3)
    felt.lay("5H", 5.5, DEALER_Y)
    assert (felt.line, felt.state["led"]) == ("5 | 1: ? 2 = unread", "unsure")


def test_a_hand_left_lying_is_not_counted_in_the_next_round():
    felt = Felt()
    felt.deal("9H", "KS 9D", "5S 4D")
    felt.reveal("8D")
    felt.take("9H", "8D", "KS", "9D")
    felt.deal("6C", "10H 7C", places=[3])
    assert (felt.line, felt.seen) == ("6 # | 1: 10 7 = stand", 9)


def test_swept_cards_put_down_in_view_are_not_counted_again():
    felt = Felt()
    felt.deal("9H", "KS 9D")
    felt.reveal("8D")
    felt.take()
    felt.put("KS", 11.5, DEALER_Y)
    felt.lay("9D", 11.8, DEALER_Y)
    felt.deal("6C", "10H 7C")
    assert (felt.line, felt.seen) == ("6 # | 1: 10 7 = stand", 7)


def test_a_lifted_card_withholds_advice_and_keeps_its_identity():
    felt = Felt()
    felt.deal("9H", "KS 3D")
    felt.lay("5C", 6.6)
    card_id = felt.id_of("5")
    felt.take("5C")
    assert felt.line == "9 # | 1: K 3 = unclear"
    felt.lay("5C", 6.9)
    assert (felt.line, felt.seen, felt.id_of("5")) == ("9 # | 1: K 3 5 = stand", 4, card_id)


def test_a_card_taken_back_leaves_the_hand_but_was_seen():
    felt = Felt()
    felt.deal("9H", "KS 3D")
    felt.lay("5C", 6.6)
    felt.wait(2)
    felt.take("5C")
    felt.wait(6)
    assert (felt.line, felt.seen) == ("9 # | 1: K 3 = hit", 4)


def test_a_card_dealt_to_the_wrong_seat_can_be_slid_to_the_right_one():
    felt = Felt()
    felt.deal("9H", "KS 3D", "5S 4D")
    felt.lay("5C", 3.6)
    felt.slide("5C", 9.6)
    felt.show()
    assert felt.line == "9 # | 1: K 3 = hit | 2: 5 4 5 = hit"


def test_a_hand_hidden_for_ten_seconds_loses_its_advice_and_keeps_its_cards():
    felt = Felt()
    felt.deal("9H", "KS 3D")
    felt.change("KS", hidden_since=felt.now)
    felt.show(after=0)
    felt.wait(9.5)
    assert (felt.state["status"], felt.state["led"]) == ("ok", "hit")
    felt.wait(1.5)
    assert (felt.state["status"], felt.state["led"], felt.line) == (
        "blocked",
        "unsure",
        "9 # | 1: K 3 = blocked",
    )
    felt.change("KS", hidden_since=None)
    felt.show()
    assert (felt.state["status"], felt.state["led"], felt.seen) == ("ok", "hit", 3)


def test_darkness_withdraws_the_advice():
    felt = Felt()
    felt.deal("AH", "KS 3D")
    felt.dark = True
    felt.show()
    assert (felt.state["status"], felt.line, felt.state["insurance"]) == ("dark", "A # | 1: K 3 = dark", None)


def test_a_bump_moves_the_seats_with_the_cards():
    felt = Felt()
    felt.deal("9H", "KS 9D", "5S 4D", places=[4, 6])
    felt.reveal("8D")
    felt.take()
    felt.plane = replace(felt.plane, motion=Transform.scaling(1, 1, (0.15, 0)))
    felt.deal("6C", "10H 7C", places=[4])
    assert felt.line == "6 # | 1: 10 7 = stand"
    assert centre(felt.state["seats"][0]["zone"])[0] == pytest.approx(4 / 12.8 + 0.15, abs=0.001)


@pytest.mark.parametrize("unread", ["9H", "3D"])
def test_an_unread_card_means_no_advice_until_a_better_reading(unread):
    felt = Felt()
    felt.deal("9H", "KS 3D")
    read = felt.cards[unread]
    felt.cards[unread] = replace(read, rank=None, suit=None)
    felt.show()
    assert (felt.state["hands"][0]["advice"], felt.state["led"]) == (None, "unsure")
    felt.cards[unread] = read
    felt.show()
    assert (felt.state["led"], felt.seen) == ("hit", 3)


def test_a_face_down_card_beside_a_hand_means_no_advice():
    felt = Felt()
    felt.deal("9H", "5S 6D")
    felt.lay("#'", 7.5)
    assert felt.line == "9 # | 1: 5 6 = unread"


def test_a_face_down_pack_is_no_hole_card():
    felt = Felt()
    felt.lay("#'", 11.5, DEALER_Y)
    felt.deal("9H", "KS 3D")
    assert felt.state["dealer"]["face_down"] == 1


def test_a_stepped_hand_may_grow_over_the_dealer_line():
    felt = Felt()
    felt.lay("9H", 2, DEALER_Y)
    for step, name in enumerate(("2S", "3D", "2C", "AH", "4D")):
        felt.lay(name, 6 + 0.3 * step, 4.0 - 0.4 * step)
    assert felt.line == "9 | 1: 2 3 2 A 4 = hit"


def test_moving_the_dealer_line_regroups_the_cards_at_once():
    felt = Felt()
    felt.put("9H", 2, 3.2)
    felt.put("KS", 8)
    felt.lay("3D", 8.3)
    assert felt.state["dealer"]["cards"] == []
    felt.table.configure(felt.settings.changed({"table": {"dealer_line": 0.55}}))
    assert felt.line == "9 | 1: K 3 = hit"


def test_insurance_is_offered_until_someone_draws_and_lights_only_when_worth_taking():
    felt = Felt(rules={"decks": 1})
    felt.deal("AH", "KS 6D")
    assert (felt.state["insurance"]["take"], felt.state["led"]) == (False, "hit")
    felt.lay("2C", 6.6)
    assert felt.state["insurance"] is None

    felt = Felt(rules={"decks": 1})
    felt.deal("AH", "2S 3D", "4S 5D", "6S 7D")
    shown = set()
    for _ in range(10):
        felt.wait(0.5)
        shown.add(felt.state["led"])
    assert (felt.state["insurance"]["take"], shown) == (True, {"insurance", "hit"})


class TestDoubles:
    def test_a_third_card_across_the_hands_own_first_two_closes_it(self):
        felt = Felt()
        felt.lay("6H", 5.5, DEALER_Y)
        felt.put("5S", 6, angle=50)
        felt.lay("4D", 6.2, angle=55)
        felt.lay("2C", 6.5, angle=140)
        assert (felt.line, felt.state["led"]) == ("6 | 1: 5 4 2 x2", "idle")

    def test_the_setting_switches_it_off(self):
        felt = Felt(table={"sideways_double": False})
        felt.deal("9H", "5S 4D")
        felt.lay("3C", 6.6, angle=90)
        assert felt.line == "9 # | 1: 5 4 3 = hit"


class TestSplits:
    def split(self, first="8S", second="8D", **sections):
        felt = Felt(**sections)
        felt.deal("6H", f"{first} {second}")
        felt.slide(first, 4.5)
        felt.slide(second, 7.5)
        felt.show()
        return felt

    def test_each_hand_has_its_own_advice_and_the_leds_follow_the_active_one(self):
        felt = self.split()
        assert (felt.line, felt.state["led"]) == ("6 # | 1: 8 | 1: 8", "idle")
        felt.lay("KC", 4.8)
        assert felt.state["led"] == "stand"
        felt.lay("3C", 7.8)
        assert [hand["active"] for hand in felt.state["hands"]] == [False, True]
        assert (felt.line, felt.state["led"]) == ("6 # | 1: 8 K = stand | 1: 8 3 = double", "double")

    def test_played_from_the_right(self):
        felt = self.split()
        felt.lay("3C", 7.8)
        assert felt.state["led"] == "double"

    def test_a_resplit(self):
        felt = self.split()
        felt.lay("8C", 4.8)
        assert felt.state["led"] == "split"
        felt.slide("8C", 6)
        felt.show()
        assert (felt.line, felt.seen) == ("6 # | 1: 8 | 1: 8 | 1: 8", 4)

    def test_split_aces_get_one_card_and_21_is_no_blackjack(self):
        felt = self.split("AS", "AD")
        felt.lay("KC", 4.8)
        felt.lay("4C", 7.8)
        assert felt.line == "6 # | 1: A K | 1: A 4"
        felt.reveal("10C", "AC")
        assert [hand["outcome"] for hand in felt.state["hands"]] == ["win", "lose"]
        felt.take()
        assert [made["move"] for made in felt.table.take_closed_rounds()[0]["decisions"]] == ["split"]

    def test_half_of_the_pair_seen_anew_before_its_old_place_is_in_view(self):
        felt = Felt()
        felt.deal("6H", "8S 8D")
        felt.hide("8S", "8D")
        felt.lay("8D'", 9)
        assert (felt.line, felt.seen) == ("6 # | 1: 8 8 = unclear", 3)
        felt.take("8D")
        assert (felt.line, felt.seen) == ("6 # | 1: 8 | 1: 8", 3)

    def test_a_pair_pushed_together_again_is_one_hand(self):
        felt = self.split()
        felt.slide("8D", 4.8)
        felt.show()
        assert felt.line == "6 # | 1: 8 8 = split"


class TestSeats:
    def test_seven_close_seats(self):
        felt = Felt()
        hands = [
            f"{rank}S 10{suit}{chr(39) * at}"
            for at, (rank, suit) in enumerate(zip("2345678", "SHDCSHD", strict=True))
        ]
        felt.deal("9H", *hands, places=[1 + 1.6 * seat for seat in range(7)])
        assert [(hand["seat"], hand["total"]) for hand in felt.state["hands"]] == [
            (n, 11 + n) for n in range(1, 8)
        ]

    def test_numbers_run_left_to_right_and_survive_a_player_sitting_out_and_a_restart(self):
        felt = Felt()
        felt.deal("9H", "KS 9D", "5S 4D", "2S 3D", places=[10, 6, 2])
        assert [hand["seat"] for hand in felt.state["hands"]] == [1, 2, 3]
        felt.reveal("8D")
        felt.take()
        felt.restart()
        felt.deal("6C", "10H 7C", "4C 4H", places=[6.3, 9.6])
        assert [hand["seat"] for hand in felt.state["hands"]] == [2, 3]

    def test_a_found_seat_follows_a_player_who_edges_along_the_table(self):
        felt = Felt()
        for x in (4, 4.9, 5.5, 6, 6.4):
            felt.deal("9H", "KS 9D", places=[x])
            assert felt.state["hands"][0]["seat"] == 1
            felt.reveal("8D")
            felt.take()
            felt.wait(6)

    def test_the_leds_follow_the_chosen_seat(self):
        felt = Felt(leds={"seat": 2})
        felt.deal("9H", "KS 9D", "5S 3D")
        assert felt.state["led"] == "hit"

    def test_set_zones_name_the_seats_and_gather_their_cards(self):
        zones = [[[0.5, 0.5], [1, 0.5], [1, 1], [0.5, 1]], [[0, 0.5], [0.5, 0.5], [0.5, 1], [0, 1]]]
        felt = Felt(table={"seats": zones})
        for name, x in (("KS", 1), ("9D", 5), ("5S", 7)):
            felt.lay(name, x)
        assert felt.line == "- | 2: K 9 = no-upcard | 1: 5"

    @pytest.mark.parametrize("order", ["KS 9H 3D", "KS 3D 9H", "9H KS 3D"])
    def test_cards_side_by_side_are_one_hand(self, order):
        felt = Felt()
        places = {"KS": (5, PLAYER_Y), "3D": (6.6, PLAYER_Y), "9H": (5.5, DEALER_Y)}
        for name in order.split():
            felt.lay(name, *places[name])
        felt.wait(5)
        felt.lay("2C", 8.2)
        assert felt.line == "9 | 1: K 3 2 = hit"

    def test_a_stray_card_beside_a_hand_withholds_its_advice_until_it_is_joined(self):
        felt = Felt()
        felt.lay("9H", 5.5, DEALER_Y)
        felt.lay("KS", 6)
        felt.lay("3D", 6.3)
        felt.lay("7C", 8.3)
        assert felt.state["led"] == "unsure"
        felt.wait(5)
        assert felt.line == "9 | 1: K 3 7 = stand"

    def test_two_seats_taken_for_one_hand_are_parted_by_the_next_card(self):
        felt = Felt()
        felt.lay("KS", 4)
        felt.lay("5S", 6)
        felt.lay("9H", 5.5, DEALER_Y)
        felt.wait(5)
        felt.lay("9D", 4.3)
        felt.lay("3D", 6.3)
        assert felt.line == "9 | 1: K 9 = stand | 2: 5 3 = hit"

    def test_a_long_hand_seen_all_at_once_is_one_hand(self):
        felt = Felt()
        for step, name in enumerate(("2S", "3D", "2C", "AH", "4D")):
            felt.put(name, 8 - 0.7 * (step * 2 % 5))
        felt.cards["9H"] = replace(felt.cards["2S"], id=99, rank="9", corners=outline(5, DEALER_Y))
        felt.show()
        assert [hand["total"] for hand in felt.state["hands"]] == [12]
