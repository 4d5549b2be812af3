"""Normalises names so that their spellings compare equal, and looks words up in `vocabulary.toml`."""

import re
import tomllib
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path

from enclave.base.spelling import without_accents

VOCABULARY: dict[str, dict[str, str]] = tomllib.loads(Path(__file__).with_name("vocabulary.toml").read_text("utf-8"))

_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_SPELLED_UMLAUT = re.compile(r"(?<=[aou])e")


@cache
def entry(name: str) -> str:
    """An entry of the vocabulary, such as "header.price", on one line and with the entries that it includes."""
    section, item = name.split(".")
    text = re.sub(r"\s*\n\s*", "", VOCABULARY[section][item])
    return re.sub(r"\{(\w+\.\w+)\}", lambda included: entry(included[1]), text)


def listed(name: str) -> list[str]:
    return re.split(", ?", entry(name))


def matches(name: str, text: str) -> bool:
    return bool(re.search(entry(name), text))


def words(name: str) -> list[str]:
    """The words of "unitPrice (€)" or "Größe", in lower case and without accents."""
    return re.findall(r"[^\W_]+", without_accents(_CAMEL_HUMP.sub(" ", name).casefold()))


@lru_cache(maxsize=8192)
def spaced(name: str) -> str:
    return " ".join(words(name.replace("#", " no ").replace("%", " percent ")))


@lru_cache(maxsize=8192)
def key(name: str) -> str:
    """Equal for spellings of one name: "Stückzahl", "STUECKZAHL" and "stuck_zahl"."""
    return _SPELLED_UMLAUT.sub("", spaced(name).replace(" ", ""))


def keys(names: str) -> list[str]:
    """The keys of a comma-separated list of names."""
    return [key(name) for name in names.split(",") if name.strip()]


def find(header: Sequence[str], wanted: str) -> list[int]:
    """The indexes of the columns with one of the comma-separated names, in the order of those names."""
    return [at for each in keys(wanted) for at, name in enumerate(header) if key(name) == each]


def snake_case(name: str) -> str:
    return "_".join(words(name.replace("%", " percent ")))[:60]
