"""Estimates how large a query's values and expressions can get, and refuses one that would build something enormous.

Such as `repeat('x', 1e9)`, a text doubled thirty times, or an alias used twice in each of thirty others. This gives a
useful refusal at once. The limits that always hold are those of `privacy.bounded`.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date

from enclave.privacy.sql import vocabulary
from enclave.privacy.sql.tree import Node, arguments, fold, literal, parts, refusal, walk, whole_number

# In characters, for one value. A column of the store is taken to hold _CELL.
_LARGEST = 200_000
_CELL = 40
# For one row of a card, which is accepted without being run and then drawn at every start.
_WIDEST_ROW = 50_000
# In nodes, for one expression with its aliases and macros spelt out.
_HEAVIEST = 50_000

_JOINING = {"||", "concat", "list_concat", "list_value", "row", "struct_pack", "strftime"}
_GROWING = _JOINING | {"repeat", "lpad", "rpad", "format", "printf", "range", "generate_series", "concat_ws"}
_GROWING |= {"replace", "regexp_replace", "array_to_string", "list_transform", "list_apply"}
# Macros that repeat their arguments.
_REPEATING = {"nullif", "split_part", "array_to_string", "wavg", "weighted_avg"}
_SHORT_RESULT = vocabulary.MATHS - {"greatest", "least", "add"} | vocabulary.TESTS_OF_TEXT | {"len", "length"}
_WIDE_FORMAT = re.compile(r"%[^a-zA-Z%]*(\d{3}|\*)|\{[^}]*(\d{3}|\{)")
_TOO_LARGE = "The query would build an enormous text, list or expression. Write it more plainly."


@dataclass(frozen=True)
class Extent:
    # The characters in the largest value, and in the widest row.
    value: int
    row: int
    # The nodes in all expressions, with their aliases and macros spelt out.
    weight: int


def check(query: Node, any_series: bool = False) -> None:
    """`any_series` is for a caller that limits the length of series while they run, and the size of its result."""
    if extent(query, any_series).row > _WIDEST_ROW and not any_series:
        raise refusal(_TOO_LARGE)


def extent(query: Node, any_series: bool = True) -> Extent:
    nodes, sizes, weight = list(walk(query)), _Sizes(any_series), 0
    if any(node.get("function_name") in _GROWING for node in nodes):
        sizes.of_query(query, {}, _CELL)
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
    if weight > _HEAVIEST:
        raise refusal(_TOO_LARGE)
    return weight


class _Sizes:
    """A bound on the size of the largest value that each query and expression can make."""

    def __init__(self, any_series: bool) -> None:
        self.any_series = any_series
        self.largest = self.widest_row = _CELL

    def of_query(self, node: Node, steps: Mapping[str, int], outer: int) -> int:
        for step in node["cte_map"]["map"]:
            steps = {**steps, fold(step["key"]): self.of_query(step["value"]["query_node"], steps, outer)}
        if node["type"] == "RECURSIVE_CTE_NODE":
            size = max(self.of_query(node["left"], steps, outer), _CELL)
            if self.of_query(node["right"], {**steps, fold(node["cte_name"]): size}, outer) >= 2 * size:
                raise refusal(_TOO_LARGE)
            return size
        if node["type"] == "SET_OPERATION_NODE":
            column = max(self.of_query(child, steps, outer) for child in node["children"])
        else:
            column = self.of_table(node["from_table"], steps, outer)
        aliases: dict[str, int] = {}
        sizes = []
        for item in node.get("select_list", ()):
            sizes.append(self.of(item, steps, column, aliases))
            aliases[fold(item["alias"])] = sizes[-1]
        self.widest_row = max(self.widest_row, sum(sizes))
        rest = {
            key: value for key, value in node.items() if key not in ("select_list", "from_table", "cte_map", "children")
        }
        self.of({**rest, "type": ""}, steps, column, aliases)
        return max(sizes, default=column)

    def of_table(self, node: Node, steps: Mapping[str, int], outer: int) -> int:
        if node["type"] == "BASE_TABLE":
            return max(steps.get(fold(node["table_name"]), _CELL), outer)
        if node["type"] in ("JOIN", "PIVOT"):
            for side in ("left", "right", "source"):
                outer = self.of_table(node[side], steps, outer) if side in node else outer
            node = {key: value for key, value in node.items() if key not in ("left", "right", "source")}
        elif node["type"] == "TABLE_FUNCTION":  # it streams its rows, so the time limit holds
            node = {"arguments": node["function"]["arguments"]}
        return max(self.of(node, steps, outer, {}), outer)

    def of(self, node: Node, steps: Mapping[str, int], column: int, aliases: Mapping[str, int]) -> int:
        if node.get("type") in vocabulary.QUERIES:
            return self.of_query(node, steps, max([column, *aliases.values()]))
        if "column_names" in node:
            return max(column, aliases.get(fold(node["column_names"][0]), 0))
        if "literal" in node:
            return len(literal(node) or "")
        if node.get("class") != "FUNCTION":
            inside = [self.of(part, steps, column, aliases) for part in parts(node)]
            return max([column if node.get("class") in ("STAR", "POSITIONAL_REFERENCE") else 0, *inside])
        self.of({"filter": node["filter"], "order": node["order_bys"]}, steps, column, aliases)
        sizes: list[int] = []
        for argument in arguments(node):  # a lambda's parameter is as large as the list before it
            sizes.append(self.of(argument, steps, max([column, *sizes]) if "lhs" in argument else column, aliases))
        if (size := self._of_call(node["function_name"], arguments(node), sizes or [0])) > _LARGEST:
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
                return _CELL
            case "replace" | "regexp_replace" | "array_to_string" | "list_transform" | "list_apply":
                return sizes[0] * max(sizes[2 if "replace" in name else 1 :][:1] or [1], default=1) + sizes[0] // 8
            case "concat_ws":
                return sum(sizes) + sizes[0] * len(sizes)
        if name in _JOINING:  # cast to text, a nested list has its quotes escaped
            return sum(sizes) * (1 if name in ("||", "concat") else 2)
        return min(max(sizes), _CELL) if name in _SHORT_RESULT else max(sizes)


def _series_length(given: list[Node]) -> int:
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
