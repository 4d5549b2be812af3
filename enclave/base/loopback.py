"""Checks whether a URL points to this computer."""

import contextlib
import ipaddress
from urllib.parse import urlsplit


def is_local(address: str) -> bool:
    name = urlsplit(address).hostname or ""
    with contextlib.suppress(ValueError):
        return ipaddress.ip_address(name).is_loopback
    return name == "localhost"
