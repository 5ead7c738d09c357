import re
from functools import reduce
from operator import getitem
from pathlib import Path

PAGE = (Path(__file__).parents[2] / "docs/home-assistant.md").read_text(encoding="utf-8")


def test_its_addresses_and_fields_work_with_a_token(remote, shared):
    page = PAGE.replace("TOKEN", shared.pairings.new_token("Home Assistant")[1])
    resource, video, still = re.findall(r"http://192[^\s`]+", page)
    for url, kind in ((video, "multipart/x-mixed-replace"), (still, "image/jpeg")):
        with remote().get(url) as response:
            assert response.mimetype == kind
    state = remote().get(resource, headers={"Authorization": re.search("upcard_token: (.*)", page)[1]}).json
    fields = re.findall(r"value_json\.([\w.]*\w)", page)
    assert [reduce(getitem, field.split("."), state) for field in fields] == ["idle", -1]
