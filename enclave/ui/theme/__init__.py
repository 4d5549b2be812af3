"""Dresses the application in the light or the dark tokens, as the system asks or the operator chose."""

import tempfile
from functools import cache
from pathlib import Path
from string import Template
from typing import Literal

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication

from enclave.base import home
from enclave.ui.theme.tokens import DARK, LIGHT, Tokens
from enclave.ui.web_files import WEB

APPEARANCE_FILE = "appearance.json"
_HERE = Path(__file__).parent
_PALETTE = {
    "Window": "surface",
    "Base": "surface",
    "AlternateBase": "canvas",
    "Button": "surface",
    "WindowText": "text",
    "Text": "text",
    "ButtonText": "text",
    "PlaceholderText": "muted",
    "Highlight": "selected",
    "HighlightedText": "text",
    "Link": "series_1",
}


Look = Literal["system", "light", "dark"]


class Theme(QObject):
    changed = Signal()

    def __init__(self, app: QApplication) -> None:
        super().__init__(app)
        self.tokens = LIGHT
        self.look = home.preference(APPEARANCE_FILE, "look") or "system"
        self._app = app
        self._sheet_icons = tempfile.TemporaryDirectory(prefix="enclave-icons-")
        app.setStyle("Fusion")
        for file in (WEB / "vendor" / "inter").glob("*.otf"):
            QFontDatabase.addApplicationFont(str(file))
        font = QFont("Inter")
        font.setPixelSize(13)
        app.setFont(font)
        app.styleHints().colorSchemeChanged.connect(self._follow)
        self._follow()

    def choose(self, look: Look) -> None:
        from enclave.ui.window_state import Appearance  # loads pydantic, which the empty window does without

        self.look = look
        self._follow()
        Appearance(look=look).save()

    def wear(self, tokens: Tokens) -> None:
        self.tokens = tokens
        colours = tokens.colours()
        palette = QPalette(QColor(tokens.surface))
        for role, token in _PALETTE.items():
            palette.setColor(QPalette.ColorRole[role], QColor(colours[token]))
        for role in ("WindowText", "Text", "ButtonText"):
            palette.setColor(QPalette.ColorGroup.Disabled, QPalette.ColorRole[role], QColor(tokens.muted))
        # A style sheet takes its images from files, and cannot tint them.
        icons = Path(tempfile.mkdtemp(dir=self._sheet_icons.name))
        for name, colour in (("check", tokens.surface), ("chevron-down", tokens.muted), ("chevron-up", tokens.muted)):
            (icons / f"{name}.svg").write_bytes(_svg(name, colour))
        sheet = Template((_HERE / "style.qss").read_text(encoding="utf-8"))
        self._app.setPalette(palette)
        self._app.setStyleSheet(sheet.substitute(colours, icons=icons.as_posix()))
        self.changed.emit()

    def _follow(self) -> None:
        system_is_dark = self._app.styleHints().colorScheme() == Qt.ColorScheme.Dark
        self.wear(DARK if self.look == "dark" or (self.look == "system" and system_is_dark) else LIGHT)


@cache
def theme() -> Theme:
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    return Theme(app)


@cache
def icon(name: str) -> QIcon:
    """One of the Lucide icons in icons/, in a grey that reads on both themes."""
    renderer = QSvgRenderer(_svg(name, "#7d7f89"))
    pixmap = QPixmap(64, 64)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        renderer.render(painter)
    return QIcon(pixmap)


def app_icon() -> QIcon:
    return QIcon(str(WEB / "icon.svg"))


def tabular(font: QFont) -> QFont:
    """The font with figures of equal width, so that columns of numbers line up."""
    font.setFeature(QFont.Tag("tnum"), 1)
    return font


def _svg(name: str, colour: str) -> bytes:
    return (_HERE / "icons" / f"{name}.svg").read_bytes().replace(b"currentColor", colour.encode())
