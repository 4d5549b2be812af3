"""Matches headers to fields by the names in `headers.toml`, ignoring case, spacing, units and harmless prefixes."""

import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from enclave.importing import names
from enclave.importing.choices import Kind
from enclave.importing.columns.fields import FIELDS
from enclave.importing.columns.platforms import ExportFormat

# The columns of each field. Where there are several, a row's first filled one counts.
Columns = dict[str, tuple[int, ...]]

_HEADERS = tomllib.loads(Path(__file__).with_name("headers.toml").read_text("utf-8"))
# The ranks that follow those of a field's own names, which count from 0.
_BY_KIND, _COMPOSED, _WITH_TAX, _LAST_RESORT = 10, 12, 15, 20
_LONGEST_NAME, _MOST_WORDS = 100, 5
_DECORATIONS = ("unit", "currency", "qualifier", "net_or_gross")


class Match(NamedTuple):
    """How well a header fits a field. Lower is better."""

    rank: int
    is_prefixed: bool
    place: int
    field: str


@lru_cache(maxsize=1024)
def candidates(header: tuple[str, ...], kind: Kind) -> list[tuple[Match, int]]:
    """Each column that names a field, with its best match. The best columns come first."""
    found = []
    for at, keys in enumerate(_spellings(header)):
        if matches := next(filter(None, (way(key, kind) for way in (_listed, _composed) for key in keys)), None):
            best = min(matches, key=lambda match: (match.rank >= _BY_KIND, *match[1:]))
            if names.matches("spelling.of_buyer", header[at]) and not FIELDS[best.field].belongs_to("customers"):
                continue
            is_taxed = names.matches("spelling.is_taxed", names.spaced(header[at]))
            found.append((best._replace(rank=_WITH_TAX) if is_taxed else best, at))
    return sorted(found)


def best_named(ranks: Mapping[int, int]) -> list[int]:
    """Of columns with the ranks of their names, those that share the best rank."""
    return [at for at, rank in ranks.items() if rank == min(ranks.values())]


def by_usual_names(header: Sequence[str], kind: Kind) -> Columns:
    return {match.field: (at,) for match, at in reversed(candidates(tuple(header), kind))}


def by_platform(header: Sequence[str], platform: ExportFormat) -> Columns:
    found: Columns = {}
    for field, wanted in platform.fields.items():
        patterns = [names.key(name) + ".*" * name.endswith("*") for name in wanted.split(",") if name]
        columns = [at for each in patterns for at, name in enumerate(header) if re.fullmatch(each, names.key(name))]
        if columns:
            found[field] = tuple(dict.fromkeys(columns))
    used = {at for columns in found.values() for at in columns}
    free = ["" if at in used else name for at, name in enumerate(header)]
    if stock := [at for at, name in enumerate(free) if name and re.fullmatch(platform.stock_columns, name)]:
        found["stock"] = tuple(stock)
    usual = by_usual_names(free, platform.kind) if platform.usual_names else {}
    return {field: columns for field, columns in (usual | found).items() if field in FIELDS}


def count_known(cells: Sequence[str]) -> int:
    """How many different fields a row would name if it were the header."""
    return max(len(by_usual_names(cells, "orders")), len(by_usual_names(cells, "products")))


@lru_cache(maxsize=256)
def _spellings(header: tuple[str, ...]) -> list[list[str]]:
    """Each header's keys: as it is, without its unit, and also without a table's name or a prefix that all share."""
    prefixes = {re.sub(r"(?s)(?<=[\W_]).*", "", name) for name in header if name.strip()}
    shared = prefixes.pop() if len(prefixes) == 1 and len(header) > 2 else ""
    unit, currency, qualifier, net_or_gross = (names.entry(f"spelling.{each}") for each in _DECORATIONS)
    found = []
    for name in (name[:_LONGEST_NAME] for name in header):
        bare = re.sub(rf"([\s_](?i:in|en|em))?[\s_]*({currency})", "", re.sub(unit, "", name))
        forms = (name, bare, re.sub(qualifier, "", bare), bare.removeprefix(shared), re.sub(net_or_gross, "", bare))
        found.append(list(map(_key, forms)))
    return found


@lru_cache(maxsize=8192)
def _key(name: str) -> str:
    words = re.sub(names.entry("spelling.tax"), "", names.spaced(name)).split()
    little = names.listed("spelling.little_words") if words[1:] else ()
    in_full = (names.VOCABULARY["abbreviations"].get(each, each) for each in words if each not in little)
    return names.key(" ".join(in_full))


@lru_cache(maxsize=8192)
def _listed(key: str, kind: Kind) -> list[Match]:
    # A bare "ID" may take a prefix only in a product file: "Item ID" is a product's, but not an order's.
    takes_prefix = _LAST_RESORT if kind in ("products", "offers") else _BY_KIND
    return [
        match._replace(is_prefixed=cut > 0)
        for cut in range(len(key))
        for match in _names(kind).get(key[cut:], ())
        if not cut or (key[:cut] in _prefixes(match.field) and not takes_prefix <= match.rank < _LAST_RESORT)
    ]


@lru_cache(maxsize=8192)
def _composed(key: str, kind: Kind) -> list[Match]:
    """Matches a header that is not listed, but consists wholly of a field's words."""
    splits = list(_splits(key, _MOST_WORDS))
    for field, rule in _HEADERS["composed"] if splits else ():
        *needed, optional = (set(_keys(group)) for group in rule.split(";"))
        fits = (words <= optional.union(*needed) and all(words & group for group in needed) for words in splits)
        if FIELDS[field].belongs_to(kind) and any(fits):
            return [Match(_COMPOSED, False, 0, field)]
    return []


def _splits(key: str, most: int) -> Iterator[set[str]]:
    """Each way to cut a key into known words. Spaces are no guide: "UNITPRICE" and "Tagesumsatz" have none."""
    if not key:
        yield set()
    for cut in range(1, len(key) + 1) if most else ():
        if key[:cut] in _known_words():
            yield from ({key[:cut], *rest} for rest in _splits(key[cut:], most - 1))


@cache
def _known_words() -> set[str]:
    return {word for _, rule in _HEADERS["composed"] for word in _keys(rule.replace(";", ","))}


@cache
def _prefixes(field: str) -> list[str]:
    return _keys(_HEADERS["prefixes"].get(field, "{line}") + ", {name}" * (FIELDS[field].type == "text"))


@cache
def _names(kind: Kind) -> dict[str, list[Match]]:
    known: dict[str, list[Match]] = {}
    last = names.keys(names.entry("spelling.last_resort"))
    for field, listed in _HEADERS["names"].items():
        ranks = dict(enumerate(listed.split(";"))) | {_BY_KIND: _HEADERS["in"].get(kind, {}).get(field, "")}
        ranks[0] += "" if _key(field) in _keys(listed.replace(";", ",")) else f", {field}"
        for rank, each in ranks.items() if FIELDS[field].belongs_to(kind) else ():
            for place, key in enumerate(_keys(each)):
                known.setdefault(key, []).append(Match(_LAST_RESORT if key in last else rank, False, place, field))
    return known


@cache
def _keys(listed: str) -> list[str]:
    """The keys of a list in `headers.toml`, with each {placeholder} spelled out."""
    spelled = []
    for name in filter(str.strip, listed.split(",")):
        found = re.search(r"\{(\w+)\}", name)
        words = _HEADERS["words"][found[1]].split(",") if found else [""]
        spelled += [name.replace(found[0], word) for word in words] if found else [name]
        spelled += [f"{word} {name.replace(found[0], '')}" for word in words] if found and found[1] == "number" else []
    return list(dict.fromkeys(map(_key, spelled)))
