"""Follows scenes through a round: cards arriving, moving and leaving, and the sweep that ends it."""

from collections.abc import Callable

from device.geometry import Polygon, Transform
from device.vision.scene import Plane, Scene
from service.settings.schema import Settings
from service.table.doubles import note_face_down_doubles
from service.table.follow import clearing, closing, contested, hands, missing, neighbours
from service.table.follow.arrangement import Arrangement, picture_turn
from service.table.follow.arrivals import Arrivals, admit, take_up_again
from service.table.follow.dealer import find_dealer
from service.table.follow.matching import Matcher
from service.table.follow.seats import Seats
from service.table.lifecycle import Phase, phase_of
from service.table.model import Round


class Follower:
    """Others read its attributes, and only its own methods replace them."""

    def __init__(self, settings: Settings, on_close: Callable[[Round], None]) -> None:
        self.settings = settings
        self.seats = Seats(settings.table)
        self.round = Round()
        self.scene: Scene | None = None  # None until the tracker has had a full look
        self.arrivals = Arrivals()
        self._on_close = on_close

    def configure(self, settings: Settings) -> None:
        was = Arrangement.of(self.settings)
        self.settings, self.seats.settings = settings, settings.table
        self._rearrange(was)

    def resume(self, round_: Round, seats: dict[int, Polygon], plane: Plane, was: Arrangement | None) -> None:
        """Go on with a saved round, for which the table `was` perhaps set up otherwise."""
        self.round, self.seats.found, self.seats.plane = round_, seats, plane
        was = was or Arrangement.of(self.settings)
        self.reconnect(picture_turn(self.settings.camera.rotate - was.rotate))
        self._rearrange(was)

    def reconnect(self, turned: Transform | None = None) -> None:
        """The next scene comes from a new tracker, to which the picture as it is now is the first."""
        self.seats.plane = Plane((turned or Transform()) @ self.seats.plane.to_picture)
        self.scene, self.arrivals = None, Arrivals()
        if turned:
            self.use_seats({})

    def use_seats(self, zones: dict[int, Polygon]) -> None:
        """Take these places in the picture for the found seats."""
        to_table = self.seats.plane.to_picture.inverse
        self.seats.found = {seat: to_table.polygon(zone) for seat, zone in zones.items()}
        hands.place_again(self.round, self.seats)

    def abandon_round(self) -> None:
        self.round = self.round.following()

    def see(self, scene: Scene, now: float) -> None:
        if scene.plane.fitted != self.seats.plane.fitted:
            change = scene.plane.fitted.inverse @ self.seats.plane.fitted
            self.round.reframe(change)
            self.seats.reframe(change)
        self.scene, self.seats.plane = scene, scene.plane
        missing.retract(self.round, scene)
        self.follow(now)

    def follow(self, now: float) -> None:
        """Bring the round up to date. Time and corrections call for it too, not only new scenes."""
        rules = self.settings.rules
        if self.scene:
            backs = [card.corners for card in self.scene.cards if card.face_down]
            missing.follow_tracks(self.round, rules, self.scene, now)
            hands.give_backs(self.round, self.seats, backs)
            self._take_arrivals(self.scene, now)
            missing.account_for_missing(self.round, rules, now)
            hands.give_backs(self.round, self.seats, backs)
        self._arrange(now)
        if (self.scene or self.round.void) and closing.has_ended(self.round, rules, now):
            self._close(now)

    def _take_arrivals(self, scene: Scene, now: float) -> None:
        round_, rules = self.round, self.settings.rules
        matches, fresh = self.arrivals.sort(scene, Matcher(round_, rules, self.seats, now))
        fresh = [one for one in fresh if not clearing.is_on_discards(round_, one)]
        if closing.is_new_deal(round_, rules, self.seats, fresh, matches):
            self._close(now)
            self.round.forget_swept()
            self._take_arrivals(scene, now)
            return
        self.arrivals.note_moves(matches)
        take_up_again(round_, rules, self.seats, matches, now)
        admit(round_, rules, self.seats, fresh, now)
        if mistaken := clearing.mistaken_discards(round_):
            round_.spent = [card for card in round_.spent if card not in mistaken]
            self._take_arrivals(scene, now)

    def _arrange(self, now: float) -> None:
        round_ = self.round
        if not round_.dealer_has_played:
            neighbours.join_lone_cards(round_, self.seats, now)
        if self.settings.table.find_dealer:
            find_dealer(round_, bool(self.scene and any(card.face_down for card in self.scene.cards)), now)
        note_face_down_doubles(round_, in_sight=self.scene is not None)
        strays = contested.strays(round_, self.seats)
        self.seats.assign(round_, list(strays))
        if phase_of(round_, self.settings.rules) < Phase.CLEARING:
            contested.note_doubt(round_, strays)
        for hand in round_.hands:
            hand.cleared_early = hand.cleared_early and not hand.lying
            if hand.start is None and len(hand.cards) > 1 and hand.located:
                hand.start = hand.first_place

    def _rearrange(self, was: Arrangement) -> None:
        if self.settings.table.find_dealer and not was.find_dealer:
            hands.part_dealers_cards(self.round, self.seats)
        elif Arrangement.of(self.settings) != was:
            hands.place_again(self.round, self.seats, self.settings.table.seats != was.seats)

    def _close(self, now: float) -> None:
        closed, self.round = self.round, closing.next_round(self.round, now)
        clearing.undo_gathering(closed)
        self.seats.learn(closed)
        self._on_close(closed)
