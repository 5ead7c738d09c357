"""Whatever is sent to a route, the answer is never a 500, and an error is JSON with a cause."""

import json
from dataclasses import asdict
from urllib.parse import quote

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from service.settings.schema import Settings
from service.web.errors import STATUSES
from tests.web.routes import filled_in, routes
from tests.web.tables import felt

FIELDS = [
    *("rank", "suit", "to", "seat", "doubled", "surrendered", "count", "signal", "name", "code"),
    *("player", "dealer", "hands", "void", "stake"),
]
SETTINGS = [(section, key) for section, values in asdict(Settings()).items() for key in values]
AWKWARD = [
    *("NaN", "Infinity", "-Infinity", "1e999", "-1e-999", "9" * 400, "9" * 5000, "-0", "1.5", "true", "null"),
    *('"\\ud800"', '"\\u0000"', '"nan"', '"²"', '"../.."', '"' + "9" * 5000 + '"', '""', "[]", "{}", "[[]]"),
    *("[" * depth + "]" * depth for depth in (6, 400, 985, 30000)),
    '{"a":' * 9000 + "1" + "}" * 9000,
    "[[0,0],[1,1e999],[0,1]]",
]
any_text = st.text(st.characters(), max_size=12) | st.just("\ud800")
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | any_text | st.sampled_from(["A", "dealer", 1]),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(any_text, inner, max_size=3),
    max_leaves=8,
)
objects = st.dictionaries(st.sampled_from(FIELDS), values, max_size=3)
changes = st.builds(lambda at, value: {at[0]: {at[1]: value}}, st.sampled_from(SETTINGS), values)
bodies = st.binary(max_size=40) | (values | objects | changes).map(json.dumps)
shares_fixtures = settings(suppress_health_check=list(HealthCheck))


def check(client, method, path, **options):
    with client.open(path, method=method, **options) as response:
        assert response.status_code != 500, (method, path)
        if response.status_code >= 400:
            assert response.json["cause"] in STATUSES and "\n" not in response.json["error"]


def writes(app):
    return [(method, filled_in(rule)) for method, rule in routes(app) if method != "GET"]


@shares_fixtures
@given(body=bodies)
def test_generated_bodies(app, local, backend, body):
    backend.view = felt((160, 120))
    for method, path in [*writes(app), ("POST", "/api/decks?name=a")]:
        check(local, method, path, data=body)


def test_awkward_values_in_every_field(app, local, backend):
    backend.view = felt((160, 120))
    for value in AWKWARD:
        for method, path in writes(app):
            for body in (value, *(f'{{"{field}": {value}}}' for field in FIELDS)):
                check(local, method, path, data=body)
        for section, key in SETTINGS:
            check(local, "PATCH", "/api/settings", data=f'{{"{section}": {{"{key}": {value}}}}}')


@shares_fixtures
@given(word=st.binary(min_size=1, max_size=12).map(quote) | st.sampled_from(["9" * 5000, "..%2F..", "%00"]))
def test_generated_paths_and_queries(app, local, backend, word):
    backend.view = felt((160, 120))
    for method, rule in routes(app):
        if rule != "/api/chart":
            path = rule.partition("<")[0] + word if "<" in rule else rule
            check(local, method, f"{path}?limit={word}&overlay={word}&name={word}&token={word}")
            check(local, method, f"{path}?since={word}")


@shares_fixtures
@given(
    name=st.sampled_from(["Origin", "Referer", "Cookie", "Authorization", "Accept-Language", "Content-Type"]),
    value=st.text(st.characters(min_codepoint=32, max_codepoint=255), max_size=20),
)
def test_generated_headers(local, name, value):
    for method, path in (("GET", "/pair"), ("POST", "/api/next")):
        check(local, method, path, headers={name: value})
