"""Serves the tools to an outside browser."""

from PySide6.QtWidgets import QMenu

from enclave.ui.browser.link import BrowserLink
from enclave.ui.context import Context

__all__ = ["BrowserLink", "add_browser_actions"]


def add_browser_actions(context: Context, menu: QMenu) -> None:
    """Called once for each window, with its Agent menu."""
    link = BrowserLink.of(context)
    menu.addSeparator()
    menu.addAction("Open in &browser").triggered.connect(link.open)
    disconnect = menu.addAction("&Disconnect browser")
    disconnect.triggered.connect(link.close)
    disconnect.setEnabled(False)
    link.changed.connect(lambda: disconnect.setEnabled(link.url is not None))
