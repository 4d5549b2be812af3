"""Settings > Privacy: how much may leave, and of which columns."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import get_args

from PySide6.QtWidgets import QCheckBox, QGridLayout, QLayout, QSpinBox, QWidget

from enclave.base import formats
from enclave.privacy import product_names
from enclave.privacy.limits import Limits
from enclave.privacy.product_names import WithheldName
from enclave.store import Reader, Topic, Writer
from enclave.store.columns import Column, Relation, columns, share
from enclave.ui.context import Context
from enclave.ui.privacy_level import LevelChoice
from enclave.ui.settings.privacy_preview import PrivacyPreview
from enclave.ui.widgets import Slot, button, column, form, label, row, tooltip, unmnemonic

_ACROSS = 4
_LONGEST_CAPTION = 18
_NAMES_SHOWN = 40
_KILOBYTE = 1000

_LIMITS = (
    "A figure that comes from fewer customers than the smallest group is hidden from agents, never from you. "
    "Once a day's budget is spent, you are asked. No agent can change these."
)
_COLUMNS = (
    "Agents can ask for totals by a ticked column, and never get its rows. An unticked column is private: no answer "
    "can use it. The rest of products, and supplier offers, are open."
)
_NAMES = (
    "These names came from a single customer's orders, so they may be personalised, like “Mug for Anna”. "
    "Agents see the product's id instead. Tick a name to share it."
)


class PrivacyPage(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._turn = asyncio.Lock()
        self._group = _field(1, 50, " customers")
        self._rows = _field(1, 10_000, " rows")
        self._bytes = _field(512, 1_000_000, " bytes", step=512)
        self._daily = _field(0, 1_000_000, " kB", step=100)
        self._warning = label(tone="warn", wrap=True)
        self._columns, self._names = Slot(), Slot()
        left = form([("Smallest group", self._group), ("Daily budget", self._daily)])
        right = form([("Rows in a reply", self._rows), ("Size of a reply", self._bytes)])
        self.setLayout(
            column(
                LevelChoice(context),
                12,
                label("How much leaves", "heading"),
                label(_LIMITS, "muted", wrap=True),
                row(left, 24, right, None),
                self._warning,
                12,
                label("What an agent sees", "heading"),
                PrivacyPreview(context),
                12,
                label("Columns", "heading"),
                label(_COLUMNS, "muted", wrap=True),
                self._columns,
                self._names,
                None,
            )
        )
        self._warning.hide()
        context.read(self, lambda db: db.load(Limits), self._show_limits)
        # These do not watch SETTINGS, or each tick would rebuild the list that the operator is clicking in.
        context.watch(self, {Topic.ORDERS}, _all_columns, self._show_columns)
        self._names_watch = context.watch(self, {Topic.ORDERS}, _withheld_names, self._show_names)

    def _show_limits(self, limits: Limits) -> None:
        for field, name, unit in (
            (self._group, "group_size", 1),
            (self._rows, "max_rows", 1),
            (self._bytes, "max_bytes", 1),
            (self._daily, "daily_bytes", _KILOBYTE),
        ):
            field.setValue(getattr(limits, name) // unit)
            field.setEnabled(True)
            field.valueChanged.connect(partial(self._save_limit, name, unit))
        self._warn()

    def _save_limit(self, name: str, unit: int, value: int) -> None:
        self._warn()
        self._save(lambda db: db.save(db.load(Limits).model_copy(update={name: value * unit})))

    def _warn(self) -> None:
        self._warning.setText("With groups this small, a total can be one customer's order.")
        self._warning.setVisible(self._group.value() < Limits().group_size)

    def _show_columns(self, known: list[Column]) -> None:
        sections = []
        for relation in dict.fromkeys(found.relation for found in known):
            own = [found for found in known if found.relation == relation]
            boxes = [self._column_box(found) for found in own if found.role in ("standard", "imported")]
            ids, personal = (", ".join(c.name for c in own if c.role == role) for role in ("id", "personal"))
            fixed = f"Counted, never shown: {ids}." if ids else "Agents can read a ticked one for each product."
            fixed += f" Always private: {personal}." if personal else ""
            sections.append(
                column(label(relation.capitalize(), "strong"), _grid(boxes, _ACROSS), label(fixed, "small", wrap=True))
            )
        self._columns.fill(column(*sections, spacing=14))

    def _column_box(self, found: Column) -> QCheckBox:
        box = _box(found.name, f"Share {found.relation}.{found.name}", _LONGEST_CAPTION)
        box.setChecked(found.shared)
        box.toggled.connect(lambda shared: self._save(lambda db: share(db, found.relation, found.name, shared)))
        return box

    def _show_names(self, found: tuple[list[WithheldName], int]) -> None:
        names, total = found
        if not names:
            self._names.fill(column())
            return
        boxes = [self._name_box(name) for name in names]
        share_all = button("Share all of these", partial(_tick, boxes))
        more = button("Show the next", self._names_watch.refresh) if total > len(names) else None
        self._names.fill(
            column(
                12,
                label(f"{formats.counted(total, 'product name')} withheld", "heading"),
                label(_NAMES, "muted", wrap=True),
                _grid(boxes, 2),
                row(share_all, more, None),
            )
        )

    def _name_box(self, name: WithheldName) -> QCheckBox:
        box = _box(name.name, f"Share the name {name.name}", 2 * _LONGEST_CAPTION)
        box.toggled.connect(
            lambda shared: self._save(lambda db: product_names.set_withheld(db, name.product_id, not shared))
        )
        return box

    def _save(self, change: Callable[[Writer], object]) -> None:
        """Changes are saved in the order in which they were made, even if the page has closed meanwhile."""

        async def in_turn() -> None:
            async with turn:
                await context.writing(change)

        context, turn = self._context, self._turn
        context.run(context, in_turn())


def _all_columns(db: Reader) -> list[Column]:
    return [found for relation in get_args(Relation) for found in columns(db, relation)]


def _withheld_names(db: Reader) -> tuple[list[WithheldName], int]:
    return product_names.withheld(db, _NAMES_SHOWN), product_names.count(db)


def _field(least: int, most: int, unit: str, step: int = 1) -> QSpinBox:
    field = QSpinBox(minimum=least, maximum=most, suffix=unit, singleStep=step)
    field.setKeyboardTracking(False)
    field.setGroupSeparatorShown(True)
    field.setEnabled(False)  # until it shows the saved value
    return field


def _box(caption: str, name: str, longest: int) -> QCheckBox:
    box = QCheckBox(unmnemonic(caption if len(caption) <= longest else caption[: longest - 1] + "…"))
    box.setAccessibleName(name)
    box.setToolTip(tooltip(caption if len(caption) > longest else ""))
    return box


def _tick(boxes: list[QCheckBox]) -> None:
    for box in boxes:
        box.setChecked(True)


def _grid(boxes: list[QCheckBox], across: int) -> QLayout:
    grid = QGridLayout()
    for n in range(across):
        grid.setColumnStretch(n, 1)
    for n, box in enumerate(boxes):
        grid.addWidget(box, *divmod(n, across))
    return grid
