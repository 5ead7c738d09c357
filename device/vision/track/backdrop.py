"""What the bare table looks like, and what stands out from it now.

Pictures here are tones. Light changes smoothly from place to place; a thing has an outline.
"""

from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from device.camera.base import Image
from device.geometry import Transform
from device.vision.track.masks import (
    Mask,
    Thumbnail,
    above,
    area,
    closed,
    contrast,
    grown,
    joined_to,
    opened,
    parts,
)
from device.vision.track.shadows import Shadows
from device.vision.track.tones import (
    brightness,
    dimming,
    has_tint,
    medians,
    noise_in,
    shifted,
    tones_of,
    within,
)

OTHER_TINT = 0.075
OTHER_BRIGHTNESS = 0.2
EDGE_SHARE = 0.35  # of the table's own contrast round a pixel, allowed for a trembling mount
SAME_LIGHT = (0.09, 0.17, 0.09)  # how far the light in one place may have changed from that in the rest
LIGHT_CELL = 10  # pixels
NEW_LIGHT = 0.2  # after a greater change all over, the picture must show that it is still the table
LIKENESS = 0.5  # the correlation that shows it
SAME_PRINT = 0.35  # the same for one place, which may have chips on it
PATTERNED, LEAST_PIXELS = 0.12, 20  # the spread of a place's tones, and its size, to be known by its print
FAINTLY_PATTERNED = 0.04  # more than a lamp's light changes over a card
PART_OF_TABLE, ARM_AT_REST = 4.0, 30.0  # seconds; what reaches in from the border is most often an arm
PLAIN = 0.02  # the trembling of a table with no edge there
PAPER_TINT = 0.16
PAPER_SHADE = 0.5  # how much darker paper may be
DIM_PAPER_SHADE = 1.2
SAME_LAMP = 20  # pixels round a card
OFF_WHITE_SHADE, OFF_WHITE_TINT = 0.15, 0.06  # paper may have either, but pale skin has both

_OTHER = np.array((OTHER_TINT, OTHER_BRIGHTNESS, OTHER_TINT))


class _Table(NamedTuple):
    tones: NDArray
    trembling: NDArray
    dimming: NDArray
    guessed: Mask  # until it has been seen bare


class Backdrop:
    def __init__(self, colours: Image, cards: Mask, now: float) -> None:
        """The table under cards that are there from the start is guessed from what lies round them."""
        bare = cv2.inpaint(colours, grown(cards), 2, cv2.INPAINT_TELEA) if area(cards) else colours
        self._last = self._learnt = tones_of(bare)
        self._guessed = grown(cards)
        self._moved = Transform()  # the camera's motion since those three
        self._seen: _Table | None = None
        self._shadows = np.zeros_like(cards)
        self._steady_since = np.full(cards.shape, now)
        self.paper: NDArray | None = None  # the colour of card paper, in the same light
        self.nearest_paper = np.full_like(self._last, np.inf)  # that of the cards last read near each place

    @property
    def table(self) -> _Table:
        """As the camera sees it now. What a move has brought into view is only guessed."""
        if self._seen is None:
            tones, known = self._carried(self._learnt), self._carried(~self._guessed, is_mask=True)
            self._seen = _Table(tones, EDGE_SHARE * contrast(tones), dimming(tones), ~known)
        return self._seen

    def follow(self, motion: Transform) -> None:
        """Moves are added up, since every warp blurs print a little."""
        self._moved, self._seen = motion @ self._moved, None

    def learn_paper(self, compared: "Comparison", faces: Mask) -> bool:
        """From face-up cards in plain view. True if its tint was so wrong that cards were perhaps missed."""
        if not area(faces := faces if self.paper is None else faces & ~compared.shadows.reach):
            return False
        before, self.paper = self.paper, compared.lightest_in(faces)
        for pile in parts(faces):
            x, y, width, height = cv2.boundingRect(pile)
            round_it = (x - SAME_LAMP, y - SAME_LAMP, width + 2 * SAME_LAMP, height + 2 * SAME_LAMP)
            cv2.rectangle(self.nearest_paper, round_it, compared.lightest_in(pile).tolist(), cv2.FILLED)
        return before is not None and bool(np.abs(self.paper - before)[::2].max() > PAPER_TINT)

    def learn_table(self, compared: "Comparison", calm: Mask, spared: Mask, arms: Mask, now: float) -> None:
        """Take in bare table that is `calm`, and things that have stayed put, such as chips.

        Whatever is `spared` only follows the light round it.
        """
        steady = cv2.inRange(
            compared.now - self._carried(self._last) - compared.light, -2 * _OTHER, 2 * _OTHER
        )
        shadows, earlier = compared.shadows.mask, self._shadows
        self._steady_since[grown(steady & ~(shadows & ~earlier), -1) == 0] = now
        steady_for = now - self._steady_since
        passing = grown(arms | shadows, 2)
        fixtures = (above(steady_for, PART_OF_TABLE) & ~passing) | above(steady_for, ARM_AT_REST)
        # A dealer's hand is often in one place at two looks, but it is not calm there.
        is_table: Mask = calm & (compared.guessed | ~grown(compared.foreign | shadows) | fixtures) & ~spared
        self._guessed, self._shadows = compared.guessed & ~is_table, shadows
        self._learnt = cv2.copyTo(compared.now, is_table, self.table.tones + compared.light)
        self._moved, self._seen = Transform(), None
        self._last, self.paper = compared.now, None if self.paper is None else self.paper + compared.overall
        self.nearest_paper = shifted(self.nearest_paper, compared.overall)

    def _carried(self, picture: NDArray, is_mask: bool = False) -> NDArray:
        """A linear warp would blur print more, and a cubic one rings."""
        if self._moved == Transform():
            return picture
        shift, size = np.array(self._moved.rows[:2]), picture.shape[1::-1]
        if is_mask:
            return cv2.warpAffine(picture, shift, size, flags=cv2.INTER_NEAREST)
        return cv2.warpAffine(picture, shift, size, flags=cv2.INTER_LANCZOS4, borderMode=cv2.BORDER_REPLICATE)


class Comparison:
    """One frame beside the backdrop. `colours` is the frame at the size of the thumbnail."""

    def __init__(self, image: Image, thumbnail: Thumbnail, colours: Image, backdrop: Backdrop | None) -> None:
        self.image, self.thumbnail = image, thumbnail
        self.now, self.is_first = tones_of(colours), backdrop is None
        backdrop = backdrop or Backdrop(colours, thumbnail.mask(), 0.0)
        self.table, self._trembling, shade, self.guessed = backdrop.table
        change = self.now - self.table
        self.overall = medians(change)
        self.paper_colour = None if backdrop.paper is None else backdrop.paper + self.overall
        self._nearest_paper = backdrop.nearest_paper
        self.shadows = Shadows(shifted(change, -self.overall), shade, self._trembling, thumbnail.border)
        # A card in a shadow may look just as the lit table did.
        self.light = _smooth_part(change, self.overall, ~self.shadows.reach)
        self._unlit = np.subtract(change, self.light, out=change)

    @cached_property
    def is_table(self) -> bool:
        """False if something may be filling the picture."""
        if np.abs(self.overall).max() < NEW_LIGHT:
            return True
        return _correlation(brightness(self.now).ravel(), brightness(self.table).ravel()) > LIKENESS

    def shows_table_print(self, place: Mask, least_spread: float = PATTERNED) -> bool:
        """Whether the table's own pattern shows there, even if a chip or new light makes it foreign."""
        now, table = self.now[place > 0], self.table[place > 0]
        is_patterned = len(table) > LEAST_PIXELS and table.std(axis=0).max() > least_spread
        return is_patterned and _correlation(now, table) > SAME_PRINT

    def is_surely_bare(self, place: Mask) -> bool:
        """Nothing stands out, and a pattern shows that even blank paper would hide."""
        return not area(self.foreign & place) and self.shows_table_print(place, FAINTLY_PATTERNED)

    @cached_property
    def foreign(self) -> Mask:
        """Whatever does not look like the table."""
        return ~within(self._unlit, _OTHER + noise_in(self._unlit), self._trembling)

    @cached_property
    def paper(self) -> Mask:
        """What is foreign and could be card paper. Until a card has been read, that is anything lighter."""
        if self.paper_colour is None:
            return self.foreign & above(self._unlit[..., 1], 0)
        white = self._paper_within(OFF_WHITE_SHADE) | self._has_papers_tint(OFF_WHITE_TINT)
        return self._whitish & ~opened(self._whitish & ~white)  # a blurred pip is off-white too, but small

    @cached_property
    def dim_paper(self) -> Mask:
        """The same, and what could be paper far from the lamp or under another. So could a sleeve or skin."""
        if self.paper_colour is None:
            return self.paper
        dim = self._paper_within(DIM_PAPER_SHADE) & above(self._unlit[..., 1], PAPER_SHADE)
        return self._whitish | dim

    @cached_property
    def papery_table(self) -> Mask:
        """Where the table is so like card paper that only a card's ink stands out from it."""
        if self.paper_colour is None:
            return np.zeros_like(self.foreign)
        paper = self.paper_colour - self.overall
        if not area(pale := has_tint(self.table, paper, 2 * PAPER_TINT)):
            return pale
        on_cards = cv2.copyTo(self.shadows.loss, ~self.shadows.mask)  # shaded paper may match a darker table
        off = np.abs(brightness(self.table) - float(paper[1])) - on_cards
        alike = has_tint(self.table, paper, 1.3 * OTHER_TINT) & above(1.3 * OTHER_BRIGHTNESS, off)
        alike |= cv2.inRange(self.table - self._nearest_paper, -1.3 * _OTHER, 1.3 * _OTHER)
        # With no edge on the way, the same table goes on into other light, where paper would match it too.
        pale &= above(DIM_PAPER_SHADE, off) & above(PLAIN, brightness(self._trembling))
        return alike | joined_to(alike, pale)

    @property
    def blank_table(self) -> Mask:
        """Where ink alone is worth reading: not on pale print or checks, whose edges tremble."""
        is_unknown = self.paper_colour is None  # then any plain table may be as pale
        return grown(above(PLAIN, brightness(self._trembling)) if is_unknown else self.papery_table, -2)

    def is_solid(self, thing: Mask, cards: Mask) -> bool:
        """Not a shadow, nor something that has left, whose outline is in the backdrop alone."""
        body = closed(thing, 3)  # a sleeve has holes where it matches a cloth's checks
        around = grown(body, 2) & ~body & ~grown(cards)
        rim = body & grown(around, 2)
        has_an_outline = _step(self.now, rim, around) > _step(self.table, rim, around)
        return has_an_outline and not self.shadows.is_only_light(thing)

    def lightest_in(self, place: Mask) -> NDArray:
        """The colour of a card's paper, in the backdrop's light."""
        colours = self.now.reshape(-1, 3)[np.flatnonzero(place > 0)[::3]]
        return colours[np.argsort(colours[:, 1])[-1 - len(colours) // 3 :]].mean(0) - self.overall

    @cached_property
    def _whitish(self) -> Mask:
        return self._paper_within(PAPER_SHADE)

    @cached_property
    def _shade_of_paper(self) -> tuple[Mask, NDArray]:
        """What is foreign and has paper's tint, and how much darker than paper it is, shadows apart."""
        assert self.paper_colour is not None
        tinted = self.foreign & ~self.shadows.mask & self._has_papers_tint(PAPER_TINT)
        return tinted, float(self.paper_colour[1]) - self.now[..., 1] - self.shadows.loss

    def _has_papers_tint(self, allowed: float) -> Mask:
        """That of all the cards, or of those last read near each place: burnt-out ones have lost theirs."""
        assert self.paper_colour is not None
        as_nearby = has_tint(self.now - self._nearest_paper, self.overall, allowed)
        return has_tint(self.now, self.paper_colour, allowed) | as_nearby

    def _paper_within(self, darker: float) -> Mask:
        tinted, shade = self._shade_of_paper
        return tinted & above(darker, shade)


def _smooth_part(change: NDArray, overall: NDArray, lit: Mask) -> NDArray:
    """The change of light at each place, from the pixels round it that have changed about as most have."""
    height, width = change.shape[:2]
    cells = (max(1, width // LIGHT_CELL), max(1, height // LIGHT_CELL))
    agreeing = lit & cv2.inRange(change, overall - SAME_LIGHT, overall + SAME_LIGHT)
    sums, counts = (
        cv2.blur(cv2.resize(picture, cells, interpolation=cv2.INTER_AREA), (3, 3))
        for picture in (cv2.copyTo(change, agreeing), agreeing.astype(np.float32) / 255)
    )
    return cv2.resize(
        (sums + 0.02 * overall.astype(np.float32)) / (counts[..., None] + 0.02), (width, height)
    )


def _correlation(first: NDArray, second: NDArray) -> float:
    first, second = first - first.mean(axis=0), second - second.mean(axis=0)
    return float((first * second).sum() / max(1e-9, np.sqrt((first**2).sum() * (second**2).sum())))


def _step(picture: NDArray, inside: Mask, outside: Mask) -> float:
    return float(np.abs(np.subtract(cv2.mean(picture, inside), cv2.mean(picture, outside))).sum())
