"""Estimates how large a query's values and expressions can get, and refuses one that would build something enormous.

Examples are `repeat('x', 1e9)`, a text doubled thirty times, and thirty aliases that each use the one before twice. The
estimate gives a useful refusal at once, but it is not the last defence: `privacy.bounded` stops any query that passes a
limit while it runs.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date

from enclave.privacy.sql import vocabulary
from enclave.privacy.sql.tree import Node, arguments, fold, literal, parts, refusal, walk, whole_number

# The most characters in one value.
_LARGEST_VALUE = 200_000
# The characters that a value of a stored column is assumed to have.
_STORED_VALUE = 40
# The most characters in one row of a card, which is accepted without being run and then drawn at every start.
_WIDEST_ROW = 50_000
# The most nodes in one expression, once its aliases and macros are expanded.
_MOST_NODES = 50_000

# Functions whose result is about as large as all their arguments together.
_CONCATENATING = {"||", "concat", "list_concat", "list_value", "row", "struct_pack", "strftime"}
# All the functions whose result can be larger than their largest argument.
_GROWING = _CONCATENATING | {"repeat", "lpad", "rpad", "format", "printf", "range", "generate_series", "concat_ws"}
_GROWING |= {"replace", "regexp_replace", "array_to_string", "list_transform", "list_apply"}
# DuckDB implements these as macros that use an argument more than once.
_REPEATING = {"nullif", "split_part", "array_to_string", "wavg", "weighted_avg"}
_SHORT_RESULT = vocabulary.MATHS - {"greatest", "least", "add"} | vocabulary.TESTS_OF_TEXT | {"len", "length"}
_WIDE_FORMAT = re.compile(r"%[^a-zA-Z%]*(\d{3}|\*)|\{[^}]*(\d{3}|\{)")
_TOO_LARGE = "The query would build an enormous text, list or expression. Write it more plainly."


@dataclass(frozen=True)
class Extent:
    # The characters in the largest value, and in the widest row.
    value: int
    row: int
    # The number of nodes in all expressions, once their aliases and macros are expanded.
    weight: int


def check(query: Node, any_series: bool = False) -> None:
    """Refuses a query that would build an enormous value, expression or row.

    `any_series` allows a series of unknown length, and rows of any width. It is for the guard, which limits both while
    the query runs.
    """
    if extent(query, any_series).row > _WIDEST_ROW and not any_series:
        raise refusal(_TOO_LARGE)


def extent(query: Node, any_series: bool = True) -> Extent:
    """Measures a query. One with an enormous value or expression is refused here already."""
    nodes, sizes, weight = list(walk(query)), _Sizes(any_series), 0
    if any(node.get("function_name") in _GROWING for node in nodes):
        sizes.of_query(query, {}, _STORED_VALUE)
    for node in nodes:
        if "select_list" in node:
            aliases: dict[str, int] = {}
            for item in node["select_list"]:
                aliases[fold(item["alias"])] = _weight(item, aliases)
                weight += aliases[fold(item["alias"])]
            weight += _weight({key: value for key, value in node.items() if key != "select_list"}, aliases)
    longest = max((len(literal(node) or "") for node in nodes), default=0)
    return Extent(max(sizes.largest, longest), sizes.widest_row, weight)


def _weight(node: Node, aliases: Mapping[str, int]) -> int:
    if "column_names" in node:
        return aliases.get(fold(node["column_names"][0]), 1)
    weight = 1 + sum(_weight(part, aliases) for part in parts(node))
    weight *= 2 if node.get("function_name") in _REPEATING else 1
    if weight > _MOST_NODES:
        raise refusal(_TOO_LARGE)
    return weight


class _Sizes:
    """Upper bounds, in characters, for the values that a query makes. Each method returns the largest for its node.

    In the methods, `ctes` and `aliases` give the bound for each name in scope, `column` the bound for any column of the
    FROM clause, and `outer` for any column of an enclosing query.
    """

    def __init__(self, any_series: bool) -> None:
        self.any_series = any_series
        self.largest = self.widest_row = _STORED_VALUE

    def of_query(self, node: Node, ctes: Mapping[str, int], outer: int) -> int:
        for cte in node["cte_map"]["map"]:
            ctes = {**ctes, fold(cte["key"]): self.of_query(cte["value"]["query_node"], ctes, outer)}
        if node["type"] == "RECURSIVE_CTE_NODE":
            size = max(self.of_query(node["left"], ctes, outer), _STORED_VALUE)
            if self.of_query(node["right"], {**ctes, fold(node["cte_name"]): size}, outer) >= 2 * size:
                raise refusal(_TOO_LARGE)
            return size
        if node["type"] == "SET_OPERATION_NODE":
            column = max(self.of_query(child, ctes, outer) for child in node["children"])
        else:
            column = self.of_table(node["from_table"], ctes, outer)
        aliases: dict[str, int] = {}
        sizes = []
        for item in node.get("select_list", ()):
            sizes.append(self.of(item, ctes, column, aliases))
            aliases[fold(item["alias"])] = sizes[-1]
        self.widest_row = max(self.widest_row, sum(sizes))
        rest = {
            key: value for key, value in node.items() if key not in ("select_list", "from_table", "cte_map", "children")
        }
        self.of({**rest, "type": ""}, ctes, column, aliases)
        return max(sizes, default=column)

    def of_table(self, node: Node, ctes: Mapping[str, int], outer: int) -> int:
        if node["type"] == "BASE_TABLE":
            return max(ctes.get(fold(node["table_name"]), _STORED_VALUE), outer)
        if node["type"] in ("JOIN", "PIVOT"):
            for side in ("left", "right", "source"):
                outer = self.of_table(node[side], ctes, outer) if side in node else outer
            node = {key: value for key, value in node.items() if key not in ("left", "right", "source")}
        # In FROM a series is streamed and not built as one list, so only its arguments count.
        elif node["type"] == "TABLE_FUNCTION":
            node = {"arguments": node["function"]["arguments"]}
        return max(self.of(node, ctes, outer, {}), outer)

    def of(self, node: Node, ctes: Mapping[str, int], column: int, aliases: Mapping[str, int]) -> int:
        if node.get("type") in vocabulary.QUERIES:
            return self.of_query(node, ctes, max([column, *aliases.values()]))
        if "column_names" in node:
            return max(column, aliases.get(fold(node["column_names"][0]), 0))
        if "literal" in node:
            return len(literal(node) or "")
        if node.get("class") != "FUNCTION":
            inside = [self.of(part, ctes, column, aliases) for part in parts(node)]
            return max([column if node.get("class") in ("STAR", "POSITIONAL_REFERENCE") else 0, *inside])
        self.of({"filter": node["filter"], "order": node["order_bys"]}, ctes, column, aliases)
        sizes: list[int] = []
        for argument in arguments(node):  # a lambda's parameter is as large as the list before it
            sizes.append(self.of(argument, ctes, max([column, *sizes]) if "lhs" in argument else column, aliases))
        if (size := self._of_call(node["function_name"], arguments(node), sizes or [0])) > _LARGEST_VALUE:
            raise refusal(_TOO_LARGE)
        self.largest = max(self.largest, size)
        return size

    def _of_call(self, name: str, given: list[Node], sizes: list[int]) -> int:
        match name:
            case "repeat" | "lpad" | "rpad" if len(given) > 1:
                if (count := whole_number(given[1])) is None:
                    raise refusal(f"The count in {name} must be a plain number. For a bar, use bar(x, 0, 100, 20).")
                return max(count * sizes[0] if name == "repeat" else count, sizes[0])
            case "format" | "printf" if given:
                if (pattern := literal(given[0])) is None or _WIDE_FORMAT.search(pattern):
                    raise refusal(f"The pattern in {name} must be plain text, with widths under 100.")
                return len(pattern) + (pattern.count("{") + pattern.count("%")) * max([*sizes[1:], 0])
            case "range" | "generate_series":
                return vocabulary.LONGEST_SERIES if self.any_series else _series_length(given)
            case "unnest" if given and given[0].get("function_name") in ("range", "generate_series"):
                return _STORED_VALUE
            case "replace" | "regexp_replace" | "array_to_string" | "list_transform" | "list_apply":
                return sizes[0] * max(sizes[2 if "replace" in name else 1 :][:1] or [1], default=1) + sizes[0] // 8
            case "concat_ws":
                return sum(sizes) + sizes[0] * len(sizes)
        if name in _CONCATENATING:  # cast to text, a nested list has its quotes escaped
            return sum(sizes) * (1 if name in ("||", "concat") else 2)
        return min(max(sizes), _STORED_VALUE) if name in _SHORT_RESULT else max(sizes)


def _series_length(given: list[Node]) -> int:
    """The length of a series built as one list. It is refused unless its ends are constants, and close enough."""
    numbers = [whole_number(bound) for bound in given[:2]]
    days = [_day(bound) for bound in given[:2]]
    step = " ".join(str(part.get("function_name") or literal(part) or "") for node in given[2:] for part in walk(node))
    is_daily = re.search("day|week|month|quarter|year", fold(step)) and not re.search(
        r"[-+*/.:]|hour|min|sec", fold(step)
    )
    for bounds in (numbers, days if is_daily else [None]):
        known = [bound for bound in bounds if bound is not None]
        if len(known) == len(bounds) > 0 and (length := abs(known[-1] - sum(known[:-1]))) <= vocabulary.LONGEST_SERIES:
            return length
    raise refusal("Put that series in the FROM clause: FROM generate_series(first, last, INTERVAL 1 DAY) AS t(day).")


def _day(node: Node) -> int | None:
    try:
        return date.fromisoformat((literal(node.get("child") or node) or "")[:10]).toordinal()
    except ValueError:
        return None
