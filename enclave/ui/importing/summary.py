"""The wizard's side panel: where the import goes, its source and currency, and the totals to check."""

from collections.abc import Callable, Mapping, Sequence

from PySide6.QtWidgets import QCheckBox, QFrame, QLineEdit, QSizePolicy

from enclave.importing.choices import Choices
from enclave.importing.review import Review
from enclave.ingest.sources import LONGEST_NAME
from enclave.store import Profile
from enclave.ui.importing.controls import Picker
from enclave.ui.widgets import Slot, column, divider, frame, label, name_box, row, scrolling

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
        self._choose, self._shown_source = choose, ""
        self._source = name_box(())
        self._source.setAccessibleName("Source")
        self._source.activated.connect(self._choose_source)
        if typed := self._source.lineEdit():
            typed.setMaxLength(LONGEST_NAME)
            typed.setPlaceholderText("Web shop, Till…")
            typed.editingFinished.connect(self._choose_source)
        self._source_row = frame(row(label("Source", "muted"), self._source))
        self._source.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self._again = QCheckBox("Import known files again")
        self._again.toggled.connect(lambda checked: choose({"again": checked}))
        demo = [label("Your data is never mixed into the demo.", "small", wrap=True)] if profile.is_demo else []
        self.setLayout(
            column(
                *(label("Import into", "muted"), self._place, self._name, *demo),
                *(self._source_row, row(label("Currency", "muted"), self._currency), 4, divider(), 4),
                *(
                    label("Check against your source", "strong"),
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

    def offer_sources(self, names: Sequence[str]) -> None:
        typed = self._source.currentText()
        self._source.addItems(names)
        self._source.setEditText(typed)

    def show_review(self, review: Review, choices: Choices) -> None:
        plan, comparison = review.plan, review.comparison
        self._name.setVisible(self.into_new_shop)
        self._shown_source = (comparison and comparison.source_names) or choices.source or ""
        self._source.setEditText(self._shown_source)
        self._source_row.setVisible(any(layout.kind == "orders" for layout in review.layouts))
        currency = choices.currency or (comparison.totals.currency if comparison else None)
        codes = dict.fromkeys([*([currency] if currency else []), *_USUAL.split()])
        self._currency.offer({None: "As the files say" if currency else "Not stated", **{code: code for code in codes}})
        self._currency.show_value(currency)
        facts = (*plan.row_counts, *comparison.totals.facts()) if plan and comparison else ()
        lines = [row(label(name, "muted"), None, label(value)) for name, value in facts]
        self._facts.fill(column(*lines, spacing=6) if facts else label("No totals yet.", "muted"))
        self._again.setVisible(choices.again or bool(plan and plan.known_tables))

    def _choose_source(self) -> None:
        if (name := self._source.currentText().strip()) != self._shown_source:
            self._shown_source = name
            self._choose({"source": name or None})
