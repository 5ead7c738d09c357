"""Checks that the installed Upcard deals the demo, advises on it and serves its page."""

import json
import re
import time
import urllib.request
from importlib.util import find_spec

from device.resources import TEMPLATES
from service.bench.programs import address_in, running

open_url = urllib.request.build_opener(urllib.request.ProxyHandler({})).open

assert "site-packages" in TEMPLATES.parts and (TEMPLATES.with_name("systemd") / "upcard.service").is_file()
assert find_spec("systemd") is None

with running("serve", "--source", "demo", "--host", "127.0.0.1", "--port", "0") as (_, output):
    address = address_in(output)
    files = re.findall(r'"/(static/[^"]+)"', open_url(address).read().decode())
    assert files and all(open_url(address + file).read() for file in files)
    assert open_url(address + "snapshot.jpg").read(2) == b"\xff\xd8"
    for _ in range(600):
        if any(hand["advice"] for hand in json.load(open_url(address + "api/state"))["hands"]):
            break
        time.sleep(0.3)
    else:
        raise SystemExit("the demo never got advice")
print("the installed package serves the demo")
