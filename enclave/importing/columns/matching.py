"""Matches column names to fields, ignoring case, spacing, units and harmless prefixes."""

import re
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from enclave.importing import names
from enclave.importing.choices import Kind
from enclave.importing.columns.fields import FIELDS, HEADERS
from enclave.importing.columns.platforms import ExportFormat
from enclave.importing.values import currencies

# The columns of each field. Of several, the first that is filled counts.
Columns = dict[str, tuple[int, ...]]

_BY_CONTEXT, _WITH_TAX, _LAST = 10, 15, 20
_LAST_RESORT = names.keys(
    "description, beschreibung, descripcion, descricao, descrizione, omschrijving, ean, gtin, upc, barcode, isbn, "
    "codigo barras, contact name"
)
# What a bracket or an ending can say without changing what the column is.
_UNIT = re.compile(
    r"(?i)[\s_]*([(\[]\s*(in |en |em )?(R?[€£$¥₹]|[a-z]{2,3}|days?|tage|jours|d[ií]as|units|net|netto|each|billing"
    r"|shipping|euros?|(ex|excl|inc|incl|inkl|exkl)\b.*|[dmyjta]{2,4}[-./].*)\.?\s*[)\]]|(\b(in|en|em) )?(\bR)?[€£$¥₹]"
    r"|[(@]? ?\d[\d.,]* ?%\)?$|(?<=order date) ?\(.*\)$|" + currencies.CENTS + ")"
)
_TAX_SAID = re.compile(r" (?:(in[ck]l?|including|con|com)|ex[ck]?l?|excluding|sin|sem) (vat|tax|gst|mwst|btw|iva)$")
_LITTLE_WORDS = frozenset({"de", "del", "dell", "della", "di", "do", "da", "du", "la", "d", "l"})
_SHORT = {"amt": "amount", "dt": "date", "vlr": "valor", "vl": "valor", "prod": "product"}


class Match(NamedTuple):
    """How well a name fits a field. Lower is better."""

    rank: int
    is_prefixed: bool
    place: int
    field: str


@lru_cache(maxsize=1024)
def candidates(header: tuple[str, ...], kind: Kind) -> list[tuple[Match, int]]:
    """Each column that names a field, the best first."""
    found = [
        (min(matches, key=lambda match: (match.rank >= _BY_CONTEXT, *match[1:])), index)
        for index, spellings in enumerate(_spellings(header))
        if (matches := next(filter(None, (_matches(each, kind) for each in spellings)), None))
    ]
    said = [_TAX_SAID.search(" ".join(names.words(name))) for name in header]
    with_tax = {at for at, found in enumerate(said) if found and found[1]}
    return sorted((match._replace(rank=_WITH_TAX) if at in with_tax else match, at) for match, at in found)


def best_named(ranks: Mapping[int, int]) -> list[int]:
    """Of columns with the ranks of their names, those that share the best."""
    return [at for at, rank in ranks.items() if rank == min(ranks.values())]


def by_usual_names(header: Sequence[str], kind: Kind) -> Columns:
    return {match.field: (index,) for match, index in reversed(candidates(tuple(header), kind))}


def by_platform(header: Sequence[str], platform: ExportFormat) -> Columns:
    keys = [names.key(name) for name in header]
    found: Columns = {}
    for field, wanted in platform.fields.items():
        named = [(names.key(name), name.endswith("*")) for name in wanted.split(",") if name]
        if at := [
            i for name, starts in named for i, key in enumerate(keys) if name == (key[: len(name)] if starts else key)
        ]:
            found[field] = tuple(dict.fromkeys(at))
    used = {index for columns in found.values() for index in columns}
    free = ["" if index in used else name for index, name in enumerate(header)]
    if stock := [i for i, name in enumerate(free) if name and re.fullmatch(platform.stock_columns or "", name)]:
        found["stock"] = tuple(stock)
    usual = by_usual_names(free, platform.kind) if platform.usual_names else {}
    return {field: columns for field, columns in (usual | found).items() if field in FIELDS}


def count_known(cells: Sequence[str]) -> int:
    """How many different fields a row would name, were it the header."""
    short = [cell[:100] for cell in cells]
    return max(len(by_usual_names(short, "orders")), len(by_usual_names(short, "products")))


@lru_cache(maxsize=256)
def _spellings(header: tuple[str, ...]) -> list[list[str]]:
    """Each name as it stands, and without a unit, a table's name or a prefix that all columns share."""
    prefixes = {re.sub(r"(?s)(?<=[\W_]).*", "", name) for name in header if name.strip()}
    shared = prefixes.pop() if len(prefixes) == 1 and len(header) > 2 else ""
    found = []
    for name in header:
        bare = re.sub(rf"([\s_](?i:in|en|em))?[\s_]*({currencies.IN_HEADER})", "", _UNIT.sub("", name))
        unqualified = re.sub(
            r"^\w{3,}(\.|::?\s*|\[|\s*/\s*)(?=\w{2})|^(?i:[a-z]|fld|col|txt|tbl|str|dim|src)_", "", bare
        )
        found.append([_key(form) for form in (name, bare, unqualified, bare.removeprefix(shared))])
    return found


@lru_cache(maxsize=8192)
def _key(name: str) -> str:
    words = _TAX_SAID.sub("", " ".join(names.words(name.replace("#", " no ").replace("%", " percent ")))).split()
    return names.key(" ".join(_SHORT.get(word, word) for word in words if word not in _LITTLE_WORDS or len(words) == 1))


@lru_cache(maxsize=8192)
def _matches(key: str, kind: Kind) -> list[Match]:
    # An "Item ID" is a product's id, but a "Customer ID" is not an order's.
    takes_prefix = _LAST if kind in ("products", "offers") else _BY_CONTEXT
    return [
        match._replace(is_prefixed=cut > 0)
        for cut in range(len(key))
        for match in _vocabulary(kind).get(key[cut:], ())
        if not cut or (key[:cut] in _prefixes(match.field) and (match.rank < takes_prefix or match.rank == _LAST))
    ]


@cache
def _prefixes(field: str) -> list[str]:
    return _keys(HEADERS["prefixes"].get(field, "{line}") + ", {name}" * (FIELDS[field].type == "text"))


@cache
def _vocabulary(kind: Kind) -> dict[str, list[Match]]:
    known: dict[str, list[Match]] = {}
    for field, listed in HEADERS["names"].items():
        ranks = dict(enumerate(listed.split(";"))) | {_BY_CONTEXT: HEADERS["in"].get(kind, {}).get(field, "")}
        ranks[0] += "" if _key(field) in _keys(listed.replace(";", ",")) else f", {field}"
        for rank, each in ranks.items() if FIELDS[field].belongs_to(kind) else ():
            for place, key in enumerate(_keys(each)):
                known.setdefault(key, []).append(Match(_LAST if key in _LAST_RESORT else rank, False, place, field))
    return known


@cache
def _keys(listed: str) -> list[str]:
    spelled = []
    for name in filter(str.strip, listed.split(",")):
        found = re.search(r"\{(\w+)\}", name)
        words = HEADERS["words"][found[1]].split(",") if found else [""]
        spelled += [name.replace(found[0], word) for word in words] if found else [name]
        spelled += [f"{word} {name.replace(found[0], '')}" for word in words] if found and found[1] == "number" else []
    return list(dict.fromkeys(map(_key, spelled)))
