"""Column names, reduced to what they say."""

import re
from collections.abc import Sequence
from functools import lru_cache

from enclave.base.spelling import without_accents

_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_SPELLED_UMLAUT = re.compile(r"(?<=[aou])e")


def words(name: str) -> list[str]:
    """The words of "unitPrice (€)" or "Größe", in lower case and without accents."""
    return re.findall(r"[^\W_]+", without_accents(_CAMEL_HUMP.sub(" ", name).casefold()))


@lru_cache(maxsize=8192)
def key(name: str) -> str:
    """Equal for spellings of one name: "Stückzahl", "STUECKZAHL" and "stuck_zahl"."""
    spelled = name.replace("#", " no ").replace("%", " percent ")
    return "".join(_SPELLED_UMLAUT.sub("", "".join(words(spelled))))


@lru_cache(maxsize=1024)
def keys(names: str) -> tuple[str, ...]:
    """The keys of a comma-separated list, as the vocabularies are written."""
    return tuple(dict.fromkeys(key(name) for name in names.split(",") if name.strip()))


def find(header: Sequence[str], wanted: str) -> int | None:
    """The column that bears the first of these names that any does."""
    present = list(map(key, header))
    return next((present.index(name) for name in keys(wanted) if name in present), None)


def snake_case(name: str) -> str:
    return "_".join(words(name.replace("%", " percent ")))[:60]
