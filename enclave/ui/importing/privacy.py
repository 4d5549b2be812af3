"""The tab that shows what stays private, and lets the operator share some of it."""

from functools import partial

from PySide6.QtWidgets import QCheckBox, QGridLayout, QWidget

from enclave.ingest.writing import Sharing
from enclave.store.columns import Relation
from enclave.ui.importing.review import PrivateColumn, Review
from enclave.ui.widgets import Part, Slot, column, label, scrolling, unmnemonic

_NEVER = "Customers' names, emails, phones and addresses never reach an agent."
_NAMES = "Only one customer bought each of these, so the name may be personalised. Agents see an id in its place."
_NAMES_SHOWN = 12
_ACROSS = 3


class PrivacyTab(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._review = Review(())
        self._chosen: dict[tuple[Relation, str], bool] = {}
        self._shares_names = False
        self._content = Slot()
        self.setLayout(column(12, scrolling(self._content)))

    @property
    def sharing(self) -> Sharing:
        present = {(each.relation, each.name) for each in self._review.private_columns}
        return Sharing({key: shared for key, shared in self._chosen.items() if key in present}, self._shares_names)

    def show_review(self, review: Review) -> None:
        self._review = review
        parts: list[Part] = [label(_NEVER, wrap=True)]
        if personal := [each.name for each in review.private_columns if each.looks_personal and not each.shared]:
            parts += [
                6,
                label("Look personal, and stay private", "strong"),
                label(", ".join(personal), "muted", wrap=True),
            ]
        if others := [each for each in review.private_columns if each.shared or not each.looks_personal]:
            grid = QGridLayout()
            for place, each in enumerate(others):
                grid.addWidget(self._box(each), *divmod(place, _ACROSS))
            parts += [6, label("Other columns: private unless you tick them", "strong"), grid]
        if names := review.private_names:
            box = QCheckBox("Let agents see these names too")
            box.setChecked(self._shares_names)
            box.toggled.connect(self._share_names)
            listed = " · ".join(names[:_NAMES_SHOWN]) + (" · and more" if len(names) > _NAMES_SHOWN else "")
            parts += [6, label("Product names that stay private", "strong"), label(_NAMES, wrap=True)]
            parts += [label(listed, "muted", wrap=True), box]
        self._content.fill(column(*parts, None))

    def _box(self, private: PrivateColumn) -> QCheckBox:
        key = (private.relation, private.name)
        box = QCheckBox(
            unmnemonic(private.name[:30]) + ("" if private.relation == "orders" else f" ({private.relation})")
        )
        box.setAccessibleName(f"Share {private.relation}.{private.name}")
        box.setChecked(self._chosen.get(key, private.shared))
        box.toggled.connect(partial(self._chosen.__setitem__, key))
        return box

    def _share_names(self, shared: bool) -> None:
        self._shares_names = shared
