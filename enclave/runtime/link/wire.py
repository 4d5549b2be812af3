"""The link's transport: lines of JSON over a socket that only this user can use.

The holder leaves its address and two secrets in a private file beside the store. Each side proves itself with one
of them, so that no other user's process is served, and no client talks to a stranger at a stale address. The address
names the store, since the file may have been copied along with its folder.
"""

import asyncio
import contextlib
import json
import secrets
import shutil
import sys
import tempfile
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from enclave.base.errors import EnclaveError
from enclave.base.home import write_privately

Message = dict[str, Any]

LONGEST_LINE = 16_000_000
_HANDSHAKE_SECONDS = 10
_LONGEST_SOCKET_FOLDER = 60  # a socket's whole path must fit in about 100 bytes


@dataclass
class HolderAddress:
    store: str
    socket: str | None = None
    port: int | None = None
    client_secret: str = field(default_factory=secrets.token_hex)
    holder_secret: str = field(default_factory=secrets.token_hex)

    def is_for(self, store: Path) -> bool:
        """Comparing paths is enough: before each commit, the holder checks that its file is still the one there."""
        return Path(self.store) == store.resolve() or store.samefile(self.store)


class Wire:
    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader, self._writer = reader, writer

    def send(self, **message: object) -> None:
        if not self._writer.is_closing():
            self._writer.write(json.dumps(message, default=str).encode() + b"\n")

    async def receive(self) -> Message | None:
        """None once the other side has gone, or has sent something other than a JSON object."""
        try:
            message = json.loads(await self._reader.readline())
        except (OSError, ValueError, RecursionError):
            return None
        return message if isinstance(message, dict) else None

    async def shows(self, secret: str) -> bool:
        with contextlib.suppress(TimeoutError):
            message = await asyncio.wait_for(self.receive(), _HANDSHAKE_SECONDS) or {}
            return secrets.compare_digest(ascii(message.get("secret")), ascii(secret))
        return False

    async def close(self) -> None:
        """Delivers what has been sent, unless the other side has stopped reading."""
        self._writer.close()
        with contextlib.suppress(OSError):
            await asyncio.wait_for(self._writer.wait_closed(), 2)


def address_file(store: Path) -> Path:
    return store.resolve().with_name(store.resolve().name + ".link")


@contextlib.asynccontextmanager
async def listening(store: Path, serve: Callable[[Wire], Awaitable[None]]) -> AsyncIterator[None]:
    address = HolderAddress(str(store))

    async def greet(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        wire = Wire(reader, writer)
        try:
            if await wire.shows(address.client_secret):
                wire.send(secret=address.holder_secret)
                await serve(wire)
        finally:
            writer.close()

    with contextlib.ExitStack() as cleanup:
        try:
            if sys.platform == "win32":
                server = await asyncio.start_server(greet, "127.0.0.1", limit=LONGEST_LINE)
                address.port = server.sockets[0].getsockname()[1]
            else:
                short = len(tempfile.gettempdir()) <= _LONGEST_SOCKET_FOLDER
                folder = tempfile.mkdtemp(prefix="enclave-", dir=None if short else "/tmp")
                cleanup.callback(shutil.rmtree, folder, ignore_errors=True)
                address.socket = f"{folder}/link"
                server = await asyncio.start_unix_server(greet, address.socket, limit=LONGEST_LINE)
            cleanup.callback(server.close)
            write_privately(address_file(store), json.dumps(asdict(address)))
        except OSError as error:
            raise EnclaveError(f"{store} cannot be opened: {error.strerror}.", "failed") from error
        cleanup.callback(address_file(store).unlink, missing_ok=True)
        yield


async def dial(store: Path) -> Wire | None:
    """A wire to the store's holder, or None if nobody answers."""
    try:
        address = HolderAddress(**json.loads(address_file(store).read_bytes()))
        if not address.is_for(store):
            return None
        if sys.platform == "win32":
            wire = Wire(*await asyncio.open_connection("127.0.0.1", address.port, limit=LONGEST_LINE))
        else:
            wire = Wire(*await asyncio.open_unix_connection(address.socket, limit=LONGEST_LINE))
    except (OSError, TypeError, ValueError):
        return None
    wire.send(secret=address.client_secret)
    if await wire.shows(address.holder_secret):
        return wire
    await wire.close()
    return None
