import importlib

import pytest

from enclave.agents.assistant import endpoint
from enclave.agents.walkthrough import script
from tests.fake_model import FakeModel


@pytest.fixture(autouse=True)
def loaded_client():
    """The app loads it in a thread, which a test that polls the window would starve."""
    importlib.import_module("openai.resources.responses")


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr(script, "READING_SECONDS", 0)


@pytest.fixture
def model():
    """A model that the panel is set up to use."""
    with FakeModel() as server:
        endpoint.choose(server.url, "small")
        yield server
        endpoint.forget_key(server.url)
