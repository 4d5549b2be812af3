"""Matches names that were typed without their accents or with a typo."""

import re
import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches

_ACCENTS = re.compile(r"[\u0300-\u036f]")
# Comparison time is quadratic in the length, and an agent may send any amount of text.
_LONGEST_COMPARED = 100


def without_accents(text: str) -> str:
    """Also replaces ligatures and full-width letters with plain ones."""
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", text)))


def plain(name: str) -> str:
    """Equal for names that differ only in capitals or spacing."""
    return unicodedata.normalize("NFC", " ".join(name.lower().split()))


def nearest(name: str, known: Iterable[str], *, most: int = 1, likeness: float = 0.6) -> list[str]:
    return get_close_matches(name[:_LONGEST_COMPARED], known, most, likeness)


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """A sentence to add to an error, after a space. Empty if no known name is like this one."""
    return "".join(f" Did you mean {near}?" for near in nearest(name, known))
