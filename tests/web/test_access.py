import logging
import socket

import pytest

from tests.web.routes import filled_in, routes

PUBLIC = {"/pair", "/healthz", "/static/<path:filename>"}


def status(client, path="/api/state", method="GET", **options):
    with client.open(path, method=method, **options) as response:
        return response.status_code


def bearer(shared):
    return {"Authorization": "Bearer " + shared.pairings.new_token("script")[1]}


def pair(client, shared, **body):
    return client.post("/pair", json={"code": shared.pairings.new_code(), **body})


def test_every_route_but_the_public_ones_is_closed_to_the_unpaired(app, remote, backend):
    for method, rule in routes(app):
        response = remote().open(filled_in(rule), method=method)
        if rule == "/":
            assert (response.status_code, response.location) == (302, "/pair")
        elif rule == "/tv":
            assert (response.status_code, response.location) == (302, "/pair?then=tv")
        elif rule in PUBLIC:
            assert response.status_code != 401
        else:
            assert (response.status_code, response.json["cause"]) == (401, "unpaired"), rule
    assert backend.asked == [] and backend.wants == 0
    assert status(remote(), "/api/no-such-thing") == 401
    assert status(remote(), "/pair") == 200


@pytest.mark.parametrize(
    ("peer", "headers", "expected"),
    [
        ("127.0.0.1", {"Host": "localhost:8021"}, 200),
        ("127.0.0.1", {"Host": "LOCALHOST."}, 200),
        ("127.0.0.1", {"Host": "127.0.0.1:8021"}, 200),
        ("::1", {"Host": "[::1]:8021"}, 200),
        ("::ffff:127.0.0.1", {"Host": "127.0.0.1"}, 200),
        ("192.168.1.50", {"Host": "localhost"}, 401),
        ("192.168.1.50", {"X-Forwarded-For": "127.0.0.1"}, 401),
        ("127.0.0.1", {"Host": "192.168.1.9:8021"}, 401),
        ("127.0.0.1", {"Host": "0.0.0.0:8021"}, 401),
        ("127.0.0.1", {"Host": "localhost.evil.example"}, 401),
        ("127.0.0.1", {"Host": "127.0.0.1.evil.example"}, 401),
        ("127.0.0.1", {"X-Forwarded-For": "127.0.0.1"}, 401),
        ("127.0.0.1", {"X-Forwarded-Proto": "https"}, 401),
        ("127.0.0.1", {"X-Forwarded-Host": ""}, 401),
        ("127.0.0.1", {"Forwarded": "for=203.0.113.5"}, 401),
        ("127.0.0.1", {"X-Real-IP": "203.0.113.5"}, 401),
        ("127.0.0.1", {"CF-Connecting-IP": "203.0.113.5"}, 401),
        ("127.0.0.1", {"Via": "1.1 proxy"}, 401),
    ],
)
def test_only_the_device_itself_needs_no_pairing(remote, peer, headers, expected):
    assert status(remote(peer), headers=headers) == expected


def test_a_phone_pairs_once_and_can_be_revoked(remote, local, shared):
    phone = remote()
    response = pair(phone, shared, name="<b>Ana's</b>")
    assert "HttpOnly" in response.headers["Set-Cookie"] and "SameSite=Lax" in response.headers["Set-Cookie"]
    device = response.json
    assert device.keys() == {"id", "name", "kind", "created"} and device["name"] == "<b>Ana's</b>"
    assert phone.get("/api/access").json == {"can_change": True, "device": device["id"]}
    assert "Max-Age" in phone.get("/").headers["Set-Cookie"]
    assert phone.get("/api/devices").json == {"devices": [device]}
    assert local.delete(f"/api/devices/{device['id']}").json == {"devices": []}
    assert status(phone) == 401
    assert status(local, f"/api/devices/{device['id']}", "DELETE") == 404


def test_a_paired_phone_invites_another_but_only_one(remote, shared):
    first = remote()
    pair(first, shared)
    code = first.post("/api/devices/code").json["code"]
    assert status(remote(), "/pair", "POST", json={"code": f" {code[:3]} {code[3:]}"}) == 200
    assert remote().post("/pair", json={"code": code}).json["cause"] == "wrong-code"


def test_wrong_codes_shut_out_the_guesser_even_with_the_right_one(remote, shared):
    code = shared.pairings.new_code()
    wrong = f"{(int(code) + 1) % 10**6:06}"
    assert [status(remote(), "/pair", "POST", json={"code": wrong}) for _ in range(6)] == [403] * 5 + [429]
    refused = remote().post("/pair", json={"code": code})
    assert refused.json["cause"] == "rate-limited" and 0 < int(refused.headers["Retry-After"]) <= 60
    assert status(remote("192.168.1.51"), "/pair", "POST", json={"code": code}) == 200


def test_a_token_works_in_the_header_or_the_query(remote, shared):
    token = shared.pairings.new_token("vlc")[1]
    assert status(remote(), "/api/next", "POST", headers={"Authorization": f"bearer {token}"}) == 200
    assert status(remote(), f"/snapshot.jpg?token={token}") == 200
    for wrong in (token[:-1], "", "%ff%00", shared.pairings.devices()[0].digest):
        assert status(remote(), f"/snapshot.jpg?token={wrong}") == 401


def test_open_viewing_is_for_looking_from_the_home_network(app, remote, backend):
    backend.change_settings({"web": {"open_viewing": True}})
    for path in ("/", "/api/state", "/api/events", "/stream.mjpg", "/snapshot.jpg", "/api/settings"):
        assert status(remote(), path) == 200
    assert remote().get("/api/access").json == {"can_change": False, "device": None}
    for method, rule in routes(app):
        if (method != "GET" and rule not in ("/pair", "/api/advise")) or rule.startswith(
            ("/api/devices", "/api/clip", "/api/end")
        ):
            assert status(remote(), filled_in(rule), method) == 401, rule
    assert remote().post("/api/advise", json={"player": "A,7"}).json["action"] == "hit"  # it changes nothing
    assert status(remote("fe80::1")) == 200
    assert status(remote("203.0.113.5")) == 401
    assert status(remote(), headers={"X-Forwarded-For": "203.0.113.5"}) == 401
    assert status(remote(), headers={"Host": "evil.example"}) == 403


def test_only_the_devices_own_names_are_answered(app, remote, shared, backend, monkeypatch):
    monkeypatch.setattr(socket, "gethostname", lambda: "CardPi")
    backend.change_settings({"web": {"hostnames": ["Cards.home.example"]}})
    token = bearer(shared)
    for host in ("192.168.1.9:8021", "[fd00::9]", "cardpi", "CardPi.local.:8021", "cards.home.example"):
        assert status(remote(), headers={**token, "Host": host}) == 200, host
    for host, expected in (("cardpi-2.local", 200), ("cardpi-2.local.evil.example", 403), ("x-2.local", 403)):
        assert status(remote(), headers={**token, "Host": host}) == expected, host
    for host in ("evil.example", "cardpi.evil.example", "cardpi.local@evil.example"):
        assert status(remote(), headers={**token, "Host": host}) == 403, host
    # Some versions of the test client cannot send this one.
    with app.test_request_context("/api/state", headers={**token, "Host": "cardpi:1:2"}):
        assert app.full_dispatch_request().status_code == 403
    response = remote().post(
        "/pair", json={"code": shared.pairings.new_code()}, headers={"Host": "e.example"}
    )
    assert response.status_code == 403 and "web.hostnames" in response.json["error"]


@pytest.mark.parametrize(
    ("headers", "expected"),
    [
        ({}, 200),
        ({"Origin": "http://localhost", "Sec-Fetch-Site": "same-origin"}, 200),
        ({"Referer": "http://localhost/#live"}, 200),
        ({"Origin": "http://evil.example"}, 403),
        ({"Origin": "http://localhost:3000"}, 403),
        ({"Origin": "http://localhost.evil.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Referer": "http://evil.example/localhost"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
    ],
)
def test_writes_from_other_sites_are_refused(local, backend, headers, expected):
    assert status(local, "/api/shoe/shuffle", "POST", headers=headers) == expected
    assert len(backend.asked) == (expected == 200)


def test_every_answer_carries_the_protective_headers(local, remote, shared):
    for response in (local.get("/"), local.get("/nothing"), remote().get("/api/state"), remote().get("/")):
        policy = response.headers["Content-Security-Policy"]
        assert (
            "default-src 'self'" in policy and "frame-ancestors 'none'" in policy and "unsafe" not in policy
        )
        assert response.headers["X-Content-Type-Options"] == "nosniff"
        assert response.headers["Cache-Control"] == "no-store"
        assert response.headers["Cross-Origin-Resource-Policy"] == "same-origin"
    for client, headers, policy in ((local, {}, "same-origin"), (remote(), bearer(shared), "cross-origin")):
        assert client.get("/snapshot.jpg", headers=headers).headers["Cross-Origin-Resource-Policy"] == policy


def test_a_damaged_store_lets_nobody_in_but_the_device(remote, local, shared, home):
    token = bearer(shared)
    (home / "pairings.json").write_text("{")
    response = remote().get("/api/state", headers=token)
    assert (response.status_code, response.json["cause"]) == (503, "storage")
    assert status(local, headers=token) == 200
    assert "damaged" in local.post("/api/devices/code").json["error"]


def test_no_secret_is_logged_and_a_bug_is_logged_once(remote, shared, backend, caplog):
    caplog.set_level(logging.DEBUG)
    code = shared.pairings.new_code()
    secret = remote().post("/pair", json={"code": code}).headers["Set-Cookie"].split(";")[0].split("=")[1]
    backend.ledger.rounds = lambda *_: 1 / 0
    for _ in range(3):
        assert remote().get(f"/api/history?token={secret}").json["cause"] == "internal"
    assert caplog.text.count("ZeroDivisionError") == 1
    assert secret not in caplog.text and code not in caplog.text


@pytest.mark.parametrize("path", ["/", "/pair"])
@pytest.mark.parametrize(("language", "words"), [("en", "IP address"), ("es", "dirección IP")])
def test_a_browser_is_told_about_an_unknown_name(local, path, language, words):
    page = local.get(path, headers={"Host": "raspberrypi.lan:8021", "Accept-Language": language})
    assert (page.status_code, page.mimetype) == (403, "text/html")
    assert words in page.text and 'hostnames = ["raspberrypi.lan"]' in page.text


def test_an_unknown_name_stays_text_and_opens_nothing(app):
    client = app.test_client(use_cookies=False)
    page = client.get("/", headers={"Host": "<b>{host}"})
    assert "&lt;b&gt;{host}" in page.text and "<b>" not in page.text
    for path in ("/api/state", "/api/events", "/stream.mjpg", "/snapshot.jpg"):
        assert status(client, path, headers={"Host": "raspberrypi.lan"}) == 401
