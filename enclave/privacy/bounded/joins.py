"""Recognises the joins that DuckDB does in short steps, between which it can be interrupted.

A join on equal keys is one. A join with any other condition may search through many rows for a match in a single step.
"""

import json
import re
from typing import Any

from enclave.privacy.bounded.expressions import cte_names
from enclave.privacy.bounded.worker import operators
from enclave.privacy.sql import tree
from enclave.privacy.sql.tree import Node, fold
from enclave.store import Reader

Operator = dict[str, Any]

_QUOTED = re.compile(r"'[^']*'|\"[^\"]*\"")
_BRACKETED = re.compile(r"\([^()]*\)")
_KEY_TEST = re.compile(r"\S+ (=|IS NOT DISTINCT FROM) \S+")


def are_short_as_written(query: Node) -> bool:
    """Judges by the parse tree alone, which saves planning the query.

    True if there is no join or subquery, or only one join within an order or a customer, as in a basket analysis.
    """
    nodes = list(tree.walk(query))
    joining = [node for node in nodes if node.get("type") == "JOIN" or node.get("class") == "SUBQUERY"]
    return not joining or (len(joining) == 1 and _joins_stored_tables_on_id(joining[0], cte_names(nodes)))


def are_short_as_planned(db: Reader, sql: str) -> bool:
    """Judges by DuckDB's plan, which also shows the joins made from subqueries, and the conditions moved into joins."""
    _, plan = db.row(f"EXPLAIN (FORMAT json) {sql}")
    joins = (each for each in operators(json.loads(plan)) if "Join Type" in each["extra_info"])
    return all(_is_on_equal_keys(join) or any(map(_is_one_row, join["children"])) for join in joins)


def _joins_stored_tables_on_id(join: Node, ctes: set[str]) -> bool:
    match join:
        case {
            "ref_type": "REGULAR",
            "left": {"table_name": left, "column_name_alias": []},
            "right": {"table_name": right, "column_name_alias": []},
            "condition": dict(condition),
        } if ctes.isdisjoint({fold(left), fold(right)}):
            return any(
                map(_is_id_test, condition["children"] if condition["type"] == "CONJUNCTION_AND" else [condition])
            )
    return False


def _is_id_test(test: Node) -> bool:
    match test:
        case {"type": "COMPARE_EQUAL", "left": {"column_names": [a, key]}, "right": {"column_names": [b, same]}}:
            return fold(a) != fold(b) and key == same and key in ("order_id", "customer_id")
    return False


def _is_on_equal_keys(join: Operator) -> bool:
    conditions = join["extra_info"].get("Conditions", "")
    return all(map(_is_key_test, [conditions] if isinstance(conditions, str) else conditions))


def _is_key_test(condition: str) -> bool:
    """Whether a join condition in the plan is `left = right`. The plan puts any other test in brackets."""
    outline, count = _QUOTED.sub("x", condition), 1
    while count:
        outline, count = _BRACKETED.subn("x", outline)
    return bool(_KEY_TEST.fullmatch(outline))


def _is_one_row(plan: Operator) -> bool:
    if plan["name"] in ("PROJECTION", "FILTER"):
        return _is_one_row(plan["children"][0])
    return bool(plan["name"] == "UNGROUPED_AGGREGATE")
