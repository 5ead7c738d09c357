"""The bodies of the two endless responses. Both always send the newest value and queue nothing."""

import json
import time
from collections.abc import Callable, Iterator

from service.latest import Latest
from service.table.state import State
from service.web.shared_jpeg import SharedJpeg
from service.web.viewer_rate import ViewerRate

VIDEO_TYPE = "multipart/x-mixed-replace; boundary=frame"
BYTES_TYPE = "application/octet-stream"  # for the page, since WebKit cancels a `fetch` of the other
# Chromium paints a part only when the next part's headers arrive, so these follow each JPEG at once.
_PART_HEAD = b"--frame\r\nContent-Type: image/jpeg\r\n\r\n"
# A client that has left is noticed only by writing to it.
_HEARTBEAT_SECONDS = 1.0
_POLL_SECONDS = 0.25


def events(states: Latest[State], allowed: Callable[[], bool]) -> Iterator[bytes]:
    """A state is never repeated, so that a page can take silence to mean that the daemon is stuck."""
    sent_serial, sent_at = -1, time.monotonic()
    while True:
        serial, state = states.wait(sent_serial, _POLL_SECONDS)
        if not allowed():
            return
        if serial != sent_serial:
            yield b"data: " + json.dumps(state, separators=(",", ":")).encode() + b"\n\n"
        elif time.monotonic() - sent_at >= _HEARTBEAT_SECONDS:
            yield b":\n\n"
        else:
            continue
        sent_serial, sent_at = serial, time.monotonic()


def video(shared_jpeg: SharedJpeg, overlay: bool, allowed: Callable[[], bool]) -> Iterator[bytes]:
    rate, head = ViewerRate(), _PART_HEAD
    sent, sent_at = b"", 0.0
    while allowed():
        began = time.monotonic()
        jpeg = shared_jpeg.frame(overlay, rate.slow)
        now = time.monotonic()
        if rate.is_due(now) and (jpeg is not sent or now - sent_at >= _HEARTBEAT_SECONDS):
            yield head + jpeg + b"\r\n" + _PART_HEAD
            head, sent, sent_at = b"", jpeg, time.monotonic()
            rate.note(len(jpeg), now, sent_at)
        time.sleep(max(0.0, began + shared_jpeg.interval() - time.monotonic()))
