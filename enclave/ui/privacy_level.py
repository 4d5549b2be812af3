"""The choice between the two levels of privacy, in an owner's words."""

from functools import partial
from typing import NamedTuple

from PySide6.QtWidgets import QRadioButton, QWidget

from enclave.privacy.limits import Level, Limits, set_level
from enclave.ui.context import Context
from enclave.ui.widgets import column, frame, label, row


class Wording(NamedTuple):
    name: str
    summary: str
    details: str


LEVELS: dict[Level, Wording] = {
    "standard": Wording(
        "Standard",
        "For an agent that you trust.",
        "It never gets names or lists of orders, and can ask nearly anything else. "
        "A prying one could work out single orders by subtracting totals.",
    ),
    "strict": Wording(
        "Strict",
        "For an agent that might pry.",
        "It gets only totals by product, place and period, each from several customers. "
        "It cannot study repeat buyers or baskets, but can still chart them for you.",
    ),
}


class LevelChoice(QWidget):
    """Shows the open shop's level, and changes it at a click."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._buttons = {level: QRadioButton(f"{words.name}. {words.summary}") for level, words in LEVELS.items()}
        options = []
        for level, option in self._buttons.items():
            option.setAccessibleName(f"{LEVELS[level].name} privacy")
            option.clicked.connect(partial(self._save, level))
            options.append(column(option, label(LEVELS[level].details, "small", wrap=True), None, spacing=4))
        both = row(*options, spacing=20, margin=12)
        for place in range(len(options)):
            both.setStretch(place, 1)
        self.setLayout(column(frame(both, "card")))
        context.read(self, lambda db: db.load(Limits).level, lambda level: self._buttons[level].setChecked(True))

    def _save(self, level: Level, _checked: bool = True) -> None:
        self._context.run(self._context, self._context.writing(lambda db: set_level(db, level)))
