import os

import pytest

from enclave.store import Store
from enclave.store.demo import write_demo
from tests.support import Agent, new_store

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
# Without a screen there is no GPU either, and Qt warns as it looks for one.
os.environ.setdefault("QT_QUICK_BACKEND", "software")
os.environ.setdefault("QTWEBENGINE_CHROMIUM_FLAGS", "--disable-gpu")

pytest_plugins = ["tests.window_fixtures"]


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test sees the developer's settings, key or keyring."""
    monkeypatch.setenv("ENCLAVE_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    monkeypatch.delenv("OPENAI_BASE_URL", raising=False)
    return tmp_path / "home"


@pytest.fixture
def empty_path(tmp_path):
    return new_store(tmp_path / "empty.duckdb", name="Corner Shop", currency="USD")


@pytest.fixture
def demo_path(tmp_path):
    path = tmp_path / "demo.duckdb"
    write_demo(path)
    return path


@pytest.fixture
def store(empty_path):
    with Store(empty_path) as store:
        yield store


@pytest.fixture
def agent_on():
    """`agent_on(path)` opens a store without a window, and calls its tools."""
    agents = []

    def open_agent(path):
        agents.append(Agent(path))
        return agents[-1]

    yield open_agent
    for agent in agents:
        agent.close()


@pytest.fixture
def agent(agent_on, demo_path):
    return agent_on(demo_path)
