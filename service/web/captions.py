"""What the overlay says, and in which colours. They match the phone page's."""

from device.vision.draw import UNREAD, Colour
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
    "win": ("WIN", _GREEN),
    "blackjack": ("BLACKJACK", _GREEN),
    "lose": ("LOSE", _RED),
    "push": ("PUSH", TEXT),
    "surrender": ("SURRENDERED", MUTED),
    "void": ("VOID", MUTED),
}
_LEADS = {"player": ("AHEAD", _GREEN), "dealer": ("BEHIND", _RED), "level": ("LEVEL", MUTED)}
_WARNINGS = {
    "no-camera": "NO CAMERA",
    "dark": "TOO DARK TO READ",
    "blocked": "CARDS HIDDEN",
    "impossible-shoe": "IMPOSSIBLE SHOE: SHUFFLED?",
    "cluttered": "TOO MUCH TO READ",
    "find-dealer": "TURN THE PICTURE, OR FIND THE DEALER",
    "check-cards": "IMPOSSIBLE TABLE: CHECK THE CARDS",
}

NO_CAMERA: Line = (Piece("NO CAMERA", TEXT, GROUND),)
NO_CAMERA_HINT: Line = (Piece("Check the cable, or run: upcard doctor", MUTED, GROUND),)


def plain(text: str, ink: Colour = TEXT) -> Piece:
    return Piece(text, ink, GROUND)


def card_line(card: CardState) -> Line:
    if card["rank"] is None:
        return (Piece("?", GROUND, UNREAD),)
    return (Piece(card["rank"], _RED_INK if card["suit"] in ("H", "D") else GROUND, _PAPER, card["suit"]),)


def hand_lines(hand: HandState, practice: bool) -> tuple[Line, Line]:
    """A large line and a small one. An outcome is never dark on colour, so it cannot pass for a move."""
    large = [plain(_total(hand))]
    if hand["outcome"]:
        large.append(plain(*(("BUST", _RED) if hand["bust"] else _OUTCOMES[hand["outcome"]])))
    elif hand["stood"]:
        large.append(plain("STOOD", MUTED))
    elif hand["withheld"] in ("unread", "unclear"):
        large.append(Piece("UNSURE", GROUND, UNREAD))
    elif hand["advice"] and not practice:
        move = hand["advice"]["action"]
        # A hand that seems to have stood, or whose turn is still to come, must not shout.
        colours = (GROUND, _MOVES[move]) if hand["active"] else (MUTED, GROUND)
        large.append(Piece(move.upper(), *colours))
    small = [plain("SOFT", MUTED)] if hand["soft"] and not hand["natural"] else []
    if hand["doubled"]:
        small.append(plain("DOUBLED", _AMBER))
    if hand["ahead"] and not hand["outcome"]:
        small.append(plain(*_LEADS[hand["ahead"]]))
    return tuple(large), tuple(small)


def dealer_lines(state: State, practice: bool) -> tuple[Line, Line]:
    dealer, insurance = state["dealer"], state["insurance"]
    large = [plain("DEALER", MUTED)]
    if dealer["cards"]:
        large.append(plain("BLACKJACK" if dealer["natural"] else _total(dealer)))
    if dealer["bust"]:
        large.append(plain("BUST", _RED))
    if insurance is None or practice:
        return tuple(large), ()
    verdict = Piece("TAKE INSURANCE", GROUND, _VIOLET) if insurance["take"] else plain("NO INSURANCE")
    return tuple(large), (verdict,)


def corner_line(state: State, practice: bool) -> Line:
    """The demo needs no badge here: its picture carries one."""
    pieces = [plain("PRACTICE")] if practice else []
    return (*pieces, plain(f"{round(state['fps'])} fps", MUTED))


def warning_line(state: State) -> Line:
    status = state["hint"] if state["hint"] and state["status"] == "impossible-table" else state["status"]
    return () if status == "ok" else (Piece(_WARNINGS.get(status, status.upper()), GROUND, UNREAD),)


def _total(hand: HandState | DealerState) -> str:
    return "?" if hand["total"] is None else str(hand["total"])
