"""What one frame's closer look is to attend to, and which places that makes worth reading."""

import math
from typing import NamedTuple

from device.geometry import Polygon
from device.vision.track.masks import Mask, Thumbnail, area, grown, parts, share, union
from device.vision.track.portrait import Change
from device.vision.track.schedule import Due
from device.vision.track.things import PAPERY, Things
from device.vision.track.tracks import Track, places_of

ANY_SIZE_AT = 2  # the reading of an unread card after which the deck's known size is set aside once


class Agenda(NamedTuple):
    checked: list[Track]  # known cards that were compared with their portraits
    changes: dict[Track, Change]  # those whose places look different
    cards: list[Track]  # to read, changed or not
    places: list[Polygon]  # likewise
    settled: Mask  # what has changed and come to rest
    searched: Mask  # where anything like a card is read, although nothing was seen to change
    due: Due
    view_is_lost: bool  # so the backdrop cannot tell a blank card or a back from the table's print

    def to_read(self, things: Things, tracks: list[Track]) -> list[Polygon]:
        """Whatever is new, due or changed, with the cards that touch it."""
        thumbnail = things.compared.thumbnail
        changed = places_of(self.changes, thumbnail)
        suspects = [*things.card_like(self.searched), *things.exchanged(self.settled, changed)]
        if self.due.routine:
            suspects.append(things.round_ink(self.searched & things.compared.blank_table))
        news = union(suspects, things.news(self.settled, changed) | self.due.again)
        wanted = self.cards + [track for track in self.changes if self._is_worth_reading(track, things)]
        if self.due.pause:  # the next deal's card may have come under the arm that hides one of these
            wanted += [track for track in _left_over(tracks) if area(things.compared.paper & track.footprint)]
        unclear = grown(news | places_of((t for t in wanted if t.card.unread or t.misses), thumbnail), 2)
        wanted += [track for track in tracks if area(unclear & track.footprint)]
        return [*self.places, *map(thumbnail.outline, parts(grown(news))), *(one.corners for one in wanted)]

    def of_any_size(self, thumbnail: Thumbnail) -> Mask:
        """What has failed to read so often that it may be a card of another deck."""
        odd = places_of(
            (one for one in self.cards if not one.named and one.readings == ANY_SIZE_AT), thumbnail
        )
        return odd | self.due.again if self.due.last_try else odd

    def _is_worth_reading(self, track: Track, things: Things) -> bool:
        """Not if its place is bare, nor if all that has happened is that an arm lies over it."""
        if area(things.compared.shadows.reach & track.footprint):  # which may have passed for an arm
            return True
        if not area(things.arms & track.footprint):
            return things.may_be_at(track.footprint)
        paper_shows = share(things.compared.paper, track.footprint) > PAPERY
        return paper_shows and not self.changes[track].is_explained_by(things.arms, things.compared.thumbnail)


def _left_over(tracks: list[Track]) -> list[Track]:
    """The hidden cards, if none of those that lay on the table with them is in view."""
    first_in_view = min(
        (track.first_read for track in tracks if track.hidden_since is None), default=math.inf
    )
    return [one for one in tracks if one.hidden_since is not None and one.hidden_since <= first_in_view]
