"""Which model answers, where it is, and the key for that address.

A key belongs to the address that it was entered for. It lives in the system's keyring or else in memory, never in a
file of Enclave's. A keyring may ask for a password, so nothing here that touches a key belongs on the window's thread.
"""

import contextlib
import os
from dataclasses import dataclass, field
from typing import ClassVar, Literal
from urllib.parse import urlsplit

from enclave.base import loopback
from enclave.base.errors import EnclaveError
from enclave.base.events import Event
from enclave.base.preferences import Preferences

OPENAI = "https://api.openai.com/v1"
OPENAI_MODEL = "gpt-6.2-sol"
ANTHROPIC = "https://api.anthropic.com/v1"
GEMINI = "https://generativelanguage.googleapis.com/v1beta/openai"
OPENROUTER = "https://openrouter.ai/api/v1"
# These servers are sent Chat Completions without trying the Responses API first.
CHAT_ONLY = (ANTHROPIC, GEMINI, OPENROUTER)
PRESETS = {
    "OpenAI": OPENAI,
    "Anthropic": ANTHROPIC,
    "Gemini": GEMINI,
    "OpenRouter": OPENROUTER,
    "Ollama": "http://localhost:11434/v1",
    "LM Studio": "http://localhost:1234/v1",
    "llama.cpp": "http://localhost:8080/v1",
}

KeySource = Literal["keyring", "memory", "environment"]

changed: Event[None] = Event()

_KEYRING_SERVICE = "Enclave"
_keys_in_memory: dict[str, str] = {}


class ModelChoice(Preferences, frozen=True):
    file_name: ClassVar[str] = "model.json"

    base_url: str = ""
    model: str = ""
    # The addresses that have a key in the keyring. It is not asked about others, since that may prompt for a password.
    in_keyring: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Endpoint:
    base_url: str
    model: str
    key: str = field(default="", repr=False)
    key_source: KeySource | None = None

    @property
    def host(self) -> str:
        return urlsplit(self.base_url).netloc

    @property
    def is_local(self) -> bool:
        """Whether the server is on this computer. Its model may still run elsewhere: see `runs_here`."""
        return loopback.is_local(self.base_url)

    @property
    def runs_here(self) -> bool:
        """Whether the model runs on this computer. Ollama runs one like "gpt-oss:120b-cloud" in its own cloud."""
        return self.is_local and not self.model.lower().removesuffix(":latest").endswith(("-cloud", ":cloud"))

    @property
    def whereabouts(self) -> str:
        return "on this computer" if self.runs_here else "in Ollama's cloud" if self.is_local else f"at {self.host}"

    @property
    def is_ready(self) -> bool:
        """Whether it has a model and, for a hosted preset, a key. Any other server is tried without one."""
        return bool(self.model and (self.key or self.base_url not in (OPENAI, *CHAT_ONLY)))


def chosen() -> Endpoint:
    choice = ModelChoice.load()
    return at(choice.base_url or _environment_url(), choice.model)


def choose(base_url: str, model: str) -> None:
    _update(base_url=checked_url(base_url), model=model.strip())


def at(base_url: str, model: str = "") -> Endpoint:
    """An address together with whatever key is known for it."""
    base_url = checked_url(base_url)
    return Endpoint(base_url, model.strip() or (OPENAI_MODEL if base_url == OPENAI else ""), *_key_for(base_url))


def keep_key(base_url: str, key: str) -> None:
    # Imported here because it searches for backends as it loads, which is slow.
    import keyring

    base_url, key = checked_url(base_url), checked_key(key)
    try:
        keyring.set_password(_KEYRING_SERVICE, base_url, key)
    except Exception:  # no keyring, or a locked one; each backend raises its own kinds of error
        _keys_in_memory[base_url] = key
        changed.publish(None)
    else:
        _keys_in_memory.pop(base_url, None)
        _update(in_keyring=ModelChoice.load().in_keyring | {base_url})


def forget_key(base_url: str) -> None:
    import keyring

    base_url = checked_url(base_url)
    _keys_in_memory.pop(base_url, None)
    with contextlib.suppress(Exception):
        keyring.delete_password(_KEYRING_SERVICE, base_url)
    if _key_for(base_url)[1] == "keyring":
        raise EnclaveError("The system keyring would not remove the key. Unlock it and try again.", "failed")
    _update(in_keyring=ModelChoice.load().in_keyring - {base_url})


def checked_url(text: str) -> str:
    text = text.strip()
    try:
        parts = urlsplit(text)
        is_valid = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        is_valid = False
    if not is_valid or not text.isprintable() or " " in text:
        raise EnclaveError("The base URL should look like http://localhost:11434/v1.")
    if "@" in parts.netloc or parts.query or parts.fragment:
        # The address is saved in plain text, so it must not be a way to save a secret.
        raise EnclaveError("The base URL cannot hold a password or a query. A key goes in its own field.")
    path = parts.path.rstrip("/").removesuffix("/responses").removesuffix("/chat/completions")
    return f"{parts.scheme}://{parts.netloc.lower()}{path}"


def checked_key(text: str) -> str:
    key = text.strip()
    if not (key and key.isascii() and key.isprintable()):
        raise EnclaveError("The API key holds a character that no key has. Copy it again.")
    return key


def _update(**fields: object) -> None:
    ModelChoice.load().model_copy(update=fields).save()
    changed.publish(None)


def _key_for(base_url: str) -> tuple[str, KeySource | None]:
    if key := _keys_in_memory.get(base_url):
        return key, "memory"
    if base_url in ModelChoice.load().in_keyring:
        import keyring

        with contextlib.suppress(Exception):
            if key := keyring.get_password(_KEYRING_SERVICE, base_url):
                return key, "keyring"
    # If OPENAI_BASE_URL is malformed, its key is used for no address.
    with contextlib.suppress(EnclaveError):
        if (key := os.environ.get("OPENAI_API_KEY", "").strip()) and base_url == checked_url(_environment_url()):
            return key, "environment"
    return "", None


def _environment_url() -> str:
    """The address that OPENAI_API_KEY is meant for."""
    return os.environ.get("OPENAI_BASE_URL") or OPENAI
