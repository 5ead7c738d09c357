"""The cards believed to be on the table, and when that belief is whole enough to publish."""

from collections.abc import Callable, Sequence

from device.vision.scene import TrackedCard
from device.vision.track.identity import NEARBY, Identities
from device.vision.track.review import Fate, Findings
from device.vision.track.shapes import Box, Motion, distance
from device.vision.track.sightings import Sighting, pair_up
from device.vision.track.tracks import Track, piles

# Seconds that news is kept back while the rest of the same event may still come into view.
WAIT_FOR_MOVE = 0.5
WAIT_FOR_VIEW = 1.2
WAIT_FOR_ARM = 3.0  # while the arm that hides cards is on the move


class Tracker:
    def __init__(self) -> None:
        self.tracks: list[Track] = []  # lowest first
        self._identities = Identities()
        self._news_since: float | None = None
        self._departed = False
        self._displaced: list[Track] = []

    @property
    def has_news(self) -> bool:
        return self._news_since is not None

    def piles_at(self, box: Box) -> list[Track]:
        """The cards in a box, and all that overlap those."""
        found = {track for track in self.tracks if track.card.box.meets(box)}
        frontier = list(found)
        while frontier:
            card = frontier.pop().card
            more = [track for track in self.tracks if track not in found and card.overlap(track.card) > 0]
            found.update(more)
            frontier += more
        return [track for track in self.tracks if track in found]

    def knows(self, card: Sighting) -> bool:
        return bool(pair_up([card], [track.card for track in self.tracks if track.card.same_face(card)]))

    def contradicts(self, card: Sighting) -> bool:
        """For a card that is not known: whether another face is believed to lie in its very place."""
        return bool(pair_up([card], [track.card for track in self.tracks if track.card.rank]))

    def apply(self, found: Findings, since: float, now: float) -> None:
        """Take in a review of a place that has been disturbed `since` then."""
        for pile in piles(track for track in self.tracks if track in found.fates):
            partly_hidden = any(found.fates[track] is Fate.HIDDEN for track in pile)
            for track in pile:
                fate = found.fates[track]
                track.card = found.updates.get(track, track.card)
                track.vacated = fate is Fate.GONE and partly_hidden
                if fate is Fate.HIDDEN or track.vacated:
                    track.hidden_since = since if track.hidden_since is None else track.hidden_since
                elif fate is Fate.GONE:
                    self._remove(track, pile, now)
                else:
                    if fate is Fate.COVERED and not track.buried:
                        track.covered_at = now
                    track.hidden_since, track.buried = None, fate is not Fate.SEEN
        self.tracks += [Track(card) for card in found.arrivals]
        self._displaced += [track for track in found.displaced if track.card.rank]
        self._note_news(now)

    def hide_all(self, now: float) -> None:
        for track in self.tracks:
            if track.hidden_since is None:
                track.hidden_since = now
                self._note_news(now)

    def follow(self, motion: Motion, now: float) -> None:
        for track in self.tracks:
            track.card = track.card.moved(motion)
        self._identities.follow(motion)
        self._note_news(now)

    def keep_only(self, wanted: Callable[[Sighting], bool], now: float) -> None:
        self.tracks = [track for track in self.tracks if wanted(track.card)]
        self._note_news(now)

    def publish(
        self, now: float, unsettled: bool, disturbed: Callable[[Box], bool]
    ) -> tuple[TrackedCard, ...] | None:
        """The cards, or None while half of a move or of a new deal is all that has been seen."""
        waited = 0.0 if self._news_since is None else now - self._news_since
        if self._departed and unsettled and waited < WAIT_FOR_MOVE:
            return None
        if strangers := self._identities.strangers(self.tracks, now):
            stirring = [track for track in self.tracks if track.id and disturbed(track.card.box)]
            unseen = [t for t in self.tracks if t.id and (t.hidden_since is not None or t in stirring)]
            emerging = any(track.hidden_since is not None for track in stirring)
            if waited < (WAIT_FOR_ARM if emerging else WAIT_FOR_VIEW) and self._in_doubt(strangers, unseen):
                return None
            self._start_any_new_deal(strangers, unseen)
            self._free_moved_cards(strangers, unseen, now)
        self._identities.number(self.tracks, now)
        self._news_since, self._departed, self._displaced = None, False, []
        return tuple(track.published() for track in sorted(self.tracks, key=lambda track: track.id))

    def _in_doubt(self, strangers: Sequence[Track], unseen: Sequence[Track]) -> bool:
        """Whether what the new cards mean depends on places that are out of sight."""
        if not unseen:
            return False
        known = [track for track in self.tracks if track.id]
        hidden = [track for track in known if track.hidden_since is not None]
        in_view = [track.card for track in known if track not in hidden]
        new_hand = not any(new.card.overlap(old) for new in strangers for old in in_view)
        behind_arm = new_hand and len(hidden) > max(2, len(in_view))
        return behind_arm or bool(self._displaced or _twins(strangers, unseen))

    def _start_any_new_deal(self, strangers: Sequence[Track], unseen: Sequence[Track]) -> None:
        """Whole piles have given way to new cards, and most of what left has not come back."""
        returned = sum(not track.id for track in self.tracks) - len(strangers)
        new_faces = any(track.card.rank for track in strangers)
        if self._displaced and new_faces and 2 * returned < self._identities.away:
            if len(self._displaced) > 1:
                self._clear_old_deal(unseen)
            self._identities.forget()

    def _clear_old_deal(self, unseen: Sequence[Track]) -> None:
        """A known face in a new hand was dealt afresh, and the cards it seemed to vouch for are gone."""
        new_hands = [pile for pile in piles(self.tracks) if not all(track.id for track in pile)]
        redealt = [track for pile in new_hands for track in pile if track.id]
        self.tracks = [t for t in self.tracks if t not in unseen and not (t in redealt and t.buried)]
        for track in redealt:
            track.id = 0

    def _free_moved_cards(self, strangers: Sequence[Track], unseen: Sequence[Track], now: float) -> None:
        """A card that turns up near the covered place of one just like it is taken to be that card."""
        # What looked like burial may be a card laid where one of a parted pair had just been.
        covered = [track for track in self.tracks if track.buried and now - track.covered_at < WAIT_FOR_VIEW]
        moved_out = [(new, old) for new, old in _twins(strangers, covered) if not new.card.overlap(old.card)]
        matched: set[Track] = set()
        for arrival, twin in _twins(strangers, unseen) + moved_out:
            near = distance(arrival.card.corners, twin.card.corners) < NEARBY * twin.card.width
            if twin in self.tracks and arrival not in matched and (twin.vacated or near):
                matched.add(arrival)
                self._remove(twin, [twin], now)

    def _remove(self, track: Track, pile: Sequence[Track], now: float) -> None:
        self.tracks.remove(track)
        self._identities.depart(track, pile, now)
        self._departed = True

    def _note_news(self, now: float) -> None:
        if self._news_since is None:
            self._news_since = now


def _twins(arrivals: Sequence[Track], unseen: Sequence[Track]) -> list[tuple[Track, Track]]:
    """Arrivals that may be cards whose own places are out of sight."""
    return [
        (arrival, twin)
        for arrival in arrivals
        for twin in unseen
        if arrival.card.rank and arrival.card.same_face(twin.card)
    ]
