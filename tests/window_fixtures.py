"""Fixtures for tests of the real window."""

import logging

import pytest

from enclave.runtime.link.taking import take_for_window
from enclave.runtime.loop import ToolLoop
from enclave.ui.app import Launcher
from enclave.ui.startup import prepare_qt
from tests.driver import Driver

prepare_qt()


@pytest.fixture
def app_on(qtbot, caplog):
    """`app_on(path)` opens the window. An error logged by the window or by the page's script fails the test."""
    with ToolLoop() as loop:
        launcher = Launcher(loop)

        def open_window(path):
            workspace = launcher.show(loop.run(take_for_window(path)))
            launcher.window.resize(1280, 720)
            driver = Driver(qtbot, launcher)
            driver.until(lambda: workspace.tools.names)
            return driver

        yield open_window
        launcher.close()
        launcher.garbage.hand_back()
    records = caplog.get_records("setup") + caplog.get_records("call")
    assert [r.getMessage() for r in records if r.levelno >= logging.ERROR and r.name.startswith("enclave.ui")] == []


@pytest.fixture
def app(app_on, demo_path):
    return app_on(demo_path)
