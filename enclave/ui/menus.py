"""The menu bar."""

from collections.abc import Callable
from functools import partial
from importlib import metadata

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar

from enclave import error_log
from enclave.ui.activity.log import show_what_left_today
from enclave.ui.browser import add_browser_actions
from enclave.ui.context import Context
from enclave.ui.prompts import inform
from enclave.ui.sidebar import VIEWS


def add_menus(context: Context, bar: QMenuBar, toggle_rail: QAction) -> None:
    file = bar.addMenu("&File")
    _add(file, "&Import…", lambda: context.import_wanted.emit([]), "Ctrl+I")
    _add(file, "&Settings…", lambda: context.settings_wanted.emit("Shop"), "Ctrl+,")
    _add(file, "&Quit", context.window.close, "Ctrl+Q")

    view = bar.addMenu("&View")
    for number, (name, (title, _)) in enumerate(VIEWS.items(), 1):
        _add(view, title, partial(context.view_wanted.emit, name, None), f"Ctrl+{number}")
    view.addSeparator()
    toggle_rail.setShortcut("Ctrl+J")
    view.addAction(toggle_rail)

    agent = bar.addMenu("A&gent")  # Alt+A approves
    _add(agent, "What &left today", lambda: show_what_left_today(context), "Ctrl+L")
    _add(agent, "&Connect an agent…", lambda: context.settings_wanted.emit("Connect an agent"))
    add_browser_actions(context, agent)

    _add(bar.addMenu("&Help"), "&About Enclave", lambda: inform(context.window, "About Enclave", _about()))


def _add(menu: QMenu, text: str, chosen: Callable[[], object], keys: str = "") -> QAction:
    action = menu.addAction(text)
    action.setShortcut(QKeySequence(keys))
    action.triggered.connect(lambda: chosen())
    return action


def _about() -> str:
    version = metadata.version
    return (
        f"Enclave {version('enclave')}\n\n"
        "A back-office for your shop, on your own computer. AI agents get answers, never rows, "
        "and every change waits for you.\n\n"
        f"Built with Qt for Python {version('PySide6')} (LGPL), DuckDB {version('duckdb')}, Apache ECharts, "
        "the Inter typeface and Lucide icons.\n\n"
        f"Unexpected errors are written to {error_log.path()}."
    )
