import pytest

from service.web.app import create_app
from service.web.context import Web
from service.web.server import WebServer
from tests.web.tables import FakeBackend


@pytest.fixture
def backend(home):
    return FakeBackend(home)


@pytest.fixture
def shared(backend):
    return Web.over(backend)


@pytest.fixture
def app(shared):
    return create_app(shared)


@pytest.fixture
def local(app):
    """A client on the device itself."""
    return app.test_client()


@pytest.fixture
def remote(app):
    """Makes in-process clients that appear to be elsewhere. Each keeps its own cookies."""

    def make(peer="192.168.1.50"):
        client = app.test_client()
        client.environ_base["REMOTE_ADDR"] = peer
        return client

    return make


@pytest.fixture
def server(backend):
    running = WebServer(backend, "127.0.0.1", 0)
    running.start()
    yield running
    running.stop()
