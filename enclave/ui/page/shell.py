"""What any of the page's views may ask of the window."""

from typing import Any

from enclave.screen import View
from enclave.ui.context import Context
from enclave.ui.page.actions import Actions

actions = Actions("shell")


@actions.native
def open_view(context: Context, view: View, request: dict[str, Any] | None = None) -> None:
    context.view_wanted.emit(view, request)


@actions.native
def start_import(context: Context) -> None:
    context.import_wanted.emit([])


@actions.native
def start_connecting(context: Context) -> None:
    context.connection_wanted.emit()


@actions.native
def tell(context: Context, message: str, bad: bool = False) -> None:
    context.told.emit(message, "bad" if bad else None)
