"""How numbers and days are written for the operator."""

from datetime import date, datetime
from decimal import Decimal

from enclave.base import clock

Number = Decimal | float | int
MISSING = "—"


def money(amount: Number | None, currency: str | None) -> str:
    """A shop whose files named no currency gets no sign rather than a guessed one."""
    if amount is None:
        return MISSING
    if currency is None:
        return f"{amount:,.2f}"
    from babel.numbers import format_currency  # slow to load, and commands without a window seldom need it

    return format_currency(amount, currency, locale="en")


def number(value: Number | None, decimals: int = 4) -> str:
    if value is None:
        return MISSING
    text = f"{value:z,.{decimals}f}"
    return text.rstrip("0").rstrip(".") if "." in text else text


def percent(fraction: Number | None, decimals: int = 1) -> str:
    return MISSING if fraction is None else f"{number(fraction * 100, decimals)}%"


def counted(count: Number, noun: str, plural: str | None = None) -> str:
    return f"{number(count)} {noun if count == 1 else plural or noun + 's'}"


def size(count: int) -> str:
    if count < 10_000:
        return counted(count, "byte")
    return f"{number(count / 1e3, 1)} kB" if count < 1e6 else f"{number(count / 1e6, 1)} MB"


def day(value: date | None) -> str:
    return MISSING if value is None else f"{value.day} {value:%b %Y}"


def moment(stored: datetime) -> str:
    """The time alone for today, and with the day otherwise."""
    shown = clock.local(stored)
    return f"{shown:%H:%M:%S}" if shown.date() == clock.today() else f"{day(shown)}, {shown:%H:%M}"
