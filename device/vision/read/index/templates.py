"""The built-in templates, and matching against them. templates/index/ makes them."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from device.cards import RANKS, SUITS
from device.resources import TEMPLATES
from device.vision.read.patches import Array, unit_rows

FILE = TEMPLATES / "index" / "templates.npz"

# German and French indices have templates of their own, lest a B be taken for an 8 or a 1 for a J.
FOREIGN = {"B": "J", "D": "Q", "V": "J", "R": "K", "1": "A"}
NOTHING = ""
GLYPH_NAMES = (*RANKS, *FOREIGN, NOTHING)
PIP_NAMES = (*SUITS, NOTHING)
SHARPNESS = 2.5  # how fast a template's say falls off with its distance from the shape


@dataclass(frozen=True)
class Templates:
    mean: Array
    axes: Array  # plays down the ways in which prints of one sign differ
    shapes: Array  # a unit row for each template
    votes: Array  # what each template says for and against each name

    def project(self, features: Array) -> Array:
        return unit_rows((features - self.mean) @ self.axes)

    def likeness(self, features: Array) -> Array:
        nearness = self.project(features) @ self.shapes.T
        nearness -= 1  # in place, since each shape has over a thousand
        nearness *= SHARPNESS
        return np.exp(nearness, out=nearness)

    def scores(self, features: Array) -> Array:
        """For each shape and name, about 1 if it is that and about 0 if it is not."""
        return self.likeness(features) @ self.votes


@cache
def built_in(kind: str) -> Templates:
    """The "glyph" or the "pip" templates."""
    with np.load(FILE) as stored:
        parts = ("mean", "axes", "shapes", "votes")
        return Templates(*(stored[f"{kind}_{part}"].astype(np.float32) for part in parts))
