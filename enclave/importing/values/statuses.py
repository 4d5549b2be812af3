"""Shops' words for the state of an order, for the type of a row, and for yes and no."""

import re
from collections.abc import Mapping

from enclave.importing import names
from enclave.importing.choices import Status

YES, NO = names.listed("cell.yes"), names.listed("cell.no")
# A column with more different values than this is free text.
MOST_WORDS = 20
# By the entries of the vocabulary's [status]. The first that matches counts.
_MEANINGS: dict[str, Status] = {
    "still_sold": "completed",
    "requested": "pending",
    "cancelled": "cancelled",
    "returned": "returned",
    "pending": "pending",
}


def meaning(text: str) -> Status | None:
    words = names.words(text)
    telling = [word for word in words if not names.matches("status.filler", word)]
    is_completed = bool(telling) and all(names.matches("status.completed", word) for word in telling)
    found = (status for entry, status in _MEANINGS.items() if names.matches(f"status.{entry}", " ".join(words)))
    return next(found, "completed" if is_completed else None)


def by_key(chosen: Mapping[str, Status]) -> dict[str, Status]:
    return {names.key(word): status for word, status in chosen.items()}


def type_of(text: str, chosen: Mapping[str, Status] = {}) -> str | None:
    """Whether a word names a "sale", a "credit", or "no_sale", as a purchase does. `chosen` is `by_key`."""
    if status := chosen.get(names.key(text)):
        return {"returned": "credit", "cancelled": "no_sale"}.get(status, "sale")
    types = ("no_sale", "credit", "sale")
    return next((each for each in types if re.fullmatch(names.entry(f"cell.{each}"), names.spaced(text))), None)


def is_yes_or_no(word: str) -> bool:
    return word.lower() in YES + NO
