"""Authenticated requests to WooCommerce's REST API, and its refusals in plain words."""

import base64
import hmac
import secrets
import time
from collections.abc import Mapping
from typing import Literal
from urllib.parse import quote

import httpx2

from enclave.base.errors import EnclaveError
from enclave.connections.keys import Keys
from enclave.connections.server import HttpReply, Server, Unanswered

# The ways to authenticate, in the order in which they are tried. WooCommerce accepts Basic authentication only over
# HTTPS, and some hosts strip the Authorization header. An OAuth signature in the query works everywhere. It puts the
# consumer key in the URL, but never the secret.
Way = Literal["password", "signed header", "signed query"]
WAYS: tuple[Way, ...] = ("password", "signed header", "signed query")

_ROOT = "/wp-json/wc/v3/"
_WHERE = "WooCommerce > Settings > Advanced > REST API"


class Missing(EnclaveError):
    """WooCommerce has no such record, or no such route."""

    def __init__(self, message: str, *, is_route: bool) -> None:
        super().__init__(message, "not_found")
        self.is_route = is_route


class WooClient:
    def __init__(self, address: str, keys: Keys, way: Way) -> None:
        self._password = base64.b64encode(f"{keys.key}:{keys.secret}".encode()).decode()
        self.server = Server("WooCommerce", address, keys.key, keys.secret, self._password)
        self.way = way
        self._keys = keys

    async def get_finding_auth(self, path: str, **query: object) -> HttpReply:
        """Like `get`, but also finds a way to authenticate that works with this host.

        It starts with the way that worked last. It tries the others only while WooCommerce receives no key at all, and
        stops if the key itself is rejected.
        """
        reply = await self._send("GET", path, query)
        if reply.status == httpx2.codes.UNAUTHORIZED and self.way != WAYS[0]:
            self.way = WAYS[0]
            reply = await self._send("GET", path, query)
        for way in WAYS[1:]:
            if reply.status != httpx2.codes.UNAUTHORIZED or _code(reply) == "woocommerce_rest_authentication_error":
                break
            self.way = way
            reply = await self._send("GET", path, query)
        return self._checked(reply)

    async def get(self, path: str, **query: object) -> HttpReply:
        return self._checked(await self._send("GET", path, query))

    async def post(self, path: str, body: object, **query: object) -> HttpReply:
        """Updates use POST too, as some hosts block PUT."""
        return self._checked(await self._send("POST", path, query, body))

    async def _send(self, method: str, path: str, query: Mapping[str, object], body: object = None) -> HttpReply:
        def request() -> httpx2.Request:
            params = {name: str(value) for name, value in query.items() if value is not None}
            headers = {"Cache-Control": "no-cache"}
            if self.way == "password":
                headers["Authorization"] = f"Basic {self._password}"
            elif self.way == "signed header":
                signed = self._signed(method, path, params)
                headers["Authorization"] = "OAuth " + ", ".join(f'{k}="{_encoded(v)}"' for k, v in signed.items())
            else:
                params |= self._signed(method, path, params)
            return self.server.request(method, _ROOT + path, params=params, headers=headers, json=body)

        return await self.server.send(request, is_repeatable=method == "GET")

    def _signed(self, method: str, path: str, params: Mapping[str, str]) -> dict[str, str]:
        """The parameters of one-legged OAuth 1.0a."""
        oauth = {
            "oauth_consumer_key": self._keys.key,
            "oauth_nonce": secrets.token_hex(16),
            "oauth_signature_method": "HMAC-SHA256",
            "oauth_timestamp": str(int(time.time())),
        }
        pairs = "&".join(f"{_encoded(name)}={_encoded(value)}" for name, value in sorted({**params, **oauth}.items()))
        text = "&".join(map(_encoded, (method, self.server.address + _ROOT + path, pairs)))
        signature = hmac.digest(f"{self._keys.secret}&".encode(), text.encode(), "sha256")
        return oauth | {"oauth_signature": base64.b64encode(signature).decode()}

    def _checked(self, reply: HttpReply) -> HttpReply:
        address, status, code = self.server.address, reply.status, _code(reply)
        if 300 <= status < 400:
            raise self._redirected(reply.headers.get("location", ""))
        if reply.data is None:
            page = f"{address} answered with a web page in place of WooCommerce's data (status {status})."
            advice = (
                "Check the address, that Settings > Permalinks in WordPress is not Plain, and that no firewall or "
                "maintenance page is in the way."
            )
            raise (Unanswered if status < 300 else EnclaveError)(f"{page} {advice}")
        if status < 300:
            return reply
        said = self.server.quoted(reply.data.get("message", "") if code else status)
        if status == httpx2.codes.NOT_FOUND:
            raise Missing(
                f"{address} has no WooCommerce that answers. It said {said}", is_route=code == "rest_no_route"
            )
        if status == httpx2.codes.UNAUTHORIZED:
            raise EnclaveError(
                f"WooCommerce did not accept the key for this. It said {said} Check it in {_WHERE}: reading needs "
                "the permission Read, and sending Read/Write.",
                "refused",
            )
        if status == httpx2.codes.FORBIDDEN:
            raise EnclaveError(
                f"The key lacks a permission: its user must be an administrator or a shop manager. It said {said}",
                "refused",
            )
        raise EnclaveError(f"WooCommerce refused. It said {said}", "failed")

    def _redirected(self, location: str) -> EnclaveError:
        site, is_same_route, _ = location.partition("/wp-json/")
        if is_same_route and site.startswith("http") and site != self.server.address:
            return EnclaveError(f"The shop is at {self.server.quoted(site)}. Connect to that address.", "failed")
        return EnclaveError(
            f"{self.server.address} leads to a web page in place of WooCommerce's data. In WordPress, choose anything "
            "but Plain in Settings > Permalinks.",
            "failed",
        )


def _code(reply: HttpReply) -> object:
    return reply.data.get("code") if isinstance(reply.data, dict) else None


def _encoded(text: str) -> str:
    return quote(text, safe="")
