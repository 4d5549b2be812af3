"""Ways to drive Enclave that many tests share."""

import asyncio
import json
import subprocess
import sys
import time
from datetime import date
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from enclave.base import clock
from enclave.base.callers import Caller
from enclave.shop import Shop
from enclave.store import Profile, Store, backups, ledger
from enclave.store.locations import MAIN
from enclave.tools.registry import Registry

TESTER = Caller("Test agent", "cli")
COMMAND = [sys.executable, "-m", "enclave"]


def new_store(path, **profile):
    """As `Store.create`, but from a copy: making the schema for every test would be a tenth of the suite's time."""
    path.write_bytes(_empty_store(**profile))
    return path


@cache
def _empty_store(**profile):
    with TemporaryDirectory() as folder:
        Store.create(path := Path(folder) / "empty.duckdb", Profile(**profile)).close()
        return path.read_bytes()


class Agent:
    """`agent("run_sql", sql=...)` goes through the real call path, and returns the reply as a dict."""

    def __init__(self, path):
        self.shop = Shop(path)
        self.store = self.shop.store
        self.registry = Registry(self.shop)
        self.received = []
        self._runner = asyncio.Runner()

    def __call__(self, tool, /, **arguments):
        self.received.append(self.run(self.registry.call(tool, arguments, TESTER)))
        return self.received[-1].body

    def offered(self):
        return [tool.name for tool in self.run(self.registry.offered())]

    def run(self, coroutine):
        return self._runner.run(coroutine)

    def close(self):
        self._runner.close()
        self.shop.close()


def set_stock(db, stock, day=None):
    """Counts products, by their ids, as an import would: at the main location, and with no entry in the history."""
    day = day or max(clock.today(), db.value("SELECT max(order_date) FROM orders") or date.min)
    ledger.record(db, [ledger.Movement(key, MAIN, "count", day, units) for key, units in stock.items()])


def back_up(store):
    with store.backed_up("import"):
        return backups.newest_first(store.path)[0]


def enclave(*arguments, stdin=""):
    """Runs the real command."""
    return subprocess.run([*COMMAND, *map(str, arguments)], input=stdin, capture_output=True, encoding="utf-8")


class Conversation:
    """A running `enclave call`, which answers line by line."""

    def __init__(self, path):
        command = [*COMMAND, "call", "--store", str(path)]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.communicate(timeout=60)

    def __call__(self, tool, /, **arguments):
        self.send(tool, **arguments)
        return self.receive()

    def send(self, tool, /, **arguments):
        self.process.stdin.write(json.dumps({"tool": tool, "args": arguments}).encode() + b"\n")
        self.process.stdin.flush()

    def receive(self):
        return json.loads(self.process.stdout.readline())


def eventually(find, seconds=45):
    """Waits, without Qt, until `find()` is true, and returns it."""
    deadline = time.monotonic() + seconds
    while not (found := find()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return found
