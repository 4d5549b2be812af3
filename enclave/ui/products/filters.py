"""The Products view's search and filters."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QComboBox, QWidget

from enclave.base import formats
from enclave.ui.products.catalogue_facts import CatalogueFacts
from enclave.ui.products.rows import SHOWN, Filter
from enclave.ui.widgets import SearchBox, button, row


class ProductFilters(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.wanted = Filter()
        self.search = SearchBox("Search products")
        self.search.searched.connect(lambda text: self.change(text=text))
        self._lists = {name: self._list(name) for name in ("shown", "supplier", "category")}
        self._options: dict[str, dict[str, str | None]] = {"shown": {name: name for name in SHOWN}}
        self._chosen = button("Show all products", lambda: self.select(Filter()))
        self.setLayout(row(self.search, self._chosen, *self._lists.values()))
        self._show()

    def offer(self, facts: CatalogueFacts) -> None:
        options = self._options | {
            "supplier": {"All suppliers": None, **{name: name for name in facts.suppliers}},
            "category": {"All categories": None, **{name: name for name in facts.categories}},
        }
        if options != self._options:
            self._options = options
            gone = {name: None for name in options if getattr(self.wanted, name) not in options[name].values()}
            self.change(**gone)
            self._show()

    def select(self, wanted: Filter) -> None:
        with QSignalBlocker(self.search):
            self.search.setText(wanted.text)
        self.change(**vars(wanted))

    def change(self, **values: Any) -> None:
        if (wanted := replace(self.wanted, **values)) != self.wanted:
            self.wanted = wanted
            self._show()
            self.changed.emit()

    def _list(self, name: str) -> QComboBox:
        box = QComboBox(minimumContentsLength=11, maxVisibleItems=len(SHOWN))
        box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        box.setAccessibleName(name.capitalize())
        box.currentIndexChanged.connect(lambda: self.change(**{name: box.currentData()}))
        return box

    def _show(self) -> None:
        for name, box in self._lists.items():
            with QSignalBlocker(box):
                box.clear()
                for text, value in self._options.get(name, {}).items():
                    box.addItem(text, value)
                box.setCurrentIndex(max(box.findData(getattr(self.wanted, name)), 0))
            box.setHidden(box.count() < 2)
        chosen = self.wanted.product_ids
        self._chosen.setText(f"{formats.counted(len(chosen or ()), 'product')}  ×")
        self._chosen.setHidden(chosen is None)
