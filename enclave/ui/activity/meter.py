"""The meter: what left today, counted from the log."""

from PySide6.QtCore import QSize, QTimer
from PySide6.QtWidgets import QProgressBar, QPushButton

from enclave.base import clock, formats
from enclave.privacy import budget, log
from enclave.privacy.limits import Level, Limits
from enclave.store import Reader, Topic
from enclave.ui.context import Context
from enclave.ui.privacy_level import LEVELS
from enclave.ui.widgets import column, label

_STEPS = 1000


class MeterButton(QPushButton):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.setAccessibleName("What left today")
        self.setToolTip("See every byte that left today")
        self._bytes, self._budget = label(role="figure"), label(role="small")
        self._counts, self._ever, self._level = label(role="small"), label(role="small"), label(role="small")
        self._bar = QProgressBar(maximum=_STEPS, textVisible=False)
        self._bar.setProperty("tone", "accent")
        self._bar.setAccessibleName("Share of today's budget that is spent")
        heading = label("Sent to agents today", "small")
        self._layout = column(heading, self._bytes, self._bar, self._budget, self._counts, spacing=4, margin=10)
        self._layout.addWidget(self._ever)
        self._layout.addWidget(self._level)
        self.setLayout(self._layout)
        watch = context.watch(self, {Topic.LOG, Topic.SETTINGS}, _read, self._show)
        past_midnight = QTimer(self, interval=60_000)
        past_midnight.timeout.connect(watch.refresh)
        past_midnight.start()

    def sizeHint(self) -> QSize:
        return self._layout.sizeHint()

    def _show(self, read: tuple[log.Meter, log.Meter, int, Level]) -> None:
        today, ever, allowed, level = read
        self._bytes.setText(formats.size(today.bytes))
        self._budget.setText(f"of {formats.size(allowed)} allowed")
        self._counts.setText(f"{formats.counted(today.calls, 'call')}, {formats.number(today.refusals)} refused")
        self._ever.setText(f"{formats.size(ever.bytes)} in all")
        self._level.setText(f"{LEVELS[level].name} privacy")
        self._ever.setVisible(ever != today)
        self._bar.setValue(min(today.bytes * _STEPS // max(allowed, 1), _STEPS))
        self.setAccessibleDescription(
            f"{self._bytes.text()} {self._budget.text()}. {self._counts.text()}. {self._level.text()}."
        )


def _read(db: Reader) -> tuple[log.Meter, log.Meter, int, Level]:
    return log.meter(db, clock.today()), log.meter(db), budget.allowed_today(db), db.load(Limits).level
