"""Recognises the queries whose expressions need little time and memory for one step of DuckDB, which is 2,048 rows.

The lists here are allow-lists. A query that they do not recognise still runs, but in a worker process.
"""

import math
from collections import Counter

from enclave.privacy.sql import growth, tree, vocabulary
from enclave.privacy.sql.tree import Node, fold

# In characters, as `growth` counts them.
_LARGEST_VALUE = 400
_LONGEST_PATTERN = 40
# In nodes of the parse tree, counting each copy that the planner makes.
_MOST_NODES = 5_000

# These functions take time in proportion to the text's length times that of their second argument.
_SEARCHING = frozenset("~~ !~~ ~~* !~~* contains instr ltrim position replace rtrim split_part strpos trim".split())
# These take time in proportion to the size of their arguments.
_LINEAR = """
    + - * / // % ** ^ || ^@ @ & | array_extract cardinality char_length concat concat_ws element_at ends_with format
    generate_series if lcase left len length list_contains list_extract list_value lower lpad map_contains map_extract
    map_keys nullif prefix printf range right row rpad starts_with struct_extract struct_pack substr substring suffix
    ucase unnest upper
""".split()
# Aggregates that list a group's values are left out, since such a list can be of any size.
_FUNCTIONS = vocabulary.MATHS | vocabulary.DATES | set(_LINEAR) | (vocabulary.AGGREGATES - vocabulary.LISTINGS)
# DuckDB may compute any other window function from the whole frame, again for each row.
_WINDOWS = vocabulary.RANKS | vocabulary.OFFSETS | vocabulary.COUNTS | vocabulary.SUMS | vocabulary.EXTREMES
_WINDOWS |= {"avg", "stddev", "stddev_pop", "stddev_samp"}
# With one more argument, as in `max(x, 1000)`, these return a list.
_MOST_ARGUMENTS = dict.fromkeys(vocabulary.EXTREMES, 1) | dict.fromkeys(vocabulary.PICKS, 2)


def are_short(query: Node) -> bool:
    nodes = list(tree.walk(query))
    if not all(map(_is_short, nodes)) or _reads_whole_rows(nodes):
        return False
    extent = growth.extent(query)
    return extent.value <= _LARGEST_VALUE and extent.weight * _copies(nodes) <= _MOST_NODES


def cte_names(nodes: list[Node]) -> set[str]:
    return {fold(cte["key"]) for node in nodes for cte in node.get("cte_map", {}).get("map", ())}


def _is_short(node: Node) -> bool:
    match node:
        case {"function_name": name} if len(node["arguments"]) > _MOST_ARGUMENTS.get(name, math.inf):
            return False
        case {"class": "WINDOW", "function_name": name}:
            return name in _WINDOWS and not (node["distinct"] or node["arg_orders"])
        case {"function_name": name} if name in _SEARCHING:
            return all(map(_is_short_pattern, tree.arguments(node)[1:]))
        case {"function_name": name}:
            return name in _FUNCTIONS
        case {"class": "STAR"}:
            return not node["expr"]
    return node.get("type") not in ("RECURSIVE_CTE_NODE", "ARRAY_CONSTRUCTOR", "OPERATOR_UNPACK")


def _reads_whole_rows(nodes: list[Node]) -> bool:
    """Whether a table's name is used as a value. That means its whole row, whose size `growth` does not know."""
    tables = {fold(node["alias"] or node.get("table_name", "")) for node in nodes if _is_table(node)}
    names = {fold(node["column_names"][-1]) for node in nodes if "column_names" in node}
    return any(name in tables or name.startswith("unnamed_") for name in names)


def _is_table(node: Node) -> bool:
    return "class" not in node and node.get("type") in vocabulary.TABLES


def _copies(nodes: list[Node]) -> int:
    """At most how often the planner copies a part: for each use of a CTE, star, grouping set and pivot value."""
    uses = Counter(fold(node["table_name"]) for node in nodes if node.get("type") == "BASE_TABLE")
    counts = [uses[name] for name in cte_names(nodes)]
    for select in (node for node in nodes if "select_list" in node):
        counts += [sum(item["class"] == "STAR" for item in select["select_list"]), len(select["group_sets"])]
    counts += [len(pivot["entries"]) for node in nodes for pivot in node.get("pivots", ())]
    return math.prod(filter(None, counts))


def _is_short_pattern(node: Node) -> bool:
    """Whether it is a constant that is quick to search for. LIKE starts a new search at each % but a final one."""
    pattern = tree.literal(node)
    return pattern is not None and len(pattern) <= _LONGEST_PATTERN and pattern.rstrip("%").count("%") <= 1
