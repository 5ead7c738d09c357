"""Notices a lens that has lost its focus, as a webcam's does whenever it likes."""

from device.camera.base import Image
from device.vision.track.portrait import Portrait
from device.vision.track.tracks import Track

PATIENCE = 3.0  # seconds after which a blurred picture is taken as it is


class BlurWatch:
    """A blurred look would lose cards and invent others, so the tracker waits while the focus is lost."""

    def __init__(self) -> None:
        self._since: float | None = None

    @property
    def persists(self) -> bool:
        return self._since is not None

    def check(self, image: Image, tracks: list[Track], now: float) -> None:
        if not _is_blurred(image, tracks):
            self._since = None
        elif self._since is None:
            self._since = now
        elif now - self._since > PATIENCE:
            self._since = None
            for track in tracks:
                if (portrait := Portrait(image, track.corners)).is_blur_of(track.portrait):
                    track.portrait, track.needs_review = portrait, False  # a poorer look would lose it


def _is_blurred(image: Image, tracks: list[Track]) -> bool:
    """By a known card, or by a second one if the first has just been covered or taken away."""
    named = [track for track in tracks if track.named and track.hidden_since is None]
    for track in sorted(named, key=lambda track: track.touched_at is not None)[:2]:
        portrait = Portrait(image, track.corners)
        if portrait.is_as_sharp_as(track.portrait):
            return False
        if portrait.is_blur_of(track.portrait):
            return True
    return False
