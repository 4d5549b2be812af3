"""Collects garbage on Qt's thread alone.

Python collects on whichever thread happens to allocate, and a Qt object that is destroyed on another thread
than its own can crash the process.
"""

import gc

from PySide6.QtCore import QObject, QTimer


class GarbageCollector(QTimer):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent, interval=500)
        gc.disable()
        self.timeout.connect(self._collect_what_is_due)
        self.start()

    def hand_back(self) -> None:
        """Turns Python's automatic collection back on."""
        self.stop()
        gc.collect()
        gc.enable()

    def _collect_what_is_due(self) -> None:
        due = [age for age, limit in enumerate(gc.get_threshold()) if gc.get_count()[age] > limit]
        if due:
            gc.collect(max(due))
