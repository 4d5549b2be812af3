"""The menu bar."""

import sys
from collections.abc import Callable
from functools import partial
from importlib import metadata

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar

from enclave.base import error_log
from enclave.ui import desktop_entry, shops
from enclave.ui.activity.what_left import show_what_left_today
from enclave.ui.browser import add_browser_actions
from enclave.ui.context import Context
from enclave.ui.prompts import inform
from enclave.ui.sidebar import VIEWS
from enclave.ui.theme import Look, theme

_LOOKS: dict[Look, str] = {"system": "As the &system", "light": "&Light", "dark": "&Dark"}


def add_menus(context: Context, bar: QMenuBar, toggle_rail: QAction, find: Callable[[], object]) -> None:
    _fill_file_menu(context, bar.addMenu("&File"))

    view = bar.addMenu("&View")
    for number, (name, (title, _)) in enumerate(VIEWS.items(), 1):
        _add(view, title, partial(context.view_wanted.emit, name, None), f"Ctrl+{number}")
    view.addSeparator()
    _add(view, "&Search", find, "Ctrl+F")
    toggle_rail.setShortcut("Ctrl+J")
    view.addAction(toggle_rail)
    _fill_appearance_menu(view.addMenu("&Appearance"))

    agent = bar.addMenu("A&gent")  # Alt+A approves
    _add(agent, "What &left today", lambda: show_what_left_today(context), "Ctrl+L")
    _add(agent, "&Connect an agent…", lambda: context.settings_wanted.emit("Connect an agent"))
    add_browser_actions(context, agent)

    help_menu = bar.addMenu("&Help")
    if sys.platform == "linux":
        added = "Enclave is now in your desktop's applications menu."
        install = partial(context.work, context, desktop_entry.install, lambda _: context.tell(added))
        _add(help_menu, "Add to the applications &menu", install)
    _add(help_menu, "&About Enclave", lambda: inform(context.window, "About Enclave", _about()))


def _fill_file_menu(context: Context, menu: QMenu) -> None:
    _add(menu, "&New shop…", partial(shops.new_shop, context), "Ctrl+N")
    _add(menu, "&Open…", partial(shops.open_shop, context), "Ctrl+O")
    recent = menu.addMenu("Re&cent")
    recent.aboutToShow.connect(partial(shops.fill_recent_menu, context, recent))
    menu.addSeparator()
    _add(menu, "Connect &your shop…", context.connection_wanted.emit)
    _add(menu, "&Import…", lambda: context.import_wanted.emit([]), "Ctrl+I")
    _add(menu, "&Past imports…", partial(_show_past_imports, context))
    _add(menu, "&Restore…", partial(shops.restore_backup, context))
    _add(menu, "Reset &demo…", partial(shops.reset_demo, context)).setVisible(context.profile.is_demo)
    menu.addSeparator()
    _add(menu, "&Settings…", lambda: context.settings_wanted.emit("Shop"), "Ctrl+,")
    _add(menu, "&Quit", context.window.close, "Ctrl+Q")


def _show_past_imports(context: Context) -> None:
    from enclave.ui.importing.past import PastImportsDialog  # the importer is slow to load

    PastImportsDialog(context).open()


def _fill_appearance_menu(menu: QMenu) -> None:
    group = QActionGroup(menu)
    for look, title in _LOOKS.items():
        action = group.addAction(_add(menu, title, partial(theme().choose, look)))
        action.setCheckable(True)
        action.setChecked(look == theme().look)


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
