"""Stores a platform's key and secret in the system's keyring, or else in memory, but never in a file of Enclave's.

A keyring may block to ask for a password, so do not call these functions on the window's thread.
"""

import contextlib
import json
import os
from dataclasses import dataclass, field
from typing import Self

from enclave.base.errors import EnclaveError

_SERVICE = "Enclave connection"
_in_memory: dict[str, "Keys"] = {}


@dataclass(frozen=True)
class Keys:
    key: str = field(repr=False)
    secret: str = field(repr=False)

    @classmethod
    def checked(cls, key: str, secret: str) -> Self:
        key, secret = key.strip(), secret.strip()
        if not (key or secret):
            raise EnclaveError("Enter the key and the secret.")
        if not all(each.isascii() and each.isprintable() and " " not in each for each in (key, secret)):
            raise EnclaveError("The key or the secret holds a character that no key has. Copy them again.")
        return cls(key, secret)

    @classmethod
    def from_environment(cls) -> Self | None:
        key, secret = (os.environ.get(name, "") for name in ("ENCLAVE_KEY", "ENCLAVE_SECRET"))
        return cls.checked(key, secret) if key or secret else None


def keep(address: str, keys: Keys) -> bool:
    """Saves the keys. Returns False if there is no keyring, in which case they last only as long as this process."""
    import keyring  # looks for backends as it loads

    _in_memory[address] = keys
    try:
        keyring.set_password(_SERVICE, address, json.dumps([keys.key, keys.secret]))
    except Exception:  # there is none, or it stayed locked; each backend has errors of its own
        return False
    del _in_memory[address]
    return True


def kept(address: str) -> Keys | None:
    import keyring

    if address not in _in_memory:
        with contextlib.suppress(Exception):
            if both := keyring.get_password(_SERVICE, address):
                return Keys(*json.loads(both))
    return _in_memory.get(address)


def forget(address: str) -> None:
    import keyring

    _in_memory.pop(address, None)
    with contextlib.suppress(Exception):
        keyring.delete_password(_SERVICE, address)
