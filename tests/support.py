"""Ways to drive Enclave that many tests share."""

import asyncio
import subprocess
import sys

from enclave.callers import Caller
from enclave.shop import Shop
from enclave.tools.registry import Registry

TESTER = Caller("Test agent", "cli")
COMMAND = [sys.executable, "-m", "enclave"]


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


def enclave(*arguments, stdin=""):
    """Runs the real command."""
    return subprocess.run([*COMMAND, *map(str, arguments)], input=stdin, capture_output=True, encoding="utf-8")
