"""What this terminal can show, and the game's words in its language."""

import os
import sys
import unicodedata
from dataclasses import dataclass

from service.blackjack.rules import Rules
from service.messages import LANGUAGES, catalogue

CHIP = 100  # money is kept in hundredths of a chip
COACH = "cyan"  # the style of the coach's words
_USUAL_ODDS = {1.2: "6:5", 1.5: "3:2"}
_ASCII_FOR = str.maketrans({"·": "|", "¡": None, "¿": None, "…": "...", "▶": ">", "─": "-", "■": "#"})


@dataclass(frozen=True)
class Look:
    unicode: bool = False
    emoji: bool = False
    screen: bool = False  # colour, and drawing over the last picture instead of under it


def detect_look() -> Look:
    term = os.environ.get("TERM", "").lower()
    if os.environ.get("NO_COLOR") or term in ("dumb", "unknown") or not _locale_is_utf8():
        return Look()
    has_emoji = not term.startswith(("linux", "vt"))
    return Look(unicode=True, emoji=has_emoji, screen=bool(term) and sys.stdout.isatty())


def _locale_is_utf8() -> bool:
    ctype = os.environ.get("LC_CTYPE")
    if sys.flags.utf8_mode and ctype in ("C.UTF-8", "C.utf8"):
        ctype = None  # Python sets this itself when it finds the C locale
    name = os.environ.get("LC_ALL") or ctype or os.environ.get("LANG", "")
    return all("utf8" in text.lower().replace("-", "") for text in (name, sys.stdout.encoding))


def locale_language() -> str:
    names = (os.environ.get(name) for name in ("LC_ALL", "LC_MESSAGES", "LANG"))
    wanted = [next(filter(None, names), "C")]
    if wanted[0] not in ("C", "POSIX"):
        wanted = os.environ.get("LANGUAGE", "").split(":") + wanted
    return next((name[:2] for name in wanted if name[:2] in LANGUAGES), "en")


def to_ascii(text: str) -> str:
    return unicodedata.normalize("NFKD", text.translate(_ASCII_FOR)).encode("ascii", "ignore").decode()


def signed(count: float, digits: int = 0) -> str:
    count *= 1 + 1e-9  # a half rounds away from zero, as on the phone page
    return f"{count:+.{digits}f}" if round(count, digits) else "0"


class Words:
    """Called with a key under `game.` and its placeholders, gives the message."""

    def __init__(self, lang: str, look: Look) -> None:
        self._messages, self.lang, self.look = catalogue(lang), lang, look

    def __call__(self, key: str, **values: object) -> str:
        return self.fit(self._messages[f"game.{key}"].format(**values))

    def fit(self, text: str) -> str:
        return text if self.look.unicode else to_ascii(text)

    def move(self, move: str) -> str:
        """A move's name in a sentence."""
        return self.fit(self._messages[f"action.{move}"])

    def money(self, amount: float, sign: bool = False) -> str:
        amount = round(amount)
        return f"{amount / CHIP:{'+' if sign and amount else ''}.{2 if amount % CHIP else 0}f}"

    def chips(self, amount: float) -> str:
        return self("chip" if round(amount) == CHIP else "chips", amount=self.money(amount))

    def decks(self, decks: int) -> str:
        return self("rule.deck" if decks == 1 else "rule.decks", decks=decks)

    def house_rules(self, rules: Rules) -> list[str]:
        """A phrase for each rule that bears on play, the weightiest first."""
        odds = _USUAL_ODDS.get(rules.blackjack_pays, f"{rules.blackjack_pays:g}:1")
        phrases = [
            self.decks(rules.decks),
            *[self("rule.dealer_wins_ties")] * rules.dealer_wins_ties,
            *[self("rule.charlie", cards=rules.charlie)] * bool(rules.charlie),
            self("rule.pays", odds=odds),
            self("rule.hits_soft_17" if rules.hit_soft_17 else "rule.stands_soft_17"),
            self("rule.double_any" if rules.double == "any" else "rule.double_on", totals=rules.double),
            self("rule.split" if rules.split_hands > 1 else "rule.no_split", hands=rules.split_hands),
        ]
        if rules.split_hands > 1:
            phrases.append(self("rule.das" if rules.double_after_split else "rule.no_das"))
        if rules.split_hands > 1 and rules.hit_split_aces:
            phrases.append(self("rule.hit_split_aces"))
        if rules.split_hands > 2 and rules.resplit_aces:
            phrases.append(self("rule.resplit_aces"))
        phrases.append(self("rule.surrender" if rules.surrender else "rule.no_surrender"))
        return [*phrases, self("rule.peek" if rules.peek else "rule.no_peek")]


def terminal_words(lang: str | None) -> Words:
    """For this terminal, in the locale's language unless one is given."""
    return Words(lang or locale_language(), detect_look())
