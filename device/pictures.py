"""Picture files as phones and cameras save them, decoded upright and within a small device's memory."""

import io
import math
import stat
import warnings
from pathlib import Path
from typing import BinaryIO

import cv2
import numpy as np
import PIL.Image

from device.camera.base import Image
from device.errors import BadInput

MEGA = 1_000_000
MAX_BYTES = 150 * MEGA
# An ordinary JPEG can be decoded at a fraction of its size. The others must fit in memory whole.
MAX_JPEG_PIXELS = 120 * MEGA
MAX_PROGRESSIVE_PIXELS = 52 * MEGA
MAX_OTHER_PIXELS = 26 * MEGA
WORKING_PIXELS = 5_100_000  # anything larger is reduced to this

_FORMATS = ("JPEG", "PNG", "WEBP", "TIFF", "BMP", "GIF", "PPM")
_SIGNATURES = (b"\xff\xd8", b"\x89PNG", b"II*\0", b"MM\0*", b"GIF8")
_HEIF_BRANDS = (b"heic", b"heix", b"heim", b"heis", b"hevc", b"mif1", b"msf1", b"avif")
_BEHIND_TRANSPARENCY = (70, 70, 70)  # dark enough for a cut-out card to keep its edge
_ORIENTATION_TAG = 0x0112
_UPRIGHT = {
    2: PIL.Image.Transpose.FLIP_LEFT_RIGHT,
    3: PIL.Image.Transpose.ROTATE_180,
    4: PIL.Image.Transpose.FLIP_TOP_BOTTOM,
    5: PIL.Image.Transpose.TRANSPOSE,
    6: PIL.Image.Transpose.ROTATE_270,
    7: PIL.Image.Transpose.TRANSVERSE,
    8: PIL.Image.Transpose.ROTATE_90,
}

# Pillow warns of large pictures, which the limits here cover, and of odd metadata, which does no harm.
warnings.filterwarnings("ignore", module=r"PIL\.")


def load_picture(path: str | Path) -> Image:
    """The file as upright 8-bit BGR of at most WORKING_PIXELS. Raises BadInput naming the file."""
    try:
        status = Path(path).stat()
        if not stat.S_ISREG(status.st_mode):
            kind = "a folder" if stat.S_ISDIR(status.st_mode) else "a device or pipe"
            raise BadInput(f"{path} is {kind}, not a picture")
        with Path(path).open("rb") as file:
            return _decode(file, status.st_size, str(path))
    except FileNotFoundError:
        raise BadInput(f"{path} does not exist") from None
    except OSError as error:
        raise BadInput(f"cannot read {path}: {error.strerror}") from None


def decode_picture(data: bytes, name: str) -> Image:
    """As `load_picture`, for an upload. `name` is only used in errors."""
    return _decode(io.BytesIO(data), len(data), name)


def _decode(file: BinaryIO, length: int, name: str) -> Image:
    head = file.read(16)
    file.seek(0)
    _refuse_unusable(head, length, name)
    try:
        with PIL.Image.open(file, formats=_FORMATS) as picture:
            _refuse_too_large(picture, name)
            return _as_bgr(picture)
    except BadInput:
        raise
    except PIL.Image.DecompressionBombError:
        raise BadInput(f"{name} is past the limit of {MAX_JPEG_PIXELS // MEGA} megapixels") from None
    except MemoryError:
        raise BadInput(f"{name} is too large for this device's memory; save it smaller") from None
    except Exception as error:  # Pillow's decoders report damage with many kinds of error
        known = head.startswith(_SIGNATURES) or head[8:12] == b"WEBP"
        if isinstance(error, PIL.UnidentifiedImageError) and not known:
            raise BadInput(f"{name} is not a picture (JPEG, PNG, WebP, TIFF, BMP, GIF or PPM)") from None
        raise BadInput(f"{name} is truncated or damaged; copy it again") from None


def _refuse_unusable(head: bytes, length: int, name: str) -> None:
    if not head:
        raise BadInput(f"{name} is empty")
    if head[4:8] == b"ftyp" and head[8:12] in _HEIF_BRANDS:
        raise BadInput(
            f"{name} is a HEIC or AVIF picture; convert it with `heif-convert IN OUT.jpg` (apt package "
            "libheif-examples), or on an iPhone choose Settings > Camera > Formats > Most Compatible"
        )
    if head[4:8] == b"ftyp":
        raise BadInput(f"{name} is a video, not a picture; use `upcard replay`")
    if length > MAX_BYTES:
        raise BadInput(f"{name} is past the limit of {MAX_BYTES // MEGA} MB for a picture")


def _refuse_too_large(picture: PIL.Image.Image, name: str) -> None:
    kind, limit = picture.format, MAX_OTHER_PIXELS
    if picture.info.get("progressive"):
        kind, limit = "progressive JPEG", MAX_PROGRESSIVE_PIXELS
    elif picture.format in ("JPEG", "MPO"):  # MPO: a JPEG with a depth map or preview appended
        kind, limit = "JPEG", MAX_JPEG_PIXELS
    if picture.width * picture.height > limit:
        raise BadInput(
            f"{name} is {picture.width}x{picture.height}, past the limit of {limit // MEGA} megapixels "
            f"for a {kind}; save it smaller"
        )


def _as_bgr(picture: PIL.Image.Image) -> Image:
    shrink = min(1.0, math.sqrt(WORKING_PIXELS / (picture.width * picture.height)))
    size = max(1, int(picture.width * shrink)), max(1, int(picture.height * shrink))
    picture.draft(None, size)
    picture.load()
    turn = _turn_upright(picture)
    picture = _eight_bit(picture)
    if picture.size != size:
        picture = picture.resize(size, PIL.Image.Resampling.HAMMING)
    if picture.mode == "RGBA":
        flat = PIL.Image.new("RGB", size, _BEHIND_TRANSPARENCY)
        flat.paste(picture, mask=picture)
        picture = flat
    if turn is not None:
        picture = picture.transpose(turn)
    return cv2.cvtColor(np.asarray(picture), cv2.COLOR_GRAY2BGR if picture.mode == "L" else cv2.COLOR_RGB2BGR)


def _turn_upright(picture: PIL.Image.Image) -> PIL.Image.Transpose | None:
    if picture.format == "TIFF":  # Pillow has turned it already
        return None
    try:
        return _UPRIGHT.get(picture.getexif().get(_ORIENTATION_TAG, 1))
    except Exception:  # broken metadata is no reason to lose good pixels
        return None


def _eight_bit(picture: PIL.Image.Image) -> PIL.Image.Image:
    """In mode L, RGB or RGBA."""
    if picture.mode.startswith(("I", "F")):
        # Pillow would clip deep grey to white. Scale by the bits in use: sensors often fill 10 or 12 of 16.
        levels = np.asarray(picture)
        top = 2 ** max(1, math.ceil(float(levels.max()))).bit_length() - 1
        native = levels.astype(levels.dtype.newbyteorder("="), copy=False)
        return PIL.Image.fromarray(cv2.convertScaleAbs(native, alpha=255 / top))
    if picture.mode in ("L", "RGB", "RGBA"):
        return picture
    return picture.convert(
        "RGBA" if picture.mode in ("LA", "PA") or "transparency" in picture.info else "RGB"
    )
