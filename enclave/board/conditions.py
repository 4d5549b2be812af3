"""Reads a board's filter, to describe it in plain words and to find which days it keeps."""

import re
from dataclasses import dataclass
from datetime import date, timedelta

from enclave.base import formats
from enclave.board import time_axis
from enclave.periods import Period
from enclave.privacy.sql import tree
from enclave.privacy.sql.tree import Node, conjuncts
from enclave.store import Reader

# How a comparison reads for a day, and for any other value.
_COMPARISONS = {
    "COMPARE_EQUAL": ("is", "is"),
    "COMPARE_NOTEQUAL": ("is not", "is not"),
    "COMPARE_LESSTHAN": ("is before", "is under"),
    "COMPARE_GREATERTHAN": ("is after", "is over"),
    "COMPARE_LESSTHANOREQUALTO": ("is on or before", "is at most"),
    "COMPARE_GREATERTHANOREQUALTO": ("is on or after", "is at least"),
}
_TESTS = {"OPERATOR_IS_NULL": "is empty", "OPERATOR_IS_NOT_NULL": "is not empty"}
_PATTERN = re.compile(r"(%?)([^%_]+)(%?)")
# The words for LIKE and NOT LIKE, by whether the pattern has a % at its start and at its end.
_MATCHES = {
    ("%", "%"): ("contains", "does not contain"),
    ("", "%"): ("starts with", "does not start with"),
    ("%", ""): ("ends with", "does not end with"),
    ("", ""): ("is", "is not"),
}
_DATE_PARTS = ("year", "quarter", "month", "week")
# The ids that are shown as names, each with the relation that has those names.
_NAMED_IN = {"product_id": "products", "customer_id": "customers"}


class _NoWords(Exception):
    """This part of the condition has no wording."""


def in_words(db: Reader, where: str) -> str:
    """Such as "Only orders where region is North and date is on or after 1 Mar 2025"."""
    if not where:
        return ""
    clauses, rest = [], 0
    parts = conjuncts(_parsed(where))
    for part in parts:
        try:
            clauses.append(_Wording(db).clause(part, nested=len(parts) > 1))
        except _NoWords:
            rest += 1
    if not clauses:
        return "Only orders that meet a custom condition"
    return f"Only orders where {' and '.join(clauses)}" + ", and that meet a custom condition" * bool(rest)


def days_kept(days: Period, where: str, sql: str) -> Period:
    """`days`, narrowed by the plain bounds on order_date in the board's filter and in the WHERE of a card's query."""
    own = tree.parse(sql).get("where_clause")
    first, last = days.first, days.last
    for part in (*conjuncts(own), *conjuncts(_parsed(where) if where else None)):
        for kind, day in _date_bounds(part):
            step = timedelta(0 if kind.endswith("EQUALTO") else 1)
            if kind.startswith("COMPARE_GREATER"):
                first = max(first, min(day, last) + step)
            elif kind.startswith("COMPARE_LESS"):
                last = min(last, max(day, first) - step)
    return Period(first, last)


@dataclass(frozen=True)
class _Wording:
    db: Reader

    def clause(self, node: Node, nested: bool) -> str:
        match node:
            case {"class": "CONJUNCTION", "type": kind, "children": children}:
                joined = (" or " if kind.endswith("OR") else " and ").join(self.clause(each, True) for each in children)
                return f"({joined})" if nested else joined
            case {"type": kind, "left": left, "right": right} if kind in _COMPARISONS:
                for_days, for_others = _COMPARISONS[kind]
                return f"{_subject(left)} {for_days if _day(right) else for_others} {self.value(left, right)}"
            case {"class": "BETWEEN", "input": left, "lower": lower, "upper": upper}:
                return f"{_subject(left)} is from {self.value(left, lower)} to {self.value(left, upper)}"
            case {"type": "COMPARE_IN", "children": [left, *values]}:
                return f"{_subject(left)} is {' or '.join(self.value(left, each) for each in values)}"
            case {"type": "OPERATOR_NOT", "children": [{"type": "COMPARE_IN", "children": [left, *values]}]}:
                return f"{_subject(left)} is not {' or '.join(self.value(left, each) for each in values)}"
            case {"type": kind, "children": [left]} if kind in _TESTS:
                return f"{_subject(left)} {_TESTS[kind]}"
            case {"function_name": "~~" | "~~*" | "!~~" | "!~~*" as like}:
                left, pattern = tree.arguments(node)
                if found := _PATTERN.fullmatch(tree.literal(pattern) or ""):
                    return f"{_subject(left)} {_MATCHES[found[1], found[3]][like.startswith('!')]} “{found[2]}”"
        raise _NoWords

    def value(self, subject: Node, node: Node) -> str:
        if day := _day(node):
            return formats.day(day)
        if not (text := tree.literal(node)):
            raise _NoWords
        if relation := _NAMED_IN.get(column := _column(subject)):
            return self.db.value(f"SELECT name FROM {relation} WHERE {column} = ?", [text]) or text
        return text


def _parsed(where: str) -> Node:
    condition: Node = tree.parse(f"SELECT 1 WHERE {where}")["where_clause"]
    return condition


def _date_bounds(node: Node) -> list[tuple[str, date]]:
    match node:
        case {"class": "COMPARISON", "type": kind, "left": left, "right": right}:
            bounds = [(kind, right)]
        case {"class": "BETWEEN", "input": left, "lower": lower, "upper": upper}:
            bounds = [("COMPARE_GREATERTHANOREQUALTO", lower), ("COMPARE_LESSTHANOREQUALTO", upper)]
        case _:
            return []
    return [(kind, day) for kind, bound in bounds if _column(left) == "order_date" and (day := _day(bound))]


def _column(node: Node) -> str:
    return tree.fold(node.get("column_names", [""])[-1])


def _subject(node: Node) -> str:
    if node.get("function_name") in _DATE_PARTS and list(map(_column, tree.arguments(node))) == ["order_date"]:
        return str(node["function_name"])
    if not (column := _column(node)):
        raise _NoWords
    return "date" if column == "order_date" else column.removesuffix("_id").replace("_", " ")


def _day(node: Node) -> date | None:
    text = tree.literal(node.get("child", node) if node.get("class") == "CAST" else node)
    return None if time_axis.written_grain(text) else time_axis.first_day(text)
