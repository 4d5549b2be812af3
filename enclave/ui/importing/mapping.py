"""The tab where the operator corrects what each file and each column is."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtWidgets import QHeaderView, QTableWidgetItem, QWidget

from enclave.base import formats
from enclave.importing.choices import Choices, DateOrder, DecimalMark, Kind
from enclave.importing.columns.fields import FIELDS, KEEP, SKIP
from enclave.importing.columns.layouts import Layout
from enclave.importing.read import text
from enclave.importing.read.tables import STORED_NUMBER, Table
from enclave.importing.rows import grouping
from enclave.runtime.import_report import KIND_LABELS
from enclave.ui.importing.controls import Picker, plain_table
from enclave.ui.importing.review import Review
from enclave.ui.widgets import column, frame, label, row

_DATES: dict[DateOrder | None, str] = {
    None: "As the file shows",
    "dmy": "Day first",
    "mdy": "Month first",
    "ymd": "Year first",
}
_DECIMALS: dict[DecimalMark | None, str] = {None: "As the file shows", "point": "1,234.56", "comma": "1.234,56"}
_ENCODINGS: dict[str | None, str] = {None: "As the file shows", **dict(text.LABELS.items())}
_FIELD_WIDTH = 270


class MappingTab(QWidget):
    def __init__(self, choose: Callable[[Mapping[str, object]], object]) -> None:
        super().__init__()
        self._choose = choose
        self._review = Review(())
        # Files that are laid out alike are corrected together. The key is the first one's name.
        self._alike: dict[str, list[Layout]] = {}
        self._drawn: tuple[Table, Kind] | None = None
        self._fields: dict[int, Picker[str]] = {}
        self._file: Picker[str] = Picker("File", lambda _: self._show_table())
        self._kind = Picker("Holds", self._choose_kind, KIND_LABELS)
        self._dates = Picker("Dates", lambda order: choose({"dates": order}), _DATES)
        self._decimal = Picker("Numbers", lambda mark: choose({"decimal": mark}), _DECIMALS)
        self._encoding = Picker("Encoding", lambda name: choose({"encoding": name}), _ENCODINGS)
        self._platform = label(tone="good")
        self._table = plain_table("Columns", ["Column", "First values", "Is read as"])
        header = self._table.horizontalHeader()
        header.setSectionResizeMode(1, QHeaderView.ResizeMode.Stretch)
        header.resizeSection(0, 180)
        header.resizeSection(2, _FIELD_WIDTH)
        top = row(self._file, label("holds", "muted"), self._kind)
        top.setStretch(0, 3)
        top.setStretch(2, 2)
        pickers = (self._encoding, self._dates, self._decimal)
        spellings = row(
            None, *(each for picker in pickers for each in (label(picker.accessibleName(), "muted"), picker))
        )
        self.setLayout(column(10, top, self._platform, self._table, spellings))

    def show_review(self, review: Review, choices: Choices) -> None:
        self._review = review
        in_use_first = sorted(review.layouts, key=lambda layout: list(KIND_LABELS).index(layout.kind))
        self._alike = {group[0].table.name: group for group in grouping.alike(in_use_first)}
        self._file.offer({first: formats.several(self._names(first), "file") for first in self._alike})
        self._encoding.show_value(choices.encoding)
        self._dates.show_value(choices.dates)
        self._decimal.show_value(choices.decimal)
        if review.layouts:
            self._show_table()

    @property
    def _layout(self) -> Layout:
        return self._alike[self._file.value][0]

    def _names(self, first: str) -> list[str]:
        return [layout.table.name for layout in self._alike[first]]

    def _show_table(self) -> None:
        layout = self._layout
        self._kind.show_value(layout.kind)
        self._platform.setText(f"Recognised: {layout.platform.name}" if layout.platform else "")
        self._platform.setVisible(bool(layout.platform))
        # Drawing again only for another table keeps the focus and the scroll position.
        if self._drawn != (layout.table, layout.kind):
            self._drawn = (layout.table, layout.kind)
            self._draw(layout)
        for index, picker in self._fields.items():
            picker.show_value(layout.field_of(index))

    def _draw(self, layout: Layout) -> None:
        header, examples = layout.table.header, self._review.examples[layout.table.name]
        options = {KEEP: "Kept as it is", SKIP: "Left out"}
        options |= {name: field.label for name, field in FIELDS.items() if field.belongs_to(layout.kind)}
        self._fields = {}
        self._table.setRowCount(0)
        self._table.setRowCount(len(header))
        for place, index in enumerate(sorted(range(len(header)), key=lambda index: layout.field_of(index) == KEEP)):
            values = dict.fromkeys((cells[index] or "").lstrip(STORED_NUMBER)[:60] for cells in examples)
            self._table.setItem(place, 0, QTableWidgetItem(header[index]))
            self._table.setItem(place, 1, QTableWidgetItem(" ".join(" · ".join(filter(None, values)).split())))
            self._fields[index] = Picker(f"{header[index]} is read as", partial(self._choose_field, index), options)
            self._table.setCellWidget(place, 2, frame(row(self._fields[index], margin=4)))

    def _choose_kind(self, kind: Kind) -> None:
        self._choose({"kinds": dict.fromkeys(self._names(self._file.value), kind)})

    def _choose_field(self, index: int, field: str) -> None:
        layout = self._layout
        # Most fields belong to one column, so the one that had it gives it up.
        earlier = field if field in FIELDS and FIELDS[field].adds_up else KEEP
        chosen = dict.fromkeys(layout.columns.get(field, ()), earlier) | {index: field}
        named = {
            f"{name}:{layout.table.header[at]}": each
            for at, each in chosen.items()
            for name in self._names(self._file.value)
        }
        self._choose({"columns": named})
