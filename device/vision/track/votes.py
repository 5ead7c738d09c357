"""What the readings of one card agree on."""

from device.cards import Face
from device.vision.track.detections import Detection

# A sure reading is two votes, and any other look one. No lead is greater, so a name can be overturned.
NAMED = 3
POORER = 0.02  # in confidence


class Votes:
    def __init__(self) -> None:
        self._best: Detection | None = None  # the clearest reading of the leading rank
        self._lead = 0
        self.suits: set[str] = set()  # all that it has been read as; a half-covered pip may give another

    @property
    def leader(self) -> str | None:
        return self._best.rank if self._best else None

    @property
    def sure(self) -> bool:
        return self._best is not None and self._best.sure

    @property
    def face(self) -> Face:
        return (self._best.rank, self._best.suit) if self._best and self._lead >= NAMED else (None, None)

    def add(self, reading: Detection) -> None:
        """A poorer look never overrules a better one."""
        best, votes = self._best, 2 if reading.sure else 1
        if reading.rank is None:
            return
        self.suits |= {reading.suit} if reading.suit else set()
        if best and best.rank == reading.rank:
            self._lead = min(NAMED, self._lead + votes)
            self._best = reading if reading.quality >= best.quality and reading.suit else best
        elif best is None or reading.confidence > best.confidence - POORER or self._lead < NAMED:
            self._lead -= votes
            if self._lead < 0:
                self._best, self._lead = reading, -self._lead

    def confirm(self) -> None:
        """In a later frame, its index alone named the leader again."""
        self._lead = min(NAMED, self._lead + 1)
