"""Refuses a parse tree that has any statement, table, function or type that `vocabulary` does not list."""

from enclave.base.errors import EnclaveError
from enclave.base.spelling import nearest
from enclave.privacy.sql import vocabulary
from enclave.privacy.sql.tree import DEEPEST, TOO_DEEP, Node, fold, parts, refusal

_KINDS = vocabulary.QUERIES | vocabulary.TABLES | vocabulary.CLAUSES
_TABLES = ", ".join(vocabulary.RELATIONS)
# Functions of other SQL dialects, each with the DuckDB form that its refusal suggests.
_INSTEAD = {
    "to_char": "strftime(order_date, '%Y-%m')",
    "date_format": "strftime(order_date, '%Y-%m')",
    "format_date": "strftime(order_date, '%Y-%m')",
    "date": "CAST(x AS DATE)",
    "to_date": "CAST(x AS DATE)",
    "dateadd": "order_date + INTERVAL 7 DAY",
    "getdate": "current_date",
    "curdate": "current_date",
    "julianday": "date_diff('day', a, b)",
    "nvl": "coalesce(a, b)",
    "isnull": "coalesce(a, b)",
    "iif": "if(test, a, b)",
    "safe_divide": "a / nullif(b, 0)",
    "width_bucket": "floor(x / width)",
}


def check(node: Node, ctes: frozenset[str] = frozenset(), depth: int = 0) -> None:
    """Checks a node and all that is inside it. `ctes` are the names of the CTEs in scope.

    It also changes the tree: function names become lower case, and a method call such as `name.upper()` becomes
    `upper(name)`. Later checks then need to know only one form.
    """
    if "class" in node:
        depth += 1
        _check_expression(node)
    elif "type" in node:
        depth += 1
        _check_clause(node, ctes)
    if depth > DEEPEST:
        raise refusal(TOO_DEEP)
    for cte in node.get("cte_map", {}).get("map", ()):
        check(cte["value"], ctes, depth + 1)
        ctes |= {fold(cte["key"])}
    for part in parts(node):
        if part is node.get("right") and node.get("type") == "RECURSIVE_CTE_NODE":
            check(part, ctes | {fold(node["cte_name"])}, depth)
        elif part is not node.get("cte_map"):
            check(part, ctes, depth)


def _check_expression(node: Node) -> None:
    match node["class"]:
        case "FUNCTION" | "WINDOW":
            _check_call(node)
        case "TYPE" if fold(".".join(node["qualified_name"]["path"])) not in vocabulary.TYPES:
            raise refusal(f"The type {node['type_name'][:40]} is not available. Use DOUBLE, INTEGER, DATE or VARCHAR.")
        case "PARAMETER":
            raise EnclaveError("The query has a parameter. Write the value in its place.")
        case kind if kind not in vocabulary.EXPRESSIONS:
            raise refusal(f"That kind of expression ({kind.lower()}) is not available.")


def _check_call(call: Node) -> None:
    *receiver, written = call["qualified_name"]["path"]
    name = fold(written)
    if name not in vocabulary.FUNCTIONS or call.get("export_state"):
        near = [_INSTEAD[name]] if name in _INSTEAD else nearest(name, vocabulary.FUNCTIONS, likeness=0.75)
        hint = f"Try {near[0]}." if near else "The usual aggregate, window, date, text and maths functions are."
        raise refusal(f"The function {written[:40]} is not available. {hint}")
    if receiver:
        column = {"class": "COLUMN_REF", "type": "COLUMN_REF", "column_names": receiver}
        call["arguments"].insert(0, {"name": "", "expression": column})
    call.update(function_name=name, schema="", catalog="", qualified_name={"path": [name]})


def _check_clause(node: Node, ctes: frozenset[str]) -> None:
    kind = node["type"]
    if kind == "SHOW_REF":
        raise refusal("DESCRIBE, SHOW and SUMMARIZE are not available. Use get_schema and profile_column.")
    if kind not in _KINDS:
        raise refusal("Only a SELECT can run. To change stock, prices or orders, use a tool that asks the operator.")
    if node.get("sample") or node.get("at_clause"):
        raise refusal("Samples and AT clauses are not available. Query the whole table: it is fast.")
    if kind == "BASE_TABLE":
        _check_table(node["qualified_name"]["path"], ctes)
    elif kind == "TABLE_FUNCTION" and fold(node["function"].get("function_name", "")) not in vocabulary.TABLE_FUNCTIONS:
        raise refusal(f"The only table functions are generate_series, range and unnest. The tables are {_TABLES}.")
    elif kind == "JOIN" and node["ref_type"] not in vocabulary.JOINS:
        raise refusal(f"A {node['ref_type']} join is not available. Join with ON or USING.")
    elif kind == "PIVOT" and any(pivot.get("pivot_enum") for pivot in node["pivots"]):
        raise refusal("A PIVOT must list its columns: ON channel IN ('Web', 'Store').")


def _check_table(path: list[str], ctes: frozenset[str]) -> None:
    if len(path) > 1:
        raise refusal(f"Write a table's bare name. The tables are {_TABLES}.")
    if fold(path[0]) not in ctes and fold(path[0]) not in vocabulary.RELATIONS:
        raise refusal(f"There is no table {path[0][:60]!r} to query. The tables are {_TABLES}.")
