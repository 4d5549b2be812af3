"""The wizard's side panel: where the import goes, its currency, and the totals to check against the source."""

from collections.abc import Callable, Mapping

from PySide6.QtWidgets import QCheckBox, QFrame, QLineEdit

from enclave.importing.choices import Choices
from enclave.importing.review import Review
from enclave.store import Profile
from enclave.ui.importing.controls import Picker
from enclave.ui.widgets import Slot, column, divider, label, row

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
        self._overwrite = QCheckBox("Replace prices changed here")
        self._overwrite.toggled.connect(lambda checked: choose({"overwrite_prices": checked}))
        self._again = QCheckBox("Import known files again")
        self._again.toggled.connect(lambda checked: choose({"again": checked}))
        demo = [label("Your data is never mixed into the demo.", "small", wrap=True)] if profile.is_demo else []
        self.setLayout(
            column(
                *(label("Import into", "muted"), self._place, self._name, *demo),
                *(row(label("Currency", "muted"), self._currency), 4, divider(), 4),
                *(label("Check against your source", "strong"), self._facts, self._overwrite, self._again, None),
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

    def show_review(self, review: Review, choices: Choices) -> None:
        plan = review.plan
        self._name.setVisible(self.into_new_shop)
        currency = choices.currency or (plan.totals.currency if plan else None)
        codes = dict.fromkeys([*([currency] if currency else []), *_USUAL.split()])
        self._currency.offer({None: "As the files say" if currency else "Not stated", **{code: code for code in codes}})
        self._currency.show_value(currency)
        facts = [row(label(name, "muted"), None, label(value)) for name, value in (plan.totals.facts() if plan else ())]
        self._facts.fill(column(*facts, spacing=6) if facts else label("No totals yet.", "muted"))
        self._overwrite.setVisible(choices.overwrite_prices or bool(plan and plan.unexported_prices))
        self._again.setVisible(choices.again or bool(plan and plan.known_tables))
