"""Formats numbers, money and dates for display."""

import re
from collections.abc import Sequence
from datetime import date, datetime
from decimal import Decimal

from enclave.base import clock

Number = Decimal | float | int
MISSING = "—"
CENT = Decimal("0.01")


def money(amount: Number | None, currency: str | None) -> str:
    """If the shop's currency is not known, the amount has no symbol rather than a guessed one."""
    if amount is None:
        return MISSING
    if currency is None:
        return f"{amount:,.2f}"
    from babel.numbers import format_currency  # slow to load, and commands without a window seldom need it

    return format_currency(amount, currency, locale="en")


def round_money(amount: Number, currency: str | None) -> str:
    """Omits the cents of whole amounts and of those from 1,000 up, for use in a sentence."""
    if -1000 < amount < 1000 and amount != round(amount):
        return money(amount, currency)
    return re.sub(r"\.0+(?=\D*$)", "", money(round(amount), currency))


def exact_money(amount: Decimal | int | None, currency: str | None) -> str:
    """Keeps the fractions of a cent that a unit price can have, so a dialog shows exactly what is approved."""
    if amount is None:
        return MISSING
    if currency is None:
        return number(amount) if amount % CENT else money(amount, None)
    from babel.numbers import format_currency  # slow to load

    return format_currency(Decimal(amount).normalize(), currency, locale="en", decimal_quantization=False)


def number(value: Number | None, decimals: int = 4) -> str:
    if value is None:
        return MISSING
    text = f"{value:z,.{decimals}f}"
    return text.rstrip("0").rstrip(".") if "." in text else text


def signed(change: Number) -> str:
    return f"{'+' if change > 0 else '−'}{number(change).lstrip('-')}" if change else "0"


def percent(fraction: Number | None, decimals: int = 1) -> str:
    return MISSING if fraction is None else f"{number(fraction * 100, decimals)}%"


def counted(count: Number, noun: str, plural: str | None = None) -> str:
    return f"{number(count)} {noun if count == 1 else plural or noun + 's'}"


def several(names: Sequence[str], noun: str) -> str:
    """The first name and a count of the rest, such as "Mug and 2 more products"."""
    return f"{names[0]} and {counted(len(names) - 1, f'more {noun}')}" if len(names) > 1 else names[0]


def size(count: int) -> str:
    if count < 10_000:
        return counted(count, "byte")
    return f"{number(count / 1e3, 1)} kB" if count < 1e6 else f"{number(count / 1e6, 1)} MB"


def day(value: date | None) -> str:
    return MISSING if value is None else f"{value.day} {value:%b %Y}"


def moment(stored: datetime) -> str:
    """A stored timestamp in local time, with its date unless that is today."""
    shown = clock.local(stored)
    return f"{shown:%H:%M:%S}" if shown.date() == clock.today() else f"{day(shown)}, {shown:%H:%M}"


def shown(value: str) -> str:
    """Quotes a user's text for a message: shortened, on one line, and without terminal control characters."""
    text = "".join(character if character.isprintable() else " " for character in value[:81])
    return f'"{text[:80]}…"' if len(text) > 80 else f'"{text}"'
