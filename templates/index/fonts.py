"""The open-licensed fonts from which templates are rendered. README.md credits them."""

from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from device.vision.read.patches import Array
from templates.index.drawn import SIDE, cropped

# By Debian package.
LETTER_FONTS = {
    "fonts-bebas-neue": "BebasNeue-Regular.otf BebasNeue-Bold.otf",
    "fonts-b612": "B612-Bold.otf",
    "fonts-cabin": "Cabin-Medium.otf",
    "fonts-cmu": "cmunbx.ttf cmunrb.ttf cmunorm.ttf cmunobx.ttf cmuntb.ttf cmunssdc.ttf",
    "fonts-crosextra-caladea": "Caladea-Regular.ttf Caladea-Bold.ttf",
    "fonts-dejavu-core": "DejaVuSans.ttf DejaVuSans-Bold.ttf DejaVuSerif.ttf DejaVuSerif-Bold.ttf",
    "fonts-go": "Go-Medium.ttf",
    "fonts-league-spartan": "LeagueSpartan-Medium.otf LeagueSpartan-Bold.otf",
    "fonts-linuxlibertine": "LinLibertine_R.otf LinLibertine_RB.otf",
    "fonts-oldstandard": "OldStandard-Bold.ttf",
    "fonts-open-sans": "OpenSans-CondBold.ttf OpenSans-Semibold.ttf",
    "fonts-roboto-slab": "RobotoSlab-Regular.otf RobotoSlab-Bold.otf",
    "fonts-roboto-unhinted": "RobotoCondensed-Regular.ttf RobotoCondensed-Bold.ttf",
    "fonts-sil-charis": "CharisSIL-Regular.ttf CharisSIL-Bold.ttf",
    "fonts-texgyre": "texgyreadventor-bold.otf texgyrebonum-regular.otf texgyrebonum-bold.otf "
    "texgyrecursor-bold.otf texgyreheros-regular.otf texgyreheros-bold.otf texgyrepagella-bold.otf "
    "texgyreschola-regular.otf texgyreschola-bold.otf texgyretermes-regular.otf texgyretermes-bold.otf",
}
PIP_FONT = "DejaVuSans.ttf"
PIP_CHARACTERS = {"S": "♠", "H": "♥", "D": "♦", "C": "♣"}


def find(folder: Path) -> dict[str, Path]:
    """Where each font is, anywhere under a folder."""
    present = {path.name: path for path in sorted(folder.rglob("*.[ot]tf"))}
    missing = [package for package, names in LETTER_FONTS.items() if set(names.split()) - set(present)]
    if missing:
        raise SystemExit(f"Fonts are missing under {folder}: apt install {' '.join(missing)}")
    return {name: present[name] for names in LETTER_FONTS.values() for name in names.split()}


@cache
def character(font: Path, text: str) -> Array:
    """White on black, cropped to the ink."""
    canvas = Image.new("L", (3 * SIDE, 3 * SIDE))
    face = ImageFont.truetype(str(font), round(1.4 * SIDE))
    ImageDraw.Draw(canvas).text((SIDE // 2, SIDE // 2), text, fill=255, font=face)
    return cropped(np.array(canvas))
