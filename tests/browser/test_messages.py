"""The page's words. These need no browser."""

import json
import re
from pathlib import Path

import pytest
from flask import Flask

import device
import service
from device.resources import TEMPLATES
from service.messages import LANGUAGES, catalogue
from service.web.pages import pages


def page_messages(language):
    return json.loads((TEMPLATES / "messages" / language / "page.json").read_text(encoding="utf-8"))


def sources(pattern):
    return "\n".join(path.read_text(encoding="utf-8") for path in (TEMPLATES / "web").rglob(pattern))


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_language_has_every_message_with_the_same_blanks(language):
    def blanks(messages):
        return {key: set(re.findall(r"\{\w+\}", text)) for key, text in messages.items()}

    assert blanks(page_messages(language)) == blanks(page_messages("en"))


def test_no_other_file_of_the_catalogue_uses_the_pages_keys():
    for path in (TEMPLATES / "messages" / "en").glob("*.json"):
        if path.name != "page.json":
            assert not json.loads(path.read_text(encoding="utf-8")).keys() & page_messages("en").keys()


def test_every_message_that_a_script_names_exists():
    sections = "|".join({key.split(".")[0] for key in page_messages("en")})
    named = set(re.findall(rf'"((?:{sections})\.[\w.-]+)"', sources("*.js")))
    assert len(named) > 50
    assert named <= catalogue("en").keys()


def test_every_reason_for_a_refusal_has_its_words():
    paths = [path for package in (device, service) for path in Path(package.__file__).parent.rglob("*.py")]
    code = "\n".join(path.read_text(encoding="utf-8") for path in paths)
    reasons = set(re.findall(r'\.because\(\s*"([\w-]+)"', code))
    assert {f"refusal.{reason}" for reason in reasons} == {
        key for key in page_messages("en") if key.startswith("refusal.")
    }


def test_text_never_becomes_markup():
    assert not re.search(r"innerHTML|outerHTML|insertAdjacentHTML|document\.write", sources("*.js"))
    assert not re.search(r"\|\s*safe\b", sources("*.html"))


@pytest.mark.parametrize(
    ("accepted", "cookie", "language"),
    [
        ("es-MX,es;q=0.9,en;q=0.8", "", "es"),
        ("es-419,en;q=0.8", "", "es"),
        ("de-DE,en;q=0.7,es;q=0.8", "", "es"),
        ("en-GB,es;q=0.9", "", "en"),
        ("es;q=0,fr", "", "en"),
        ("", "", "en"),
        ("en", "es", "es"),
        ("es", "../../en", "es"),
    ],
)
def test_the_language_is_chosen(accepted, cookie, language):
    app = Flask(__name__)
    app.register_blueprint(pages)
    headers = {"Accept-Language": accepted, "Cookie": f"upcard_lang={cookie}"}
    page = app.test_client(use_cookies=False).get("/", headers=headers)
    assert f'<html lang="{language}">' in page.text


def test_spanish_has_one_word_for_cost():
    assert set(re.findall(r"\bcost[eo]\b", " ".join(catalogue("es").values()).lower())) == {"costo"}
