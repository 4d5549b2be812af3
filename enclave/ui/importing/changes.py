"""The tab that shows what an import changes in the shop, and lets the operator keep figures edited in Enclave."""

from collections.abc import Callable, Mapping, Sequence

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt
from PySide6.QtWidgets import QGridLayout, QHeaderView, QTableView, QWidget

from enclave.ingest.comparing import Comparison
from enclave.ingest.differences import Difference
from enclave.ui.importing.controls import Picker, make_plain
from enclave.ui.table.model import Index
from enclave.ui.widgets import Slot, column, frame, label, row

_TITLES = ("Product", "Figure", "Now", "With the file", "Changed in Enclave")
_FIGURES = (2, 3)
_ACROSS = 4
_ROOT = QModelIndex()


class ChangesTab(QWidget):
    def __init__(self, choose: Callable[[Mapping[str, object]], object]) -> None:
        super().__init__()
        self._facts = Slot()
        self._model = _Differences(self)
        self.table = QTableView()
        self.table.setModel(self._model)
        make_plain(self.table, "Figures that differ")
        header = self.table.horizontalHeader()
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        header.setResizeContentsPrecision(100)
        self._same = label(role="muted")
        self._stock = Picker(
            "Stock changed here",
            lambda keep: choose({"keep_stock": keep}),
            {True: "Keep mine", False: "Take the file's"},
        )
        self._edits = Picker(
            "Figures typed here",
            lambda take: choose({"overwrite_edits": take}),
            {False: "Keep mine", True: "Take the file's"},
        )
        self._main: Picker[str] = Picker("Main location", lambda name: choose({"main_location": name}))
        self._choices = [
            frame(column(label(each.accessibleName(), "small"), each, spacing=2))
            for each in (self._stock, self._edits, self._main)
        ]
        layout = column(10, self._facts, row(*self._choices, None), self._same, self.table)
        layout.setStretchFactor(self.table, 1)
        layout.addStretch(0)
        self.setLayout(layout)

    def show_comparison(self, comparison: Comparison | None) -> None:
        grid = QGridLayout()
        grid.setSpacing(10)
        for place, (name, value) in enumerate(comparison.facts() if comparison else ()):
            grid.addLayout(
                column(label(name, "small"), label(value, "strong", wrap=True), spacing=1), *divmod(place, _ACROSS)
            )
        for place in range(_ACROSS):
            grid.setColumnStretch(place, 1)
        self._facts.fill(grid)
        differences = comparison.differences if comparison else ()
        self._model.show(differences, comparison.totals.currency if comparison else None)
        self.table.setVisible(bool(differences))
        self._same.setText("No count, price or cost differs from the shop's." if comparison else "Nothing to show yet.")
        self._same.setVisible(not differences)
        decided = comparison and not comparison.question()
        shown = [False] * len(self._choices)
        if comparison and decided:
            self._stock.show_value(bool(comparison.decisions.keep_stock))
            self._edits.show_value(bool(comparison.decisions.overwrite_edits))
            self._main.offer({name: name for name in comparison.counts.main_names})
            shown = [bool(comparison.conflicts(of_stock=each)) for each in (True, False)] + [
                bool(comparison.counts.main_names)
            ]
        for choice, is_shown in zip(self._choices, shown, strict=True):
            choice.setVisible(is_shown)


class _Differences(QAbstractTableModel):
    _rows: Sequence[Difference] = ()
    _currency: str | None = None

    def show(self, rows: Sequence[Difference], currency: str | None) -> None:
        self.beginResetModel()
        self._rows, self._currency = rows, currency
        self.endResetModel()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self._rows)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(_TITLES)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        return self._cell(_TITLES, section, role) if orientation == Qt.Orientation.Horizontal else None

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        each = self._rows[index.row()]
        figures = (each.written(value, self._currency) for value in (each.before, each.after))
        return self._cell((each.name, each.label, *figures, (each.work or "").capitalize()), index.column(), role)

    @staticmethod
    def _cell(texts: Sequence[str], at: int, role: int) -> object:
        if role == Qt.ItemDataRole.TextAlignmentRole:
            side = Qt.AlignmentFlag.AlignRight if at in _FIGURES else Qt.AlignmentFlag.AlignLeft
            return side | Qt.AlignmentFlag.AlignVCenter
        return texts[at] if role == Qt.ItemDataRole.DisplayRole else None
