"""The one web view, which draws Overview, Analytics and Purchasing. It starts to load before a shop is open."""

import logging

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWebEngineCore import QWebEnginePage
from PySide6.QtWebEngineWidgets import QWebEngineView

from enclave.ui.page.channel import Channel
from enclave.ui.page.sandbox import HOME, SandboxedPage, profile
from enclave.ui.theme import theme


class _Page(SandboxedPage):
    def javaScriptConsoleMessage(
        self, level: QWebEnginePage.JavaScriptConsoleMessageLevel, message: str, line: int, source: str
    ) -> None:
        if level == QWebEnginePage.JavaScriptConsoleMessageLevel.ErrorMessageLevel:
            logging.getLogger(__name__).error("%s:%s: %s", source, line, message)


class PageView(QWebEngineView):
    def __init__(self) -> None:
        super().__init__()
        self.channel = Channel(self)
        self.setPage(_Page(profile(), self))
        self.page().setWebChannel(self.channel)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.setAccessibleName("Page")
        self.setAcceptDrops(False)  # dropped files go to the window, to be imported
        self._follow_theme()
        theme().changed.connect(self._follow_theme)
        self.load(HOME)

    def _follow_theme(self) -> None:
        self.page().setBackgroundColor(QColor(theme().tokens.surface))
