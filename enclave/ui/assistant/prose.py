"""A message of a conversation, in a text box that grows to fit it."""

from collections.abc import Callable
from functools import cache

from PySide6.QtCore import QByteArray, Qt, QTimer, QUrl
from PySide6.QtGui import QTextOption
from PySide6.QtWidgets import QSizePolicy, QTextBrowser

_REDRAW_MS = 50
# A translucent grey suits both themes.
_STYLE = """
    p, ul, ol, pre, table, blockquote { margin-top: 0; margin-bottom: 8px; }
    h1, h2, h3, h4, h5, h6 { font-size: medium; font-weight: 600; margin-top: 6px; margin-bottom: 4px; }
    p, li { line-height: 115%; }
    strong, th { font-weight: 600; }
    pre { white-space: pre-wrap; }
    code { font-size: 12px; background-color: rgba(128, 128, 128, 0.14); }
    table { font-size: 12px; margin-top: 6px; }
    th, td { padding: 3px 8px 3px 0; text-align: left; }
"""


class Prose(QTextBrowser):
    """Unlike a label, it breaks a word that is wider than the panel, and scrolls such a table."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setStyleSheet("QTextBrowser { background: transparent; border: none; padding: 0; }")
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.horizontalScrollBar().rangeChanged.connect(self._fit)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setFixedHeight(0)
        self._markdown = ""
        self._redraw = QTimer(self, singleShot=True, interval=_REDRAW_MS)
        self._redraw.timeout.connect(self._draw)
        document = self.document()
        document.setDocumentMargin(0)
        document.setIndentWidth(18)
        document.setDefaultStyleSheet(_STYLE)
        document.documentLayout().documentSizeChanged.connect(self._fit)

    def show_markdown(self, markdown: str) -> None:
        self._markdown = markdown
        self._draw()

    def add_markdown(self, more: str) -> None:
        """Appends streamed text. Redraws are batched, since pieces arrive much faster than is worth drawing."""
        self._markdown += more
        if not self._redraw.isActive():
            self._redraw.start()

    def loadResource(self, kind: int, name: QUrl | str) -> QByteArray:
        """Loads nothing. The renderer makes no images, and this is a second guard against them."""
        return QByteArray()

    def _draw(self) -> None:
        html = _renderer()(self._markdown)
        if "<table>" in html:  # or its figures would be broken to fit
            self.setWordWrapMode(QTextOption.WrapMode.WordWrap)
        self.setHtml(html)

    def _fit(self) -> None:
        bar = self.horizontalScrollBar()
        self.setFixedHeight(round(self.document().size().height()) + (bar.sizeHint().height() if bar.maximum() else 0))


@cache
def _renderer() -> Callable[[str], str]:
    """HTML, images and links stay the text that they were written as, so that none can hide an address."""
    from markdown_it import MarkdownIt

    markdown = MarkdownIt("commonmark", {"html": False, "breaks": True}).enable(["table", "strikethrough"])
    return markdown.disable(["image", "link", "autolink", "reference"]).render
