"""How often a named card is wrong, by confidence, on labelled photographs and on spoilt copies of them.

    python tests/benchmarks/reading_photos.py FOLDER [COPY...]

FOLDER holds a folder for each source, with its pictures and a labels.json of the form
{"images": [{"file": "a.jpg", "cards": [{"rank": "A"}, ...]}, ...]}.
Each COPY is the first word of a row, such as Tilted. With none, all are made.
"""

import json
import sys
from bisect import bisect
from collections import Counter
from pathlib import Path

import cv2
import numpy as np

from device.pictures import load_picture
from device.vision.plane.photo import read_photo
from device.vision.reader import Reader

BANDS = (0.9, 0.97, 0.99)
BAND_NAMES = ("0.80 to 0.90", "0.90 to 0.97", "0.97 to 0.99", "0.99 and over")


def exposed(picture, gains, noise=0.0):
    grain = np.random.default_rng(0).standard_normal((*picture.shape[:2], 1), np.float32)
    return np.clip(picture * np.float32(gains) + noise * grain, 0, 255).astype(np.uint8)


def tilted(picture, degrees):
    """The whole picture, lying on a table of its own colour, seen from that far off overhead."""
    height, width = picture.shape[:2]
    corners = np.float32([(0, 0), (width, 0), (width, height), (0, height)])
    x, y = (corners - (width / 2, height / 2)).T
    nearness = 1 / (1 - y * np.sin(np.radians(degrees)) / (1.3 * max(width, height)))
    seen = np.column_stack([x, y * np.cos(np.radians(degrees))]) * nearness[:, None]
    seen = np.float32(seen - seen.min(axis=0))
    view, table = cv2.getPerspectiveTransform(corners, seen), np.median(picture[::9, ::9], axis=(0, 1))
    size = seen.max(axis=0).astype(int).tolist()
    return cv2.warpPerspective(picture, view, size, flags=cv2.INTER_CUBIC, borderValue=table.tolist())


COPIES = {
    "As taken": lambda picture: picture,
    "Tilted by 45 degrees": lambda picture: tilted(picture, 45),
    "Mirrored": lambda picture: cv2.flip(picture, 1),
    "Shrunk to 70%": lambda picture: cv2.resize(picture, None, fx=0.7, fy=0.7, interpolation=cv2.INTER_AREA),
    "Blurred, sigma 2.4 pixels": lambda picture: cv2.GaussianBlur(picture, (0, 0), 2.4),
    "Dim, warm and noisy": lambda picture: exposed(picture, (0.2, 0.3, 0.38), noise=2.5),
    "Overexposed by 30%": lambda picture: exposed(picture, (1.3, 1.3, 1.3)),
}


def photos(folder):
    for labels in sorted(folder.glob("*/labels.json")):
        for entry in json.loads(labels.read_text())["images"]:
            yield (
                load_picture(labels.parent / entry["file"]),
                Counter(card["rank"] for card in entry["cards"]),
            )


def marked(cards, truth):
    """The band of each named card, and whether it is wrong.

    Labels have no positions, so where a rank is named too often the least confident are the wrong ones.
    """
    left = truth.copy()
    for card in sorted((card for card in cards if card.rank), key=lambda card: -card.confidence):
        left[card.rank] -= 1
        yield bisect(BANDS, card.confidence), left[card.rank] < 0


def main(folder, *wanted):
    reader, labelled = Reader(), 0
    tallies = {name: Counter() for name in COPIES if not wanted or name.split()[0].rstrip(",") in wanted}
    for picture, truth in photos(Path(folder)):
        labelled += truth.total()
        for name, tally in tallies.items():
            tally.update(marked(read_photo(reader, COPIES[name](picture)).cards, truth))
    if not labelled:
        sys.exit(f"No labelled photos under {folder}")
    print("| Pictures | Read |", " | ".join(BAND_NAMES), "|\n" + "|---" * (2 + len(BAND_NAMES)) + "|")
    for name, tally in tallies.items():
        bands = range(len(BAND_NAMES))
        cells = [f"{tally[band, True]} of {tally[band, True] + tally[band, False]}" for band in bands]
        right = sum(tally[band, False] for band in bands)
        print(f"| {name} | {100 * right / labelled:.1f}% |", " | ".join(cells), "|")


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) > 1 else sys.exit(__doc__)
