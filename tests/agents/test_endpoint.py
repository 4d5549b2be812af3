import asyncio

import keyring
import keyring.backend
import pytest

from enclave.agents.assistant import endpoint, rounds
from enclave.base.errors import EnclaveError
from tests.fake_model import FakeModel

KEY = "sk-test-0123456789"


class DictKeyring(keyring.backend.KeyringBackend):
    priority = 1

    def __init__(self):
        self.passwords = {}

    def get_password(self, service, name):
        return self.passwords.get((service, name))

    def set_password(self, service, name, password):
        self.passwords[service, name] = password

    def delete_password(self, service, name):
        del self.passwords[service, name]


@pytest.fixture(autouse=True)
def no_key_left_in_memory(home):
    yield
    endpoint.forget_key(endpoint.OPENAI)


@pytest.fixture
def system_keyring():
    before = keyring.get_keyring()
    keyring.set_keyring(DictKeyring())
    yield keyring.get_keyring()
    keyring.set_keyring(before)


def test_openai_is_ready_only_with_a_key(monkeypatch):
    assert not endpoint.chosen().is_ready
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    assert endpoint.chosen().is_ready
    assert KEY not in repr(endpoint.chosen())


def test_a_local_model_needs_no_key():
    endpoint.choose("http://LOCALHOST:11434/v1/", " qwen ")
    assert endpoint.chosen() == endpoint.Endpoint("http://localhost:11434/v1", "qwen")
    assert endpoint.chosen().is_ready
    assert endpoint.chosen().is_local


def test_a_key_goes_to_the_keyring_and_can_be_forgotten(system_keyring):
    endpoint.keep_key(endpoint.OPENAI, f" {KEY}\n")
    assert list(system_keyring.passwords.values()) == [KEY]
    assert (endpoint.chosen().key, endpoint.chosen().key_source) == (KEY, "keyring")
    endpoint.forget_key(endpoint.OPENAI)
    assert not endpoint.chosen().key


def test_without_a_keyring_a_key_stays_in_memory_and_in_no_file(home):
    endpoint.choose(endpoint.OPENAI, "small")
    endpoint.keep_key(endpoint.OPENAI, KEY)
    assert endpoint.chosen().key_source == "memory"
    assert [path.name for path in home.iterdir() if KEY not in path.read_text()] == ["model.json"]


@pytest.mark.parametrize("source", ["entered", "environment"])
def test_a_key_is_sent_only_to_the_address_that_it_is_for(source, monkeypatch):
    with FakeModel() as own, FakeModel() as other:
        if source == "entered":
            endpoint.keep_key(own.url, KEY)
        else:
            monkeypatch.setenv("OPENAI_BASE_URL", own.url)
            monkeypatch.setenv("OPENAI_API_KEY", KEY)
            monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", f"Authorization: Bearer {KEY}")
        for server in (own, other):
            assert asyncio.run(rounds.list_models(endpoint.at(server.url))) == ["large", "small"]
        endpoint.forget_key(own.url)
    assert own.authorizations == [f"Bearer {KEY}"]
    assert other.authorizations == ["Bearer no-key"]


def test_a_model_on_this_computer_is_reached_without_the_proxy(monkeypatch):
    with FakeModel() as local, FakeModel() as proxy:
        monkeypatch.setenv("http_proxy", proxy.url.removesuffix("/v1"))
        monkeypatch.setenv("no_proxy", "")
        monkeypatch.setenv("NO_PROXY", "")
        assert asyncio.run(rounds.list_models(endpoint.at(local.url))) == ["large", "small"]
    assert not proxy.authorizations


@pytest.mark.parametrize(
    "url", ["", "localhost:11434", "ftp://localhost", "http://", "http://localhost:port", "http://me:pw@localhost/v1"]
)
def test_a_malformed_address_is_refused(url):
    with pytest.raises(EnclaveError, match="base URL"):
        endpoint.choose(url, "small")


@pytest.mark.parametrize("key", ["sk-one\ntwo", "sk-…cut"])
def test_a_malformed_key_is_refused(key):
    with pytest.raises(EnclaveError, match="Copy it again"):
        endpoint.keep_key(endpoint.OPENAI, key)
