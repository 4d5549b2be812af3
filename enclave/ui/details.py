"""A record's fields, as captions with text that can be copied."""

from collections.abc import Mapping
from datetime import date, datetime
from decimal import Decimal

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFormLayout

from enclave.base import formats
from enclave.ui.widgets import form, label


def details_form(details: Mapping[str, object]) -> QFormLayout:
    """The keys are column names, which become the captions. Fields without a value are left out."""
    fields = [
        (_caption(name), label(_written(value), wrap=True)) for name, value in details.items() if value is not None
    ]
    for _, text in fields:
        text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    layout = form(fields)
    layout.setVerticalSpacing(4)
    return layout


def _caption(name: str) -> str:
    words = name.replace("_", " ")
    return words[:1].upper() + words[1:]


def _written(value: object) -> str:
    """An integer gets no thousands separator, since it may be a postcode."""
    match value:
        case bool():
            return "Yes" if value else "No"
        case datetime():
            return formats.day(value) + f", {value:%H:%M}" * bool(value.hour or value.minute)
        case date():
            return formats.day(value)
        case float() | Decimal():
            return formats.number(value)
    return str(value)
