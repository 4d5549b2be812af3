"""Serves the tools to an outside browser."""

from PySide6.QtWidgets import QMenu

from enclave.ui.context import Context


def add_browser_actions(context: Context, menu: QMenu) -> None:
    """Called once for each window, with its Agent menu."""
