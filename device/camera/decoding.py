"""PyAV's decoding, made to behave alike in its versions and on odd files."""

from collections.abc import Callable, Generator
from typing import Any

import av
from av.video.stream import VideoStream

_MOST_FAILURES = 10_000  # to find the next packet; a broken file can fail for ever
# FFmpeg's numbers for colour matrices.
_UNSPECIFIED = 2
_CONVERTIBLE = (0, 1, _UNSPECIFIED, 4, 5, 6, 7, 9)

if av.logging.get_level() is not None:  # an old PyAV logs; a new one is quickest with no level
    av.logging.set_level(av.logging.PANIC)


def decoded(file: Any, stream: VideoStream) -> Generator[av.VideoFrame | None, None, None]:
    """None for each frame that is lost."""
    stream.codec_context.thread_count = 1  # more cost more CPU than they save, and delay each frame
    if is_hevc := stream.codec_context.name == "hevc":  # it drops what follows a damaged frame without a word
        stream.codec_context.options = {"flags": "+output_corrupt"}
    for packet in _packets(file, stream):
        try:
            yield from [None] if packet is None else (_usable(one, is_hevc) for one in packet.decode())
        except av.FFmpegError:
            yield None


def _packets(file: Any, stream: VideoStream) -> Generator[Any, None, None]:
    """None for each stretch of the file that cannot be read. The last packet empties the decoder."""
    is_failing = False
    for _ in range(_MOST_FAILURES):
        try:
            for packet in file.demux(stream):
                is_failing = False
                if packet.size or packet.dts is None:
                    yield packet
            return
        except av.FFmpegError:
            if not is_failing:
                yield None
            is_failing = True


def _usable(picture: av.VideoFrame, is_hevc: bool) -> av.VideoFrame | None:
    if is_hevc and picture.is_corrupt:  # other decoders patch such a frame up
        return None
    if getattr(picture, "colorspace", _UNSPECIFIED) not in _CONVERTIBLE:
        picture.colorspace = _UNSPECIFIED
    # Rows that are stored from the bottom up cannot be lent to numpy.
    return picture.reformat(format="rgb24") if picture.planes[0].line_size < 0 else picture


def if_known(call: Callable[..., Any], *arguments: object, **option: object) -> Any:
    """With an option that only some of PyAV's versions have, and need."""
    try:
        return call(*arguments, **option)
    except TypeError:
        return call(*arguments)
