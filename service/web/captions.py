"""What the overlay says, and in which colours. They match the phone page's."""

from functools import cache, partial

from device.vision.draw import UNREAD, Colour
from service.messages import catalogue
from service.table.state import CardState, DealerState, HandState, State
from service.web.tags import Line, Piece

GROUND: Colour = (17, 19, 12)
TEXT: Colour = (239, 242, 237)
MUTED: Colour = (171, 178, 162)
_PAPER: Colour = (234, 243, 246)
_RED_INK: Colour = (43, 36, 189)
_GREEN: Colour = (160, 214, 111)
_RED: Colour = (140, 148, 245)
_AMBER: Colour = (100, 200, 242)
_BLUE: Colour = (247, 189, 134)
_VIOLET: Colour = (243, 171, 198)

_MOVES = {"hit": _GREEN, "stand": _RED, "double": _AMBER, "split": _BLUE, "surrender": _VIOLET}
ZONES = {"region": TEXT, "dealer": _AMBER, "seat": _BLUE, "discard": _VIOLET}
_OUTCOMES = {
    "win": _GREEN,
    "blackjack": _GREEN,
    "lose": _RED,
    "push": TEXT,
    "surrender": MUTED,
    "void": MUTED,
}
_LEADS = {"player": _GREEN, "dealer": _RED, "level": MUTED}


@cache
def word(language: str, key: str) -> str:
    """A status that has no words of its own is spelt out."""
    return catalogue(language).get(f"overlay.{key}", key.rpartition(".")[2].upper())


def plain(text: str, ink: Colour = TEXT) -> Piece:
    return Piece(text, ink, GROUND)


def card_line(card: CardState) -> Line:
    if card["rank"] is None:
        return (Piece("?", GROUND, UNREAD),)
    return (Piece(card["rank"], _RED_INK if card["suit"] in ("H", "D") else GROUND, _PAPER, card["suit"]),)


def hand_lines(hand: HandState, practice: bool, language: str) -> tuple[Line, Line]:
    """A large line and a small one. An outcome is never dark on colour, so it cannot pass for a move."""
    say, large = partial(word, language), [plain(_total(hand))]
    if outcome := hand["outcome"]:
        key, ink = ("bust", _RED) if hand["bust"] else (f"outcome.{outcome}", _OUTCOMES[outcome])
        large.append(
            plain(say("charlie"), _GREEN) if outcome == "win" and hand["charlie"] else plain(say(key), ink)
        )
    elif hand["stood"]:
        large.append(plain(say("stood"), MUTED))
    elif hand["withheld"] in ("unread", "unclear"):
        large.append(Piece(say("unsure"), GROUND, UNREAD))
    elif hand["advice"] and not practice:
        move = hand["advice"]["action"]
        # A hand that seems to have stood, or whose turn is still to come, must not shout.
        colours = (GROUND, _MOVES[move]) if hand["active"] else (MUTED, GROUND)
        large.append(Piece(say(move), *colours))
    small = [plain(say("seat").format(seat=hand["seat"]), _BLUE)]
    if hand["soft"] and not hand["natural"]:
        small.append(plain(say("soft"), MUTED))
    if hand["doubled"]:
        small.append(plain(say("doubled"), _AMBER))
    # Beside a decision that is still open, "ahead" would read as a hint to stand.
    is_open = len(hand["cards"]) < 2 or (
        (practice or hand["advice"] or hand["withheld"]) and not hand["stood"]
    )
    if hand["ahead"] and not outcome and not is_open:
        small.append(plain(say(f"ahead.{hand['ahead']}"), _LEADS[hand["ahead"]]))
    return tuple(large), tuple(small)


def dealer_lines(state: State, practice: bool, language: str) -> tuple[Line, Line]:
    say, dealer, insurance = partial(word, language), state["dealer"], state["insurance"]
    large = [plain(say("dealer"), MUTED)]
    if dealer["cards"]:
        large.append(plain(say("outcome.blackjack") if dealer["natural"] else _total(dealer)))
    if dealer["bust"]:
        large.append(plain(say("bust"), _RED))
    if insurance is None or practice:
        return tuple(large), ()
    verdict = Piece(say("insure"), GROUND, _VIOLET) if insurance["take"] else plain(say("no_insurance"))
    return tuple(large), (verdict,)


def corner_line(state: State, practice: bool, language: str) -> Line:
    """The demo needs no badge here: its picture carries one."""
    pieces = [plain(word(language, "practice"))] if practice else []
    return (*pieces, plain(f"{round(state['fps'])} fps", MUTED))


def warning_line(state: State, language: str) -> Line:
    status = state["hint"] if state["hint"] and state["status"] == "impossible-table" else state["status"]
    return () if status == "ok" else (Piece(word(language, f"why.{status}"), GROUND, UNREAD),)


def is_starting(state: State) -> bool:
    """No frame has come yet, and nothing is known to be wrong with the camera."""
    return state["status"] == "no-camera" and not any(fault["part"] == "camera" for fault in state["faults"])


def no_picture_lines(state: State, language: str) -> tuple[Line, Line]:
    if is_starting(state):
        return (plain(word(language, "starting")),), ()
    return (plain(word(language, "why.no-camera")),), (plain(word(language, "no_camera_hint"), MUTED),)


def _total(hand: HandState | DealerState) -> str:
    return "?" if hand["total"] is None else str(hand["total"])
