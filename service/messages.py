"""The words of the phone page and the text game: one catalogue for each language."""

import json
from functools import cache

from device.resources import TEMPLATES

LANGUAGES = ("en", "es")


def catalogue(lang: str) -> dict[str, str]:
    """Every message by key, with `{name}` placeholders. English stands in for anything missing."""
    return {**_load("en"), **_load(lang if lang in LANGUAGES else "en")}


@cache
def _load(lang: str) -> dict[str, str]:
    messages: dict[str, str] = {}
    for path in sorted((TEMPLATES / "messages" / lang).glob("*.json")):
        messages.update(json.loads(path.read_text(encoding="utf-8")))
    return messages
