"""Cards as people type them: `a 7`, `A,7`, `A7`, `T`, `KH`, `10♠`, `ace`."""

import re
import unicodedata

from device.cards import RANKS
from device.errors import BadInput
from service.checks import shown

_SPOKEN = "ACE TWO THREE FOUR FIVE SIX SEVEN EIGHT NINE TEN JACK QUEEN KING"
_NAMES = {**dict(zip(_SPOKEN.split(), RANKS, strict=True)), "T": "10"}
_SUIT = "[SHDC♠♥♦♣♤♡♢♧]\ufe0f?"  # a phone's keyboard adds the emoji selector
_CARD = re.compile(rf"({'|'.join(_NAMES)}|10|[2-9AJQK])(?:{_SUIT})?")
_SEPARATORS = re.compile(r"[\s,;+/]+|(?<=\S)-(?=\S)")


def parse_cards(text: str) -> list[str]:
    """The ranks in the text. Suits are allowed and play no part."""
    ranks = []
    for word in filter(None, _SEPARATORS.split(unicodedata.normalize("NFKC", text))):
        typed = word.upper()
        if _CARD.sub("", typed):
            raise BadInput(f"{shown(word)} is not a card; use A, 2 to 10, J, Q or K, as in A,7 or KH 10S")
        ranks += [_NAMES.get(name, name) for name in _CARD.findall(typed)]
    return ranks


def cards_in(value: object) -> list[str]:
    """A check for JSON: a list of cards, or one text of them."""
    items = value if isinstance(value, list) else [value]
    if not all(type(item) in (str, int) for item in items):
        raise BadInput(f"must be cards, not {shown(value)}")
    try:
        return parse_cards(" ".join(map(str, items)))
    except BadInput as error:
        raise BadInput(f"must be cards: {error}") from None
