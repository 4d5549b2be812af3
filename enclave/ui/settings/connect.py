"""Settings > Connect an agent."""

from PySide6.QtWidgets import QApplication, QComboBox, QLayout, QLineEdit, QWidget

from enclave.agents.mcp_setups import CLAUDE_DESKTOP, add_to_claude_desktop, setups
from enclave.base import formats
from enclave.ui.browser import BrowserLink
from enclave.ui.context import Context
from enclave.ui.privacy_level import LevelChoice
from enclave.ui.widgets import Tone, button, code_box, column, divider, frame, label, row, set_tone

_LIMIT = (
    "Enclave's promises cover an agent that has only Enclave's tools. One that can also run commands or read files, "
    "as Claude Code and Codex can, could read the shop's file like any other program."
)


class ConnectPage(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._setups = setups(context.store.path)
        self._browser = BrowserLink.of(context)
        limit = frame(column(label(_LIMIT, tone="warn", wrap=True), margin=10), "note", "warn")
        self.setLayout(
            column(
                LevelChoice(context), self._lay_out_mcp(), limit, divider(), self._lay_out_browser(), None, spacing=12
            )
        )
        self._browser.changed.connect(self._show_browser)
        self._show_setup(0)
        self._show_browser()

    def _lay_out_mcp(self) -> QLayout:
        client = QComboBox()
        client.setAccessibleName("Client")
        client.setMinimumWidth(170)
        client.addItems([setup.client for setup in self._setups])
        client.currentIndexChanged.connect(self._show_setup)
        self._where, self._text = label(role="muted", wrap=True), code_box("Configuration")
        self._text.setFixedHeight(140)
        self._copied = label(role="small", tone="good")
        heading = row(
            label("An MCP client", "heading"), None, self._copied, client, button("Copy", self._copy, icon_name="copy")
        )
        self._add, self._added = button("Add it to Claude Desktop", self._add_to_claude), label(wrap=True)
        adding = row(self._add, self._added)
        adding.setStretch(1, 1)
        return column(heading, self._where, self._text, adding)

    def _lay_out_browser(self) -> QLayout:
        self._browser_state = label(role="muted", wrap=True)
        self._address = QLineEdit(readOnly=True)
        self._address.setAccessibleName("Secret address")
        self._disconnect = button("Disconnect", self._browser.close, "danger")
        heading = row(
            label("A browser", "heading"), None, self._disconnect, button("Open in browser", self._browser.open)
        )
        return column(heading, self._browser_state, self._address)

    def _show_setup(self, index: int) -> None:
        self._where.setText(self._setups[index].where)
        self._text.setPlainText(self._setups[index].text)
        self._add.setVisible(self._setups[index].client == CLAUDE_DESKTOP)
        for note in (self._copied, self._added):
            note.clear()

    def _add_to_claude(self) -> None:
        def say(text: str, tone: Tone) -> None:
            self._added.setText(text)
            set_tone(self._added, tone)

        self._context.work(
            self,
            lambda: add_to_claude_desktop(self._context.store.path),
            lambda _: say("Added. Quit Claude and start it again.", "good"),
            lambda error: say(error.message, "bad"),
        )

    def _copy(self) -> None:
        QApplication.clipboard().setText(self._text.toPlainText())
        self._copied.setText("Copied")

    def _show_browser(self) -> None:
        url = self._browser.url
        self._address.setText(url or "")
        self._address.setVisible(url is not None)
        self._disconnect.setVisible(url is not None)
        self._browser_state.setText(
            f"On, with {formats.counted(self._browser.pages, 'page')} connected. Keep this address to yourself: "
            "any program on this computer that has it can call the tools."
            if url
            else "Off. Opens a page that offers the tools to your browser's agent over WebMCP. It shows no shop data, "
            "and you still approve every change here."
        )
