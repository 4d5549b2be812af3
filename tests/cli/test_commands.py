import json
import os
import subprocess

import pytest

from tests.support import COMMAND, enclave


def test_demo_never_overwrites(tmp_path):
    path = tmp_path / "new folder" / "shop.duckdb"
    assert enclave("demo", "--store", path).returncode == 0
    path.write_text("mine")
    again = enclave("demo", "--store", path)
    assert (again.returncode, "already exists" in again.stderr, path.read_text()) == (1, True, "mine")


def test_without_a_store_a_command_uses_the_users_own_demo(home):
    tools = json.loads(enclave("tools").stdout)
    assert {tuple(tool) for tool in tools} == {("name", "title", "description", "inputSchema", "annotations")}
    assert [path.name for path in home.iterdir()] == ["northwind-demo.duckdb"]


def test_one_call_exits_by_its_outcome(demo_path):
    good, bad = (enclave("call", "get_product", text, "--store", demo_path) for text in ('{"query": "nimbus"}', "{"))
    assert (good.returncode, json.loads(good.stdout)["name"]) == (0, "Nimbus Charging Dock")
    assert (bad.returncode, json.loads(bad.stdout)["code"]) == (1, "invalid")


def test_each_line_gets_one_reply_however_bad_it_is(demo_path):
    lines = ['{"tool": "list_low_stock"}', "", "nonsense", "[1]", '{"tool": "抹茶\\ud800"}', "[" * 100_000]
    done = enclave("call", "--store", demo_path, stdin="\n".join(lines))
    codes = [json.loads(line).get("code") for line in done.stdout.splitlines()]
    assert (done.returncode, codes) == (0, [None, "invalid", "invalid", "unknown_tool", "invalid"])


def test_arguments_nested_about_as_deep_as_python_can_read_are_invalid(demo_path):
    lines = [f'{{"tool": "run_sql", "args": {{"sql": {"[" * depth}{"]" * depth}}}}}' for depth in range(950, 1000)]
    done = enclave("call", "--store", demo_path, stdin="\n".join(lines))
    assert (done.returncode, [json.loads(line)["code"] for line in done.stdout.splitlines()]) == (0, ["invalid"] * 50)


def test_a_missing_store_is_a_plain_message_and_makes_no_file(tmp_path):
    for command in (["tools"], ["call"], []):
        done = enclave(*command, "--store", tmp_path / "typo.duckdb")
        assert (done.returncode, done.stderr.startswith("There is no store at")) == (1, True)
    assert not (tmp_path / "typo.duckdb").exists()


def test_without_a_screen_the_window_says_so(demo_path):
    screens = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {name: value for name, value in os.environ.items() if name not in screens}
    done = subprocess.run([*COMMAND, "--store", demo_path], env=environment, capture_output=True, text=True)
    assert (done.returncode, done.stderr.startswith("There is no screen")) == (1, True)


def test_version():
    assert enclave("--version").stdout.startswith("enclave 0.")


@pytest.mark.parametrize("zone", ["Pacific/Kiritimati", "Pacific/Pago_Pago"])
def test_a_day_is_the_same_in_every_time_zone(demo_path, monkeypatch, zone):
    monkeypatch.setenv("TZ", zone)
    sql = "SELECT max(order_date), max(order_date)::TIMESTAMPTZ, date_trunc('month', max(order_date)) FROM orders"
    reply = json.loads(enclave("call", "run_sql", json.dumps({"sql": sql}), "--store", demo_path).stdout)
    assert reply["rows"] == [["2025-03-31", "2025-03-31", "2025-03-01"]]
