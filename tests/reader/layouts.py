"""One hand on a table, described in a line: what is dealt, how it lies, and what spoils the picture."""

from collections import Counter
from dataclasses import dataclass, replace

import cv2
import numpy as np

from service.demo.art.cards import Deck
from service.demo.optics import Look
from service.demo.scene import hand, render
from service.demo.things import Arm, Chip
from tests.reader import faces
from tests.reader.scenes import scale_of

SIZE = (520, 460)
LEGIBLE = ("", "casino", "low_vision", "home_made", "giant_and_small", "crowded")  # faces


def smeared(picture, right, down):
    moves = [np.float32([(1, 0, right * part), (0, 1, down * part)]) for part in np.linspace(-0.5, 0.5, 11)]
    copies = [cv2.warpAffine(picture, move, SIZE, borderMode=cv2.BORDER_REPLICATE) for move in moves]
    return np.uint8(np.mean(copies, axis=0))


@dataclass(frozen=True)
class Layout:
    """A name such as "KS:without_indices" is printed with that face of `faces`."""

    cards: str
    step: tuple[float, float] = (0.4, 0)  # in card widths
    start: tuple[int, int] = (140, 230)
    angle: int = 0
    fan: int = 0  # degrees from card to card
    width: int = 120
    style: str = "standard"
    typeface: str = "slab"
    surface: str = "felt"
    tilt: int = 0
    blur: float = 0
    smear: tuple[int, int] | None = None  # how far the picture moves while the shutter is open
    noise: int = 0
    brightness: float = 1
    glare: tuple[int, int, int] | None = None
    shade: tuple[int, float] | None = None  # from this column rightwards, this much light is left
    lamp: tuple[int, tuple[float, float, float]] | None = None  # likewise, for blue, green and red
    sheet: tuple[int, int, int, int] | None = None  # of paper: left, top, right and bottom
    chip: tuple[int, int] | None = None
    token: tuple | None = None  # its place, and perhaps its colour
    arm: tuple[int, int] | None = None
    size_known: bool = False

    def picture(self):
        names, deck = [name.partition(":") for name in self.cards.split()], Deck(self.style, self.typeface)
        plain = " ".join(name for name, _, _ in names)
        things = []
        for place, card in enumerate(hand(plain, self.start, self.step, angle=self.angle, width=self.width)):
            card, face = replace(card, angle=self.angle + self.fan * place, deck=deck), names[place][2]
            things += faces.printed([card], getattr(faces, face)) if face else [card]
        if self.sheet:
            things.insert(0, faces.sheet(*self.sheet))
        things += [Chip(10, self.chip)] if self.chip else []
        things += [faces.Token(*self.token)] if self.token else []
        things += [Arm(self.arm)] if self.arm else []
        look = Look(self.brightness, glare=self.glare, tilt=self.tilt, blur=self.blur, noise=self.noise)
        picture = render(things, SIZE, self.surface, look)
        if self.smear:
            picture = smeared(picture, *self.smear)
        if self.shade:
            column, light = self.shade
            picture = cv2.hconcat(
                [picture[:, :column], cv2.convertScaleAbs(picture[:, column:], alpha=light)]
            )
        if self.lamp:
            column, light = self.lamp
            picture[:, column:] = picture[:, column:] * light
        return picture

    @property
    def scale(self):
        return scale_of(Deck(self.style), self.width) if self.size_known else None

    def faults(self, reading):
        """What is wrong with a reading of it, by kind."""
        names = [name.partition(":") for name in self.cards.split() if not name.startswith("back")]
        dealt = Counter(card[:-1] for card, _, _ in names)
        legible = Counter(card[:-1] for card, _, face in names if face in LEGIBLE)
        named = Counter(card.rank for card in reading.cards if card.rank)
        faults = {
            "named wrongly": (named - dealt).total(),
            "not named": (legible - named).total(),
            "not listed": len(names) - len(reading.cards),
            "listed too many": len(reading.cards) - len(names),
            "backs miscounted": abs(len(reading.backs) - self.cards.count("back")),
        }
        return {kind for kind, count in faults.items() if count > 0}
