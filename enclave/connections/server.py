"""HTTP requests to a platform, with retries. Every failure becomes a plain message that contains no secret."""

import asyncio
import codecs
import contextlib
import html
import ssl
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import cache
from typing import Any, TypeVar

import httpx2
import pydantic_core
from pydantic import TypeAdapter, ValidationError

from enclave.base.errors import EnclaveError
from enclave.base.loopback import is_local

T = TypeVar("T")

# In seconds: the time-out for a reply, the pause before each retry, and the longest Retry-After that is honoured.
TIMEOUT = 60.0
PAUSES = (0.5, 2.0, 5.0)
_LONGEST_PAUSE = 120


class Unanswered(EnclaveError):
    """The server may or may not have done what was asked."""

    def __init__(self, message: str) -> None:
        super().__init__(message, "failed")


@dataclass(frozen=True)
class HttpReply:
    status: int
    headers: Mapping[str, str]
    # None if the body is no JSON, such as a web page.
    data: Any

    @property
    def sent_at(self) -> datetime:
        """When the reply was sent, by the server's clock."""
        with contextlib.suppress(KeyError, ValueError):
            return parsedate_to_datetime(self.headers["date"]).astimezone(UTC)
        return datetime.now(UTC)


class Server:
    def __init__(self, name: str, address: str, *secrets: str) -> None:
        self.name, self.address = name, address
        self.secrets = set(filter(None, secrets))
        # Redirects are not followed, since the key must go nowhere but to the address that it was entered for.
        proxies: dict[str, None] = {"all://": None} if is_local(address) else {}
        self._client = httpx2.AsyncClient(
            timeout=TIMEOUT, headers={"User-Agent": "Enclave"}, mounts=proxies, verify=_tls()
        )

    async def close(self) -> None:
        await self._client.aclose()

    def request(self, method: str, path: str, **parts: Any) -> httpx2.Request:
        return self._client.build_request(method, self.address + path, **parts)

    async def send(self, request: Callable[[], httpx2.Request], *, is_repeatable: bool) -> HttpReply:
        """Sends a request, with retries.

        Unless `is_repeatable`, it retries only if the server certainly did nothing.
        """
        for pause in PAUSES:
            try:
                return await self._once(request())
            except _Busy as busy:
                if busy.seconds > _LONGEST_PAUSE:
                    raise
                await asyncio.sleep(max(pause, busy.seconds))
            except Unanswered:
                if not is_repeatable:
                    raise
                await asyncio.sleep(pause)
        return await self._once(request())

    def parsed(self, shape: type[T], data: object) -> T:
        try:
            return _adapter(shape).validate_python(data)  # type: ignore[arg-type, no-any-return]
        except ValidationError as error:
            place = ".".join(part for part in error.errors()[0]["loc"] if isinstance(part, str)) or "the reply"
            raise Unanswered(
                f"{self.name} sent something that Enclave does not understand, at {self.quoted(place)}."
            ) from None

    def quoted(self, said: object) -> str:
        """Quotes the server's text for a message: shortened, and without secrets or control characters."""
        text = html.unescape(str(said))
        for secret in sorted(self.secrets, key=len, reverse=True):
            text = text.replace(secret, "…")
        return '"' + "".join(each if each.isprintable() else " " for each in text[:240]) + '"'

    async def _once(self, request: httpx2.Request) -> HttpReply:
        # `from None` drops the original exceptions, since they hold the request with its credentials.
        try:
            response = await self._client.send(request)
        except (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError) as error:
            raise self._unreachable(error) from None
        except httpx2.TimeoutException:
            raise Unanswered(f"{self.name} did not answer in time.") from None
        except httpx2.HTTPError:
            raise Unanswered(f"{self.name}'s reply was cut off.") from None
        if response.status_code == httpx2.codes.TOO_MANY_REQUESTS:
            wait = response.headers.get("retry-after", "").partition(".")[0]
            raise _Busy(self.name, int(wait) if wait.isdecimal() else 0)
        if response.is_server_error:
            raise Unanswered(f"{self.name} has a problem of its own (error {response.status_code}). Try again later.")
        body = response.content.removeprefix(codecs.BOM_UTF8)
        try:
            return HttpReply(response.status_code, response.headers, pydantic_core.from_json(body))
        except ValueError:
            if response.is_success and body.lstrip()[:1] in b"[{":
                raise Unanswered(f"{self.name}'s reply was cut off.") from None
            return HttpReply(response.status_code, response.headers, None)

    def _unreachable(self, error: Exception) -> EnclaveError:
        if "certificate" in str(error).lower():
            return EnclaveError(f"The certificate of {self.address} cannot be trusted, so nothing was sent.", "failed")
        return EnclaveError(f"{self.address} cannot be reached. Check the address and the network.", "failed")


class _Busy(EnclaveError):
    def __init__(self, name: str, seconds: int) -> None:
        super().__init__(f"{name} is limiting how often it is asked. Try again in a few minutes.", "failed")
        self.seconds = seconds


@cache
def _tls() -> ssl.SSLContext:
    """Shared by all clients, since loading the certificates is slow and would block the event loop at every sync."""
    return httpx2.create_ssl_context()


@cache
def _adapter(shape: type) -> TypeAdapter[Any]:
    return TypeAdapter(shape)
