"""Whether a card is still listed once its indices are painted out of a labelled photograph.

    python -m tests.benchmarks.unread_cards FOLDER

FOLDER is as for reading_photos.py. Of each photograph with 2 to 13 cards that is read exactly right, the
first and the last card are spoilt in turn.
"""

import sys
from collections import Counter
from pathlib import Path

import cv2
import numpy as np

from device.vision.plane.photo import read_photo
from device.vision.reader import Reader
from tests.benchmarks.reading_photos import photos

INDEX_AREA = np.array([0.6 - 0.48j, 0.6 + 0.48j, -1.45 + 0.48j, -1.45 - 0.48j])  # glyph heights, up and right


def painted_out(picture, card):
    picture = picture.copy()
    for index in card.indices:
        area = complex(*index.centre) + complex(*index.up) * index.height * INDEX_AREA
        mask = np.zeros(picture.shape[:2], np.uint8)
        cv2.fillConvexPoly(mask, np.int32(np.column_stack([area.real, area.imag])), 1)
        picture[mask > 0] = np.percentile(picture[mask > 0], 75, axis=0)
    return picture


def outcome(cards, truth):
    named = Counter(card.rank for card in cards if card.rank)
    if named - truth:
        return "A false card was named"
    if named == truth:
        return "Read all the same"
    return "Listed as unread" if len(cards) > named.total() else "Not listed"


def main(folder):
    reader, tally = Reader(), Counter()
    for picture, truth in photos(Path(folder)):
        cards = read_photo(reader, picture).cards if 2 <= truth.total() <= 13 else ()
        if cards and Counter(card.rank for card in cards) == truth:
            for card in cards[0], cards[-1]:
                tally[outcome(read_photo(reader, painted_out(picture, card)).cards, truth)] += 1
    if not tally:
        sys.exit(f"No labelled photos of several cards under {folder}")
    for name, count in tally.most_common():
        print(f"| {name} | {count} of {tally.total()} |")


if __name__ == "__main__":
    main(sys.argv[1]) if len(sys.argv) == 2 else sys.exit(__doc__)
