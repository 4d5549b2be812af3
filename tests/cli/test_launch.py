"""The real command opens its window first, and its shop afterwards."""

import subprocess
import sys

from enclave.runtime.link.wire import address_file
from tests.support import COMMAND, enclave


def test_a_launched_window_answers_a_call_that_loads_no_database_library(qtbot, demo_path):
    with subprocess.Popen([*COMMAND, "--store", demo_path], stderr=subprocess.DEVNULL) as window:
        try:
            qtbot.waitUntil(address_file(demo_path).exists, timeout=60_000)
            call = [sys.executable, "-X", "importtime", *COMMAND[1:], "call", "get_schema", "--store", demo_path]
            done = subprocess.run(call, capture_output=True, text=True)
        finally:
            window.terminate()
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert (done.returncode, "asyncio" in loaded, loaded & {"duckdb", "pydantic"}) == (0, True, set())
    assert (window.returncode, address_file(demo_path).exists()) == (0, False)


def test_the_empty_window_needs_no_database_library():
    script = "import sys, enclave.cli, enclave.ui.startup; print({'duckdb', 'pydantic'} & sys.modules.keys())"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "set()\n"


def test_a_damaged_store_closes_the_empty_window_and_says_why(tmp_path):
    (path := tmp_path / "shop.duckdb").write_text("not a store")
    done = enclave("--store", path)
    assert (done.returncode, path.read_text()) == (1, "not a store")
    assert done.stderr.splitlines()[-1].startswith(f"{path} is damaged")
