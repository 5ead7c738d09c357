import io
import os
import struct
import subprocess
import sys
import zlib

import cv2
import numpy as np
import PIL.Image
import pytest
from hypothesis import given
from hypothesis import strategies as st

from device.errors import BadInput
from device.pictures import MAX_BYTES, WORKING_PIXELS, decode_picture, load_picture
from service.demo.scene import hand, render

pytestmark = pytest.mark.filterwarnings("ignore:::PIL")  # as in the product; pytest resets the filters

CLEAN = render(hand("KH 7S", (120, 130), width=110), (320, 240))
GREY = cv2.cvtColor(CLEAN, cv2.COLOR_BGR2GRAY)
RGB = PIL.Image.fromarray(CLEAN[..., ::-1])


def saved(picture, kind, **options):
    file = io.BytesIO()
    picture.save(file, kind, **options)
    return file.getvalue()


def encoded(ending, array):
    return cv2.imencode(ending, array)[1].tobytes()


def difference(first, second):
    assert first.shape == second.shape and first.dtype == np.uint8
    return cv2.absdiff(first, second).mean()


@pytest.mark.parametrize(
    "make",
    [
        lambda: saved(RGB, "JPEG", quality=92),
        lambda: saved(RGB, "JPEG", quality=92, progressive=True),
        lambda: saved(RGB.convert("CMYK"), "JPEG", quality=92),
        lambda: saved(RGB, "JPEG", quality=92) + b"a motion photo's video follows",
        lambda: saved(RGB, "JPEG", quality=92, exif=b"Exif\0\0MM\0*\xff\xff\xff\xffbroken"),
        lambda: saved(RGB.convert("RGBA"), "PNG"),
        lambda: saved(RGB.quantize(), "PNG"),
        lambda: encoded(".png", CLEAN.astype(np.uint16) * 257),
        lambda: saved(RGB, "WEBP", quality=95),
        lambda: saved(RGB, "TIFF"),
        lambda: saved(RGB, "BMP"),
    ],
)
def test_every_colour_format_gives_the_same_picture(make):
    assert difference(decode_picture(make(), "x"), CLEAN) < 3


@pytest.mark.parametrize("levels", [GREY, GREY.astype(np.uint16) * 257, GREY.astype(np.uint16) * 16])
def test_grey_of_any_depth_keeps_its_tones(levels):
    assert difference(decode_picture(encoded(".png", levels), "x"), cv2.merge([GREY] * 3)) < 1.5


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
@pytest.mark.parametrize(
    "orientation, stored",
    [
        (2, CLEAN[:, ::-1]),
        (3, CLEAN[::-1, ::-1]),
        (4, CLEAN[::-1]),
        (5, CLEAN.swapaxes(0, 1)),
        (6, np.rot90(CLEAN)),
        (7, CLEAN[::-1, ::-1].swapaxes(0, 1)),
        (8, np.rot90(CLEAN, -1)),
    ],
)
def test_exif_orientation_is_undone(kind, orientation, stored):
    exif = PIL.Image.Exif()
    exif[0x0112] = orientation
    data = saved(PIL.Image.fromarray(stored[..., ::-1].copy()), kind, exif=exif.tobytes(), quality=95)
    assert difference(decode_picture(data, "x"), CLEAN) < 3


def test_what_is_transparent_is_not_shown():
    picture = decode_picture(encoded(".png", np.dstack([CLEAN, np.zeros_like(GREY)])), "x")
    assert picture.min() == picture.max()


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak memory from /proc")
def test_a_48_megapixel_jpeg_is_never_whole_in_memory(tmp_path):
    path = tmp_path / "big.jpg"
    RGB.resize((8000, 6000), PIL.Image.Resampling.NEAREST).save(path)
    script = """
import re, sys
from device.pictures import load_picture
peak = lambda: int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
before = peak()
print(*load_picture(sys.argv[1]).shape[:2], peak() - before)
"""
    output = subprocess.check_output([sys.executable, "-c", script, path], text=True)
    height, width, kilobytes = map(int, output.split())
    assert 0.99 * WORKING_PIXELS < height * width <= WORKING_PIXELS
    assert kilobytes * 1024 < 8000 * 6000 * 3


def png_claiming(width, height):
    data = bytearray(saved(RGB, "PNG"))
    data[16:24] = struct.pack(">II", width, height)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    return bytes(data)


def jpeg_claiming(width, height, progressive=False):
    data = bytearray(saved(RGB, "JPEG", progressive=progressive))
    at = data.index(b"\xff\xc2" if progressive else b"\xff\xc0") + 5
    data[at : at + 4] = struct.pack(">HH", height, width)
    return bytes(data)


@pytest.mark.parametrize(
    "make, cause",
    [
        (lambda: b"", "is empty"),
        (lambda: b"name,rank\n", "is not a picture"),
        (lambda: saved(RGB, "JPEG")[:5000], "truncated"),
        (lambda: saved(RGB, "JPEG")[:30], "truncated"),
        (lambda: saved(RGB, "PNG")[:9000], "truncated"),
        (lambda: saved(RGB, "WEBP")[:900], "truncated"),
        (lambda: b"\0\0\0\x18ftypheic" + bytes(50), "convert it with"),
        (lambda: b"\0\0\0\x18ftypisom" + bytes(50), "upcard replay"),
        (lambda: png_claiming(6000, 5000), "6000x5000, past the limit of 26 megapixels"),
        (lambda: png_claiming(100_000, 100_000), "past the limit"),
        (lambda: jpeg_claiming(13_000, 10_000), "past the limit of 120 megapixels"),
        (lambda: jpeg_claiming(9000, 7000, progressive=True), "past the limit of 52 megapixels"),
    ],
)
def test_a_bad_file_is_named_with_its_cause(make, cause):
    with pytest.raises(BadInput, match=f"^photo.jpg .*{cause}"):
        decode_picture(make(), "photo.jpg")


def test_paths_that_are_no_picture_file(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with (tmp_path / "huge").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    for name, cause in [("gone", "does not exist"), (".", "a folder"), ("pipe", "pipe"), ("huge", "150 MB")]:
        with pytest.raises(BadInput, match=cause):
            load_picture(tmp_path / name)


@given(
    st.sampled_from(["JPEG", "PNG", "WEBP", "GIF", "BMP"]),
    st.integers(0, 400),
    st.binary(min_size=1, max_size=6),
)
def test_damage_gives_a_picture_or_a_clear_error(kind, at, junk):
    data = bytearray(saved(RGB.resize((64, 48)), kind))
    data[at : at + len(junk)] = junk
    try:
        picture = decode_picture(bytes(data), "x")
    except BadInput as error:
        assert str(error).startswith("x is ")
    else:
        assert picture.dtype == np.uint8 and picture.shape[2] == 3
