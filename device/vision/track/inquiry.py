"""One place under examination, over as many frames as that takes."""

from dataclasses import dataclass, field

from device.vision.reading import CardScale
from device.vision.track.shapes import Box
from device.vision.track.sightings import Poll
from device.vision.track.surface import Patch


@dataclass(eq=False)
class Inquiry:
    core: Box  # the piles that touch it are judged
    since: float  # when it was first disturbed
    due: float
    must_read: bool = False  # even if it looks as it did
    tries: int = 0  # earlier inquiries that left something to come back for
    any_size: bool = False  # have the reader search for the cards' size, in case that is what went wrong
    at_rest: bool = False  # nothing in the place has moved for a good while
    waited_for_hand: bool = False
    poll: Poll = field(default_factory=Poll)
    patch: Patch | None = None  # the picture that was last read
    scale: CardScale | None = None  # as the first reading found it

    def absorb(self, other: "Inquiry") -> None:
        self.core, self.since = self.core.joined(other.core), min(self.since, other.since)
        self.must_read |= other.must_read
