"""Converts between SQL and its parse tree. The parser is DuckDB's own, so what is checked is what will run."""

import json
import re
import string
import threading
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

import duckdb

from enclave.base.errors import EnclaveError

# An expression (it has a "class"), a table, a query or a part of one, as `json_serialize_sql` writes it.
Node = dict[str, Any]

LONGEST = 20_000
DEEPEST = 120
TOO_DEEP = "The query is nested too deeply. Flatten it, for example with IN (...) in place of a long chain of ORs."

# A placeholder for the values of a PIVOT that lists none. See `with_pivot_lists`.
UNLISTED = "\x01"

_LARGEST_TREE = 4_000_000
# Keys of a node that hold names and constants, not other nodes.
_NAMES = frozenset({"qualified_name", "column_names", "literal"})
_WORD = re.compile(rb"\w+|.", re.DOTALL)
_AFTER_PIVOT_COLUMN = {",", ")", ";", "", "using", "group", "order", "limit"}
_UNIT_AS_ALIAS = re.compile(r'(?i)at or near "((?:year|quarter|month|week|day|hour)s?)"')
_ASCII_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)
_converting = threading.Lock()


def refusal(message: str) -> EnclaveError:
    return EnclaveError(message, "refused")


def fold(name: str) -> str:
    """A name as DuckDB compares it. `str.lower` would also fold the Kelvin sign to k."""
    return name.translate(_ASCII_LOWER)


def parse(sql: str) -> Node:
    """The parse tree of `sql`, which must be one SELECT. What is inside it is not checked: see `allowed`."""
    if len(sql) > LONGEST:
        raise refusal(f"The query is longer than {LONGEST:,} characters. Ask several smaller questions.")
    if not _is_valid_text(sql):
        raise EnclaveError("The query holds a character that is not text.")
    _forbid_nested_case_subjects(sql)
    if len(serialised := _convert("json_serialize_sql", sql)) > _LARGEST_TREE:
        raise refusal(TOO_DEEP)
    try:
        parsed = json.loads(serialised)
    except RecursionError:
        raise refusal(TOO_DEEP) from None
    if parsed["error"]:
        raise _why_not_parsed(sql, parsed)
    if not parsed["statements"]:
        raise EnclaveError("The query is empty. Send one SELECT.")
    if len(parsed["statements"]) > 1:
        raise refusal("Send one SELECT at a time.")
    node: Node = parsed["statements"][0]["node"]
    return node


def render(query: Node) -> str:
    return _convert("json_deserialize_sql", json.dumps({"error": False, "statements": [{"node": query}]}))


def parse_expression(sql: str) -> Node:
    """For the guard's own SQL. Nothing checks it."""
    node: Node = parse(f"SELECT {sql}")["select_list"][0]
    return node


def render_expression(node: Node) -> str:
    """An expression as DuckDB writes it, which is also the name of a column that has no alias."""
    return render({**_empty_select(), "select_list": [node]}).removeprefix("SELECT ")


def with_pivot_lists(sql: str) -> str:
    """Adds `IN (UNLISTED)` to each PIVOT column that lists no values, since DuckDB cannot give a tree without a list.

    The guard later replaces the placeholder with the column's values.
    """
    if "pivot" not in fold(sql) or not _is_valid_text(sql):
        return sql
    # For each open bracket, the part of a PIVOT that has been reached: "" (none), "source", "on" or "listed".
    stages, places, previous = [""], [], ""
    for place, word in [*_words(sql), (len(sql.encode()), "")]:
        if stages[-1] in ("on", "listed") and word in _AFTER_PIVOT_COLUMN:
            places += [place] * (stages[-1] == "on")
            stages[-1] = "on" if word == "," else ""
        if word == "pivot" and previous != "as":
            stages[-1] = "source"
        elif (stages[-1], word) in (("source", "on"), ("on", "in")):
            stages[-1] = "on" if word == "on" else "listed"
        elif word == "(":
            stages.append("")
        elif word == ")" and len(stages) > 1:
            stages.pop()
        previous = word
    source = sql.encode()
    pieces = [source[start:end].decode() for start, end in zip([0, *places], [*places, None], strict=True)]
    return f"\n IN ({text(UNLISTED)}) ".join(pieces)


def column(name: str) -> Node:
    return {"class": "COLUMN_REF", "type": "COLUMN_REF", "alias": "", "column_names": [name]}


def text(value: str) -> str:
    """Any text as one SQL literal."""
    return "'" + value.replace("'", "''") + "'"


def conjuncts(node: Node | None) -> list[Node]:
    """Splits a condition at its ANDs."""
    if not node:
        return []
    if node["type"] != "CONJUNCTION_AND":
        return [node]
    return [part for each in node["children"] for part in conjuncts(each)]


def parts(node: Node) -> list[Node]:
    """The nodes directly inside a node."""
    found = []
    for key, value in node.items():
        if not value or key in _NAMES:
            continue
        if type(value) is dict:
            found.append(value)
        elif type(value) is list:
            rows = value if type(value[0]) is list else [value]  # VALUES and grouping sets are lists of lists
            found += [item for row in rows for item in row if type(item) is dict]
    return found


def walk(node: Node, enter: Callable[[Node], bool] = lambda _: True) -> Iterator[Node]:
    """A node and all the nodes below it. A node that `enter` rejects is yielded, but its children are not."""
    pending = [node]
    while pending:
        yield (current := pending.pop())
        if enter(current):
            pending.extend(parts(current))


def arguments(call: Node) -> list[Node]:
    return [argument["expression"] for argument in call["arguments"]]


def literal(node: Node) -> str | None:
    """The text of a constant, or None for anything else."""
    return str(node["literal"].get("text", "")) if node.get("class") == "CONSTANT" else None


def whole_number(node: Node) -> int | None:
    is_whole = node.get("class") == "CONSTANT" and node["literal"]["kind"] == "INTEGER"
    return int(node["literal"]["text"]) if is_whole else None


def _is_valid_text(sql: str) -> bool:
    return len(sql) <= LONGEST and "\0" not in sql and sql.encode(errors="replace").decode() == sql


def _words(sql: str) -> Iterator[tuple[int, str]]:
    """The keywords and punctuation outside quotes and comments, each with its offset in bytes."""
    source = sql.encode()
    for place, kind in duckdb.tokenize(sql):
        if kind in (duckdb.token_type.keyword, duckdb.token_type.operator) and (word := _WORD.match(source, place)):
            yield place, word[0].decode(errors="replace").lower()


def _forbid_nested_case_subjects(sql: str) -> None:
    """Refuses a CASE nested deeply in the x of `CASE x WHEN`, before it is parsed.

    The parser copies that x into each branch, so its work would double at each level.
    """
    if fold(sql).count("case") < 3:
        return
    in_subject: list[bool] = []
    for _, word in _words(sql):
        if word == "case":
            in_subject.append(True)
            if sum(in_subject) > 2:
                raise refusal(TOO_DEEP)
        elif in_subject and word == "when":
            in_subject[-1] = False
        elif in_subject and word == "end" and not in_subject[-1]:
            in_subject.pop()


@cache
def _empty_select() -> Node:
    return parse("SELECT 1")


@cache
def _parser() -> duckdb.DuckDBPyConnection:
    """An empty database. A store's own connection would write trees in the older shape that its file format has."""
    return duckdb.connect(config={"threads": 1, "enable_external_access": False, "autoload_known_extensions": False})


def _convert(function: str, source: str) -> str:
    with _converting:
        return str(_parser().execute(f"SELECT {function}({text(source)})").fetchall()[0][0])


def _why_not_parsed(sql: str, failure: Node) -> EnclaveError:
    message = failure["error_message"]
    if "depth limit" in message:
        return refusal(TOO_DEEP)
    if failure["error_type"] == "parser":
        place = int(failure.get("position", -1))
        where = f" The text there: {sql[max(place - 30, 0) : place + 30]!r}." if place >= 0 else ""
        unit = _UNIT_AS_ALIAS.search(message)
        alias = f" If {unit[1]} is an alias, write AS before it." if unit else ""
        return EnclaveError(f"The query is not valid DuckDB SQL: {message[:200].rstrip('.')}.{where}{alias}")
    if "pivot" in fold(sql):
        return refusal("Only one SELECT can run, and a PIVOT must list its columns: ON channel IN ('Web', 'Store').")
    return refusal("Only a SELECT can run. To change stock, prices or orders, use a tool that asks the operator.")
