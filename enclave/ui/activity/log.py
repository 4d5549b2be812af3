"""The activity log: every call, and on a click its arguments and the exact reply."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QSplitter, QWidget

from enclave.base import clock, formats
from enclave.store import Topic
from enclave.ui.context import Context
from enclave.ui.table import DataTable, Listing, Row, Sort, TableColumn, TagColumn
from enclave.ui.widgets import Placeholder, SearchBox, Tone, code_box, column, frame, icon_button, label, row


def _tone(call: Row) -> Tone | None:
    return None if call["outcome"] == "ok" else "warn"


_WHEN = TableColumn("called_at", "When", "moment", 70)
_TOOL = TableColumn("tool", "Tool", tone=_tone)
_BYTES = TableColumn("bytes", "Bytes", "number", 50)
_CALLER = TableColumn("caller", "Caller")
_OUTCOME = TagColumn("outcome", "Outcome", width=80, tone=_tone)
_ARGUMENTS = TableColumn("arguments", "Arguments")
_BRIEF = (_WHEN, _TOOL, _BYTES)
_FULL = (_WHEN, _CALLER, _TOOL, _ARGUMENTS, _OUTCOME, _BYTES)
_EXPORTED = (*_FULL, TableColumn("reply", "Reply"))


class ActivityLog(QWidget):
    def __init__(self, context: Context, *, wide: bool = False) -> None:
        super().__init__()
        self.search = SearchBox("Search calls and replies")
        self._today = QCheckBox("Today only", self)
        self._today.setChecked(wide)
        self._today.setVisible(wide)
        self._empty = Placeholder()
        self.table = DataTable(
            context,
            "Activity log",
            _FULL if wide else _BRIEF,
            self._listing(),
            Sort("called_at", descending=True),
            {Topic.LOG},
            self._empty,
        )
        self._about = label(role="small", wrap=True)
        self._arguments, self._reply = code_box("Arguments"), code_box("Exact reply")
        self._arguments.setMaximumHeight(72)
        reply = label("The exact reply", "small")
        self._detail = frame(column(6, self._about, self._arguments, reply, self._reply, spacing=4))
        split = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=0)
        split.addWidget(self.table)
        split.addWidget(self._detail)
        split.setSizes([1000, 1000])
        export = icon_button("download", "Export the log", lambda: self.table.export(_EXPORTED))
        layout = column(row(self.search, self._today, export), margin=0 if wide else 12)
        layout.addWidget(split, 1)
        self.setLayout(layout)
        self._detail.hide()
        self._shown: object = None
        self.search.searched.connect(self._filter)
        self._today.toggled.connect(self._filter)
        self.table.selection_changed.connect(self._show_call)
        self.table.loaded.connect(self._explain_emptiness)

    def _listing(self) -> Listing:
        words = "concat_ws(' ', caller, tool, outcome, arguments, reply)"
        conditions, parameters = ["true"], dict[str, object]()
        if text := self.search.text().strip():
            conditions.append(f"contains(lower({words}), lower($text))")
            parameters["text"] = text
        if self._today.isChecked():
            conditions.append("day = $day")
            parameters["day"] = clock.today()
        return Listing(f"SELECT rowid AS entry, * FROM calls WHERE {' AND '.join(conditions)}", "entry", parameters)

    def _filter(self) -> None:
        self.table.show_listing(self._listing())

    def _explain_emptiness(self) -> None:
        if self.search.text().strip():
            self._empty.say("No call matches", "Nothing that was asked or answered contains this text.")
        else:
            self._empty.say("Nothing has left", "Each call of an agent is listed here, with the exact reply.")

    def _show_call(self) -> None:
        call = self.table.current()
        self._detail.setVisible(call is not None)
        if call and call["entry"] != self._shown:
            self._shown = call["entry"]
            outcome = f"{call['outcome']}, {formats.size(call['bytes'])}"
            self._about.setText(f"{call['caller']} called {call['tool']} ({outcome}) with")
            self._arguments.setPlainText(call["arguments"])
            self._reply.setPlainText(call["reply"] or "The caller left before there was a reply.")
