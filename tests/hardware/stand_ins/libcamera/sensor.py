"""The camera modules, and a table under a lamp for them to look at."""

from pathlib import Path

import cv2
import numpy as np

# Each mode: size, bit depth, and the part of the sensor that it sees. The last is the whole sensor.
MODES = {
    "ov5647": [
        ((640, 480), 10, (2560, 1920)),
        ((1296, 972), 10, (2592, 1944)),
        ((1920, 1080), 10, (1928, 1080)),
        ((2592, 1944), 10, (2592, 1944)),
    ],
    "imx219": [
        ((640, 480), 10, (1280, 960)),
        ((1640, 1232), 10, (3280, 2464)),
        ((1920, 1080), 10, (1920, 1080)),
        ((3280, 2464), 10, (3280, 2464)),
    ],
    "imx708": [
        ((1536, 864), 10, (3072, 1728)),
        ((2304, 1296), 10, (4608, 2592)),
        ((4608, 2592), 10, (4608, 2592)),
    ],
    "imx477": [
        ((1332, 990), 10, (2664, 1980)),
        ((2028, 1080), 12, (4056, 2160)),
        ((2028, 1520), 12, (4056, 3040)),
        ((4056, 3040), 12, (4056, 3040)),
    ],
    "imx296": [((1456, 1088), 10, (1456, 1088))],
    "croppy": [((1280, 800), 10, (1280, 800)), ((2560, 1600), 10, (2560, 1600))],
    "other": [((1280, 800), 10, (2560, 1600)), ((2560, 1600), 10, (2560, 1600))],
}
BLUR_PER_DIOPTRE = 1 / 400  # of the width; five times a Module 3's, so that small pictures show it
PADDING = 0xEE
RIM = (200, 40, 40)  # blue, round the very edge of the view: any crop loses it
PATCH = (40, 40, 200)  # red, in the middle
FELT = (60, 110, 50)


def table():
    picture = np.full((200, 200, 3), RIM, np.uint8)
    picture[4:-4, 4:-4] = FELT
    picture[80:120, 80:120] = PATCH
    return picture


def shaped(seen, size):
    """The most of what a mode sees that has the output's shape."""
    scale = min(seen[0] / size[0], seen[1] / size[1])
    return round(size[0] * scale), round(size[1] * scale)


def view(picture, whole, crop, size):
    """What is left of the picture after a centred crop of the sensor."""
    height, width = picture.shape[:2]
    left, top = round(width * (1 - crop[0] / whole[0]) / 2), round(height * (1 - crop[1] / whole[1]) / 2)
    return cv2.resize(picture[top : height - top, left : width - left], size, interpolation=cv2.INTER_NEAREST)


def exposed(picture, brightness, dioptres_off):
    """A brightness of 1 and a lens that is not off leave the picture as it is."""
    if dioptres_off > 0.05:
        picture = cv2.GaussianBlur(picture, (0, 0), dioptres_off * picture.shape[1] * BLUR_PER_DIOPTRE)
    return picture if brightness == 1 else cv2.convertScaleAbs(picture, alpha=brightness ** (1 / 2.2))


def encoded(bgr, stream):
    """The bytes of a buffer, with padded rows. Format names read backwards, as libcamera's do."""
    height, width = bgr.shape[:2]
    if stream.pixel_format == "YUV420":
        rows = np.full((height * 3 // 2, stream.stride), PADDING, np.uint8)
        luma = cv2.cvtColor(bgr, cv2.COLOR_BGR2GRAY)
        rows[:height, :width] = luma if stream.color_space.range == "full" else 16 + luma * (219 / 255)
    else:
        rows = np.full((height, stream.stride), PADDING, np.uint8)
        ordered = {"RGB888": bgr, "BGR888": bgr[:, :, ::-1]}[stream.pixel_format]
        rows[:, : 3 * width] = ordered.reshape(height, -1)
    return rows.ravel()


def load(path, buffers):
    """Straight into the buffers, so that a benchmark of memory counts no picture of the stand-in's own."""
    (main, buffer), (lores, small_buffer) = buffers.items()
    pixels = np.ndarray(
        (main.size.height, main.size.width, 3), np.uint8, buffer.memory, 0, (main.stride, 3, 1)
    )
    with Path(path).open("rb") as file:
        for row in pixels:
            file.readinto(row)
    small_buffer.memory[:] = encoded(cv2.resize(pixels, (lores.size.width, lores.size.height)), lores)
