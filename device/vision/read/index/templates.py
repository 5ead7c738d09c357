"""The built-in templates, and matching against them. templates/index/ makes them."""

import struct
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

# The header of a file in a zip archive.
_MEMBER, _LENGTHS = b"PK\x03\x04", struct.Struct("<22xHH")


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


def built_in(kind: str) -> Templates:
    """The "glyph" or the "pip" templates."""
    return _stored()[kind]


@cache
def _stored() -> dict[str, Templates]:
    """Walks the uncompressed archive itself, since np.load spends most of its time importing zipfile."""
    arrays = {}
    with FILE.open("rb") as file:
        while file.read(len(_MEMBER)) == _MEMBER:
            name_length, extra_length = _LENGTHS.unpack(file.read(_LENGTHS.size))
            name = file.read(name_length + extra_length)[:name_length].decode()
            arrays[name] = np.lib.format.read_array(file).astype(np.float32)
    parts = ("mean", "axes", "shapes", "votes")
    return {kind: Templates(*(arrays[f"{kind}_{part}.npy"] for part in parts)) for kind in ("glyph", "pip")}
