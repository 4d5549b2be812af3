"""Redacts the operator's SQL for an agent: the structure stays, but any word that could name a customer is replaced."""

import re
from functools import cache
from itertools import pairwise

import duckdb

from enclave.privacy.sql import vocabulary
from enclave.store import Reader
from enclave.store import columns as store_columns

WITHHELD = "<withheld>"

# Names that are safe to keep, besides SQL's own words and the shared columns.
_PLAIN_WORDS = """
    name email phone address brand price unit_cost stock reorder_level on_order lead_time_days pack_size attributes
    units lines margin returns total share previous order_value customer
"""
_PLAIN_TEXT = re.compile(
    r"'(day|week|month|quarter|year|completed|pending|cancelled|returned|(%[a-z][-/ ]?)*)'", re.IGNORECASE
)
# A longer number may be a phone's or an order's.
_PLAIN_NUMBER = re.compile(r"\d{1,3}(\.\d{1,2})?|20\d\d")
_PUNCTUATION = re.compile(r"[-+*/%^<>=!~|&@:;,.()\[\]{}]+")
_WORD = re.compile(r'"((?:[^"]|"")+)"|([^\W\d][\w$]*)')


class Redacted:
    """A redacted query, in `sql`.

    Values become '<withheld>', comments are removed, and names that the operator made up become name_1, name_2 and so
    on.
    """

    def __init__(self, db: Reader, sql: str) -> None:
        self._known = _language() | {
            column.name.lower()
            for relation in ("orders", "customers")
            for column in store_columns.columns(db, relation)
            if column.shared
        }
        self._placeholders: dict[str, str] = {}
        source = sql.encode()  # the tokenizer counts bytes
        starts = [start for start, _ in duckdb.tokenize(sql)]
        tokens = (source[start:end].decode(errors="replace") for start, end in pairwise([*starts, len(source)]))
        self.sql = "".join(self._token(token.strip()) + " " * token[-1:].isspace() for token in tokens).strip()

    def column(self, name: str) -> str:
        """A result column's name for an agent. One named after its expression is withheld, as it may quote a value."""
        if not name or name.lower() in self._known:
            return name
        return self._placeholders.get(name.lower(), WITHHELD)

    def _token(self, token: str) -> str:
        if token.startswith(("--", "/*")):
            return ""
        if any(plain.fullmatch(token) for plain in (_PUNCTUATION, _PLAIN_NUMBER, _PLAIN_TEXT)):
            return token
        if not (word := _WORD.fullmatch(token)):
            return f"'{WITHHELD}'"
        name = (word[2] or word[1].replace('""', '"')).lower()
        if name in self._known:
            return token
        return self._placeholders.setdefault(name, f"name_{len(self._placeholders) + 1}")


@cache
def _language() -> frozenset[str]:
    with duckdb.connect() as empty:
        keywords = Reader(empty).values("SELECT keyword_name FROM duckdb_keywords()")
    letters = "abcdefghijklmnopqrstuvwxyz"
    words = (*keywords, *letters, *vocabulary.RELATIONS, *_PLAIN_WORDS.split())
    return vocabulary.FUNCTIONS | vocabulary.TYPES | frozenset(words)
