import math
from itertools import combinations

import cv2
import numpy as np
import pytest

from device.vision.draw import UNREAD
from service.messages import LANGUAGES
from service.settings.schema import TableSettings
from service.web import captions, shared_jpeg
from service.web.overlay import LIGHT, drawn_from, hand_places, render, render_jpeg
from service.web.shared_jpeg import SharedJpeg
from service.web.tags import tag
from service.web.viewer_rate import ViewerRate
from tests.web.tables import felt, hand, state

TABLE = TableSettings()
PRACTICE = {"verdicts": [], "ask_count": False, "count_answer": None}
ZONE = ((0.1, 0.1), (0.3, 0.1), (0.3, 0.3))


def decoded(jpeg):
    return cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)


def words(lines):
    return " ".join(piece.text for line in lines for piece in line)


@pytest.fixture
def renders(monkeypatch):
    calls = []
    monkeypatch.setattr(shared_jpeg, "render", lambda *args: calls.append(args) or render(*args))
    return calls


@pytest.mark.parametrize(
    ("shown", "expected"),
    [
        (hand("AS 7D", move="hit"), "18 HIT SEAT 1 SOFT"),
        (hand("KS 2D", withheld="practice", seat=3), "12 SEAT 3"),
        (hand("KS"), "10 SEAT 1"),
        (hand("9S ?", withheld="unread", ahead=None), "? UNSURE SEAT 1"),
        (hand("6S 5D", move="double", active=False, stood=True), "11 STOOD SEAT 1 AHEAD"),
        (hand("KS 5D 9C", outcome="lose"), "24 BUST SEAT 1"),
        (hand("KS AD", outcome="blackjack"), "21 BLACKJACK SEAT 1"),
        (hand("6S 5D 2C", doubled=True, ahead="dealer"), "13 SEAT 1 DOUBLED BEHIND"),
    ],
)
def test_what_is_said_of_a_hand(shown, expected):
    assert words(captions.hand_lines(shown, False, "en")) == expected


def test_the_labels_follow_the_devices_language():
    bust = hand("KS 5D 9C", outcome="lose")
    assert words(captions.hand_lines(bust, False, "es")) == "24 SE PASÓ PUESTO 1"
    for picture in (felt(), None):
        assert len({render_jpeg(picture, state(bust), TableSettings(language=one)) for one in LANGUAGES}) == 2
    accented, bare = (tag((captions.plain(text),), 60).colours for text in ("PASÓ", "PASO"))
    assert accented.shape == bare.shape and accented[:10].sum() > bare[:10].sum()


def test_a_camera_that_is_starting_is_not_called_missing():
    starting = state(status="no-camera")
    missing = starting | {"faults": [{"part": "camera", "message": "none was found"}]}
    assert words(captions.no_picture_lines(starting, "en")) == "STARTING THE CAMERA"
    assert words(captions.no_picture_lines(missing, "en")).startswith("NO CAMERA")


def test_each_fact_changes_both_the_picture_and_its_cache_key():
    usual = hand("AS 7D", move="hit")
    cases = [
        (state(usual), TABLE),
        (state(hand("AS 7D", move="stand")), TABLE),
        (state(hand("AS 7H", move="hit")), TABLE),
        (state({**usual, "seat": 2}), TABLE),
        (state({**usual, "outcome": "win"}), TABLE),
        (state(usual, dealer="8H"), TABLE),
        (state(usual, status="dark"), TABLE),
        (state(usual, fps=9), TABLE),
        (state(usual, insurance={"take": True, "ev": 0.1}), TABLE),
        (state(usual, practice=PRACTICE), TABLE),
        *((state(usual), TableSettings(**{zone: ZONE})) for zone in ("region", "dealer_zone", "discard")),
        (state(usual), TableSettings(seats=(ZONE,))),
        (state(usual), TableSettings(dealer_line=0.3)),
    ]
    assert len({render_jpeg(felt(), *case) for case in cases}) == len(cases)
    assert len({repr(drawn_from(*case)) for case in cases}) == len(cases)


def test_an_unread_card_is_marked_where_it_lies():
    def marked(names):
        picture = decoded(render_jpeg(felt(), state(hand(names, x=0.1)), TABLE)).astype(int)
        near = np.abs(picture - UNREAD).max(axis=2) < 40
        return near[:, :400].sum(), near[:, 400:].sum()

    assert marked("9S 5D") == (0, 0)
    assert marked("9S ?")[0] > 1000 and marked("9S ?")[1] == 0


def test_practice_shows_no_advice_even_from_a_state_that_has_some():
    telling = state(hand("AS 7D", move="hit"), insurance={"take": True, "ev": 0.1})
    telling["shoe"]["running_count"] = 9
    practice = TableSettings(practice=True)
    assert render_jpeg(felt(), telling, practice) == render_jpeg(felt(), state(hand("AS 7D")), practice)


@pytest.mark.parametrize(
    ("size", "streamed"),
    [
        ((1280, 720), (1280, 720)),
        ((2304, 1296), (1152, 648)),
        ((1296, 2304), (648, 1152)),
        ((1640, 1232), (1108, 832)),
        ((24, 9), (24, 9)),
    ],
)
def test_any_picture_and_any_placing_is_drawn_on_a_copy(size, streamed):
    by_hand = hand("9S 2D")
    for card in by_hand["cards"]:
        card["corners"] = None
    crowded = state(
        by_hand, by_hand, hand("AS ?", x=-0.5), hand("AS 2C", x=0.97), hand("5S", x=3), source="demo"
    )
    picture = felt(size)
    assert decoded(render_jpeg(picture, crowded, TABLE)).shape[1::-1] == streamed
    assert np.array_equal(picture, felt(size))


def test_hands_that_lie_nowhere_are_captioned_side_by_side():
    hands = [hand("9S 2D", move="hit", seat=seat) for seat in (1, 2, 3)]
    for card in (card for held in hands for card in held["cards"]):
        card["corners"] = None
    lower_half = decoded(render_jpeg(felt(), state(*hands), TABLE))[400:]
    assert all(third.max() > 200 for third in np.array_split(lower_half, 3, axis=1))


@pytest.mark.parametrize("seats", [[], [{"seat": 1, "zone": ZONE}]])
@pytest.mark.parametrize("count", [2, 4, 12])
def test_hands_that_lie_nowhere_keep_clear_of_each_other_and_of_real_cards(seats, count):
    hands = [hand("9S 2D") for _ in range(count)]
    for card in (card for held in hands[1:] for card in held["cards"]):
        card["corners"] = None
    middles = [np.mean(place, axis=0) for place in hand_places(state(*hands, seats=seats))]
    assert min(math.dist(*pair) for pair in combinations(middles, 2)) > 0.13


def test_the_demo_gets_no_second_badge():
    assert render_jpeg(felt(), state(source="demo"), TABLE) == render_jpeg(felt(), state(), TABLE)


def test_the_plain_picture_has_nothing_on_it(local):
    assert decoded(local.get("/snapshot.jpg?overlay=0").data).std(axis=(0, 1)).max() < 1
    assert decoded(local.get("/snapshot.jpg").data).std(axis=(0, 1)).max() > 10


def test_a_lost_camera_shows_a_notice_and_not_the_last_move(backend, shared):
    shared.jpeg.snapshot(True)
    backend.view = None
    notice = shared.jpeg.snapshot(True)
    assert notice == render_jpeg(None, state(), TABLE)
    assert decoded(notice).max() > 200 and np.median(decoded(notice)) < 30


@pytest.mark.parametrize("overlay", [True, False])
def test_what_is_encoded_is_not_the_picture_that_the_next_frame_overwrites(overlay):
    picture = felt()
    assert not np.shares_memory(render(picture, state(), TABLE, picture.size, overlay), picture)


def test_a_first_viewer_never_gets_an_old_picture(backend, shared, renders, monkeypatch):
    backend.pictures.publish(felt(shade=200))
    wait = backend.pictures.wait

    def next_frame_comes_later(after, timeout):
        if after >= 0:
            backend.pictures.publish(backend.view)
        return wait(after, timeout)

    monkeypatch.setattr(backend, "want_pictures", lambda: None)
    monkeypatch.setattr(backend.pictures, "wait", next_frame_comes_later)
    shared.jpeg.snapshot(False)
    assert renders[0][0] is backend.view


def test_one_encoding_serves_all_viewers_until_something_changes(backend, renders):
    now = [0.0]
    shared = SharedJpeg(backend, lambda: now[0])
    first = shared.frame(True, False)
    backend.want_pictures = lambda: None
    now[0] += 1
    backend.states.publish({**backend.states.value, "frame": 15, "fps": 15.2})
    assert shared.frame(True, False) is shared.snapshot(True) is first and len(renders) == 1
    backend.pictures.offer(felt(shade=120))
    second = shared.frame(True, False)
    backend.pictures.offer(felt(shade=130))
    now[0] += 0.03
    assert shared.frame(True, False) is second is not first and len(renders) == 2
    now[0] += 0.07
    assert shared.frame(True, False) is not second


def test_nothing_is_copied_or_drawn_without_a_viewer(local, backend, renders):
    for path in ("/", "/api/state", "/healthz", "/api/events"):
        local.get(path).close()
    assert local.head("/stream.mjpg").status_code == 200
    assert backend.wants == 0 and renders == []


def test_a_strained_device_streams_less(backend, shared):
    interval = shared.jpeg.interval()
    backend.is_strained = True
    assert shared.jpeg.interval() > 2 * interval
    assert shared.jpeg.frame(True, False) == render_jpeg(backend.view, backend.states.value, TABLE, LIGHT)


def test_a_viewer_that_blocks_is_fed_less_and_then_recovers():
    rate = ViewerRate()
    rate.note(100_000, 0.0, 0.01)
    assert rate.is_due(0.01) and not rate.slow
    rate.note(100_000, 1.0, 9.0)
    assert rate.slow and not rate.is_due(10.0)
    for second in range(11, 50):
        rate.note(25_000, second, second + 0.01)
    assert not rate.slow
