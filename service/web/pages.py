"""The HTML pages, in the phone's language."""

from flask import Blueprint, Response, make_response, render_template, request

from device.cards import RANKS, SUITS
from device.resources import TEMPLATES
from service.messages import LANGUAGES, catalogue
from service.settings.schema import MAX_SEATS

_LANGUAGE_COOKIE = "upcard_lang"  # set by the page's own language switch
_LONGEST_HOST = 253

pages = Blueprint("pages", __name__, template_folder=str(TEMPLATES / "web"))


@pages.get("/")
def index() -> Response:
    return _page("index.html")


@pages.get("/tv")
def tv() -> Response:
    return _page("tv.html")


@pages.get("/pair")
def pair() -> Response:
    return _page("pair.html")


def unknown_host(host: str) -> Response:
    """What a browser gets in place of either page when it used a name that is not the device's."""
    response = _page("unknown-host.html", host=host[:_LONGEST_HOST])
    response.status_code = 403
    return response


def _language() -> str:
    """The language chosen on this phone, else the first of the browser's that there are messages for."""
    wishes = [request.cookies.get(_LANGUAGE_COOKIE, "")]
    wishes += [tag.lower().split("-")[0] for tag, quality in request.accept_languages if quality > 0]
    return next((wish for wish in wishes if wish in LANGUAGES), "en")


def _page(template: str, **more: str) -> Response:
    language = _language()
    messages = catalogue(language)
    html = render_template(
        template,
        language=language,
        languages={code: catalogue(code)["language.name"] for code in LANGUAGES},
        messages=messages,
        t=lambda key, **values: messages[key].format(**values),
        ranks=RANKS,
        suits=SUITS,
        seats=range(1, MAX_SEATS + 1),
        **more,
    )
    response = make_response(html)
    response.vary.update(("Accept-Language", "Cookie"))
    return response
