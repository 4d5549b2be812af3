"""The wizard's side panel: where the import goes, its source and currency, and the totals to check."""

from collections.abc import Callable, Mapping, Sequence

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QCheckBox, QFrame, QLineEdit

from enclave.importing.choices import Choices
from enclave.ingest.sources import LONGEST_NAME
from enclave.privacy.limits import Level
from enclave.store import Profile
from enclave.ui.importing.controls import Picker
from enclave.ui.importing.review import Review
from enclave.ui.privacy_level import LEVELS
from enclave.ui.widgets import Slot, column, divider, form, frame, label, name_box, row, scrolling

_WIDTH = 290
_USUAL = "USD EUR GBP CAD AUD NZD CHF SEK NOK DKK PLN CZK MXN BRL ARS CLP COP JPY CNY INR SGD HKD ZAR"


class Summary(QFrame):
    def __init__(self, profile: Profile, choose: Callable[[Mapping[str, object]], object]) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.setFixedWidth(_WIDTH)
        places = {True: "A new shop"} if profile.is_demo else {False: profile.name, True: "A new shop"}
        self._place = Picker("Import into", lambda _: choose({}), places)
        self._name = QLineEdit("My shop", maxLength=80)
        self._name.setAccessibleName("Name of the new shop")
        self._name.setVisible(self.into_new_shop)
        self._currency: Picker[str | None] = Picker("Currency", lambda code: choose({"currency": code}))
        self._facts = Slot()
        self._source = name_box(())
        # Plans again at each keystroke, so that Import always uses the source that is shown.
        self._source.editTextChanged.connect(lambda name: choose({"source": name.strip() or None}))
        typed = self._source.lineEdit()
        assert typed, "the box is editable"
        typed.setMaxLength(LONGEST_NAME)
        self._show_usual_source = typed.setPlaceholderText
        self._level: Picker[Level] = Picker(
            "Privacy", self.show_level, {level: words.name for level, words in LEVELS.items()}
        )
        self._about_level = label(role="small", wrap=True)
        self._form = form([("Source", self._source), ("Currency", self._currency), ("Privacy", self._level)])
        self._is_first = False
        self.show_level("standard")
        self._again = QCheckBox("Import known files again")
        self._again.toggled.connect(lambda checked: choose({"again": checked}))
        demo = [label("Your data is never mixed into the demo.", "small", wrap=True)] if profile.is_demo else []
        self.setLayout(
            column(
                *(label("Import into", "muted"), self._place, self._name, *demo),
                *(self._form, self._about_level, 4, divider(), 4),
                *(
                    label("Check against your files", "strong"),
                    scrolling(frame(column(self._facts, None))),
                    self._again,
                ),
                margin=14,
            )
        )
        self.show_review(Review(()), Choices())

    @property
    def into_new_shop(self) -> bool:
        return self._place.value

    @property
    def new_name(self) -> str:
        return self._name.text().strip() or "My shop"

    @property
    def level(self) -> Level | None:
        """The privacy level, which is chosen here only at a shop's first import. Later it is changed in Settings."""
        return self._level.value if self._is_first else None

    def show_level(self, level: Level) -> None:
        self._level.show_value(level)
        self._about_level.setText(LEVELS[level].summary)
        self._level.setToolTip(LEVELS[level].details)

    def offer_sources(self, names: Sequence[str]) -> None:
        typed = self._source.currentText()
        with QSignalBlocker(self._source):
            self._source.addItems(names)
            self._source.setCurrentIndex(-1)
            self._source.setEditText(typed)

    def show_review(self, review: Review, choices: Choices) -> None:
        plan, comparison = review.plan, review.comparison
        self._name.setVisible(self.into_new_shop)
        if (choices.source or "") != self._source.currentText().strip():
            with QSignalBlocker(self._source):
                self._source.setEditText(choices.source or "")
        self._show_usual_source((comparison and comparison.source_names) or "Web shop, Till…")
        self._form.setRowVisible(self._source, any(layout.kind == "orders" for layout in review.layouts))
        self._is_first = bool(comparison and comparison.is_first)
        self._form.setRowVisible(self._level, self._is_first)
        self._about_level.setVisible(self._is_first)
        currency = choices.currency or (comparison.totals.currency if comparison else None)
        codes = dict.fromkeys([*([currency] if currency else []), *_USUAL.split()])
        self._currency.offer({None: "As the files say" if currency else "Not stated", **{code: code for code in codes}})
        self._currency.show_value(currency)
        facts = (*plan.row_counts, *comparison.totals.facts()) if plan and comparison else ()
        lines = [row(label(name, "muted"), None, label(value)) for name, value in facts]
        self._facts.fill(column(*lines, spacing=6) if facts else label("No totals yet.", "muted"))
        self._again.setVisible(choices.again or bool(plan and plan.known_tables))
