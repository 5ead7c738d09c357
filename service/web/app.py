"""Builds the Flask app from its blueprints."""

import mimetypes

from flask import Flask

from device.resources import TEMPLATES
from service.web.access import guard, protect
from service.web.context import EXTENSION, Web
from service.web.errors import ErrorAnswers
from service.web.pages import pages
from service.web.routes.asking import asking
from service.web.routes.history import history
from service.web.routes.looking_back import looking_back
from service.web.routes.pairing import pairing
from service.web.routes.setup import setup
from service.web.routes.table import table
from service.web.routes.upkeep import upkeep
from service.web.routes.watching import watching


def create_app(shared: Web) -> Flask:
    # Windows' registry may call these plain text, which a browser would refuse to use.
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("text/css", ".css")
    folder = TEMPLATES / "web"
    app = Flask(__name__, template_folder=str(folder), static_folder=folder / "static")
    app.json.sort_keys = False  # type: ignore[attr-defined]
    app.url_map.merge_slashes = False  # its redirect would answer in HTML
    app.extensions[EXTENSION] = shared
    app.before_request(guard)
    app.after_request(protect)
    app.register_error_handler(Exception, ErrorAnswers())
    for blueprint in (pages, pairing, watching, table, asking, history, setup, looking_back, upkeep):
        app.register_blueprint(blueprint)
    return app
