"""Ties the web view to an open shop: it says which view to show, passes on commits, and finds the page's actions."""

from importlib import import_module

from PySide6.QtCore import QObject
from PySide6.QtWebEngineCore import QWebEnginePage

from enclave.base.callers import Caller
from enclave.store import Topic
from enclave.ui.context import Context
from enclave.ui.page.actions import Actions, Handler
from enclave.ui.page.bridge import Bridge
from enclave.ui.page.sandbox import HOME
from enclave.ui.page.view import PageView
from enclave.ui.theme import theme

PAGE_AGENT = Caller("Agent in the page", "page")
# The modules of this package that the page may call, each by its name. One is loaded when it is first called.
ACTION_MODULES = ("shell", "overview", "why", "analytics", "purchasing")
_RELOADS = 3


class PageHost(QObject):
    def __init__(self, context: Context, view: PageView) -> None:
        super().__init__(view)
        self._context, self._view = context, view
        self._shown: tuple[str, object] = ("overview", None)
        self._reloads = 0
        self.bridge = Bridge(context, PAGE_AGENT, view.channel, self._find_handler)
        view.renderProcessTerminated.connect(self._recover)
        context.changed.connect(self._announce_commit)
        theme().changed.connect(self._announce_theme)

    def show_view(self, view: str, request: object) -> None:
        self._shown = (view, request)
        self.bridge.announce("view", {"view": view, "request": request})

    def _find_handler(self, action: str) -> Handler | None:
        if action == "shell.state":
            return self._state
        if (module := action.partition(".")[0]) not in ACTION_MODULES:
            return None
        actions: Actions = import_module(f"enclave.ui.page.{module}").actions
        return actions.handlers.get(action)

    async def _state(self, context: Context, _: object) -> object:
        return {"view": self._shown[0], "request": self._shown[1], "shop": context.profile}

    def _announce_commit(self, topics: frozenset[Topic]) -> None:
        if names := [topic.name.lower() for topic in topics - {Topic.LOG}]:
            self.bridge.announce("changed", {"topics": names, "shop": self._context.profile})

    def _announce_theme(self) -> None:
        self.bridge.announce("theme", theme().tokens.css())

    def _recover(self, status: QWebEnginePage.RenderProcessTerminationStatus) -> None:
        self.bridge.cancel_all()
        if status != QWebEnginePage.RenderProcessTerminationStatus.NormalTerminationStatus and self._reloads < _RELOADS:
            self._reloads += 1
            self._context.post(self, lambda: self._view.load(HOME))
