"""The order in which the Tab key goes through a window."""

from collections.abc import Iterator
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget


def order_tab_stops(window: QWidget, *regions: QWidget) -> None:
    """Makes Tab go through the regions one after another, keeping the order inside each."""
    stops = list(_stops(window))
    ordered = [stop for region in regions for stop in stops if region.isAncestorOf(stop)]
    if ordered != stops:
        for first, second in pairwise(ordered):
            QWidget.setTabOrder(first, second)


def _stops(window: QWidget) -> Iterator[QWidget]:
    widget = window.nextInFocusChain()
    while widget is not None and widget is not window:
        if widget.isVisible() and widget.window() is window and widget.focusPolicy() & Qt.FocusPolicy.TabFocus:
            yield widget
        widget = widget.nextInFocusChain()
