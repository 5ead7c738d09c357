"""What the cards round a missing one say about whether it lies under them."""

from device.vision.reading import Index
from device.vision.track.detections import Detection, overlap
from device.vision.track.masks import Mask, area, share, union
from device.vision.track.portrait import Change
from device.vision.track.presence import LEAST_OPEN, UNDER_CARDS, Signs
from device.vision.track.things import Things
from device.vision.track.tracks import Track

CLEAR_OF = -1.0  # the depth in an outline, in glyph heights, at which an index's pip is outside it too
ONLY_PRINT = 0.24  # the share of the place round a glyph that is not paper, above which a chip may lie there


def is_part_of(track: Track, known: list[Detection]) -> bool:
    """Its indices have proved to be those of like cards. If it was seen whole, it had one of each of two."""
    owners = [card for card in known if card.is_like(track.card) and len(card.indices) > 1]
    return len(owners) > track.was_seen_whole and all(
        any(card.has_index_at([index]) for card in owners) for index in track.card.indices
    )


def is_crowded_out(track: Track, staying: list[Track], signs: Signs) -> bool:
    """Later cards lie against its indices, which may therefore be read one time and not the next.

    Or it has lost its name, and they leave too little of it open to show that it has gone.
    For a card that was seen whole, and so cannot have been a scrap, it is enough that they lie on it.
    """
    if track.lost_name and not track.named:
        return signs.open < LEAST_OPEN < signs.under_cards
    later = [other.card for other in staying if other.first_read > track.first_read]
    crowded = [any(card.depth_of(index) > CLEAR_OF for card in later) for index in track.card.indices]
    is_under = any(overlap(track.corners, card.corners) > UNDER_CARDS for card in later)
    return (any(crowded) and all(crowded)) or (track.was_seen_whole and is_under)


def has_lost_its_indices(
    track: Track, change: Change, later: list[Track], strangers: list[Detection], things: Things
) -> bool:
    """Each glyph that later cards leave open has changed, and not for a chip that has landed on it."""
    thumbnail = things.compared.thumbnail
    # A card that has lain still since the portrait explains no change, however close it is.
    depths = {one.card: 0.0 if one.still_since <= track.portrayed_at else CLEAR_OF for one in later}
    depths |= dict.fromkeys(strangers, CLEAR_OF)
    clear = [one for one in track.card.indices if all(c.depth_of(one) < most for c, most in depths.items())]
    glyphs = [thumbnail.square(index.centre, index.height / 2) for index in clear]
    if not (glyphs and all(change.is_of_ink_in(glyph, thumbnail) for glyph in glyphs)):
        return False
    chips, cards = _chips_on(clear, things), thumbnail.mask(card.corners for card in depths)
    return not (area(chips) and change.is_explained_by(chips | cards, thumbnail))


def _chips_on(indices: list[Index], things: Things) -> Mask:
    """As far as a chip could reach from each index round which too much is neither paper nor table."""
    thumbnail, coloured = things.compared.thumbnail, things.compared.foreign & ~things.compared.paper
    places = (thumbnail.square(index.centre, index.height) for index in indices)
    return things.near(union((one for one in places if share(coloured, one) > ONLY_PRINT), thumbnail.mask()))


def is_anchored(track: Track, near: Mask, anchors: list[Track], now: float) -> bool:
    """One of these cards lay `near` it when it was last seen. A hidden one vouches only for its own pile."""
    seen = track.last_seen(now)
    mates = [t for t in anchors if track.buried or (t.id and t.first_read < seen)]
    return not track.card.face_down and any(
        area(mate.footprint & (near if mate.hidden_since is None else track.footprint)) for mate in mates
    )


def has_turned_up(track: Track, staying: list[Track], strangers: list[Detection], now: float) -> bool:
    """As if it was slid.

    If a later card on it has stayed put, its face on top of that is a second card. So is the other suit
    of its colour, unless that is at its own index, or a like card of its pile may be the one that moved.
    """
    seen = track.last_seen(now)
    new = [*strangers, *(other.card for other in staying if not other.id or other.first_read >= seen)]
    later = [other.card for other in staying if other.still_since < seen and _is_surely_later(other, track)]
    upon = [card for card in later if overlap(track.corners, card.corners)]
    like = [card for card in new if card.is_like(track.card)]
    pile = [one.card for one in staying if one.card not in new and overlap(track.corners, one.corners)]
    if upon and not any(map(track.card.is_like, pile)):
        like = [card for card in like if track.has_face_of(card) or card.shares_index(track.card)]
    return any(not any(map(card.lies_over, upon)) for card in like)


def _is_surely_later(other: Track, track: Track) -> bool:
    """Of cards that were first seen together, either may be the upper while all indices show."""
    return other.id > track.id and (other.first_read > track.first_read or len(track.card.indices) < 2)
