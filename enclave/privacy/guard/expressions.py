"""Compiles an expression into a `Value`: new SQL for it, with the masks of all that it is made from.

Columns, lambdas and windows' frames are handled here. The rest goes to `scalars`, `aggregates` or `subqueries`.
"""

from dataclasses import replace

from enclave.base.errors import EnclaveError
from enclave.privacy.guard import scalars, subqueries
from enclave.privacy.guard.aggregates import AggregateCall, aggregate, window
from enclave.privacy.guard.relations import SortKey
from enclave.privacy.guard.scope import SelectScope
from enclave.privacy.guard.values import Value, computed, predicate
from enclave.privacy.sql import vocabulary
from enclave.privacy.sql.tree import Node, arguments, fold, refusal, text
from enclave.store import quote

_CLOCK = ("current_date", "current_timestamp", "current_time", "localtimestamp")
_DIRECTIONS = {"DESCENDING": " DESC", "NULLS FIRST": " NULLS FIRST", "NULLS LAST": " NULLS LAST"}
_EXCLUSIONS = {
    "NO_OTHER": "",
    "CURRENT_ROW": " EXCLUDE CURRENT ROW",
    "GROUP": " EXCLUDE GROUP",
    "TIES": " EXCLUDE TIES",
}


def expression(node: Node, scope: SelectScope) -> Value:
    """Compiles an expression. After GROUP BY, one that equals a grouping key becomes that key's column."""
    value = _compile(node, scope)
    return scope.grouping.matched(value) if scope.grouping else value


def ordering(term: Node, value: Value, scope: SelectScope) -> SortKey:
    """The sort key for one term of ORDER BY. `value` is the compiled `sort_key(term)`."""
    scope.job.note_sorted([value])
    node = term["expression"]
    collation = f" COLLATE {'.'.join(map(quote, node['collation'].split('.')))}" if node["class"] == "COLLATE" else ""
    return SortKey(value, collation + _DIRECTIONS.get(term["type"], "") + _DIRECTIONS.get(term["null_order"], ""))


def sort_key(term: Node) -> Node:
    """The expression that a term of ORDER BY sorts by, without its COLLATE."""
    node: Node = term["expression"]
    return node["child"] if node["class"] == "COLLATE" else node


def is_aggregate(node: Node) -> bool:
    is_call = node.get("class") == "FUNCTION" and node["function_name"] in vocabulary.AGGREGATES
    return is_call or node.get("type") == "GROUPING_FUNCTION"


def call_of(node: Node, scope: SelectScope) -> AggregateCall:
    """The parts of an aggregate or window call, compiled for the rows that it reads."""
    is_window = node["class"] == "WINDOW"
    order = node["arg_orders"] if is_window else node["order_bys"]["orders"]
    condition = node["filter_expr" if is_window else "filter"]
    return AggregateCall(
        node["function_name"],
        tuple(expression(argument, scope) for argument in arguments(node)),
        node["distinct"],
        _order(order, scope),
        condition and computed((test := expression(condition, scope)).sql, [test]),
        node.get("ignore_nulls", False),
    )


def _compile(node: Node, scope: SelectScope) -> Value:  # noqa: C901 (one case for each class of node)
    def parts(*keys: str) -> list[Value]:
        return [expression(node[key], scope) for key in keys]

    match node["class"]:
        case "COLUMN_REF":
            return _column(node["column_names"], scope)
        case "CONSTANT":
            return scalars.constant(node["literal"])
        case "CAST":
            return scalars.cast(expression(node["child"], scope), node["type_expr"], node["try_cast"])
        case "COMPARISON":
            left, right = parts("left", "right")
            scope.job.note_sorted([] if node["type"] in scalars.EQUALITIES else [left, right])
            return scalars.comparison(node["type"], left, right)
        case "BETWEEN":
            return scalars.between(*parts("input", "lower", "upper"))
        case "CASE":
            checks = [
                [expression(check[key], scope) for key in ("when_expr", "then_expr")] for check in node["case_checks"]
            ]
            return scalars.case([(when, then) for when, then in checks], *parts("else_expr"))
        case "FUNCTION" | "OPERATOR" if is_aggregate(node):
            return _aggregate(node, scope)
        case "CONJUNCTION" | "OPERATOR":
            return scalars.operator(node["type"], [expression(child, scope) for child in node["children"]])
        case "FUNCTION":
            values = [expression(argument, scope) for argument in arguments(node)]
            return scalars.function(node["function_name"], values, [argument["name"] for argument in node["arguments"]])
        case "WINDOW":
            return _window(node, scope)
        case "SUBQUERY":
            return subqueries.subquery(node, [expression(part, scope) for part in _tuple(node["child"])], scope)
        case "LAMBDA":
            return _lambda(node, scope)
        case "COLLATE":
            raise refusal("COLLATE is available in ORDER BY only. To ignore case, use lower() or ILIKE.")
    raise refusal("Name each column: COLUMNS(...), #1 and * inside an expression are not available. count(*) is.")


def _column(path: list[str], scope: SelectScope) -> Value:
    """`a.b` is a table's column, or else a field of a struct."""
    for length in (2, 1):
        if len(path) >= length and (value := scope.find(path[:length])):
            for name in path[length:]:
                value = computed(f"struct_extract({value.sql}, {text(name)})", [value])
            return value
    if len(path) == 1 and fold(path[0]) in _CLOCK:
        return Value(fold(path[0]))
    raise scope.rows.unknown(path)


def _tuple(node: Node | None) -> list[Node]:
    """The parts of `(a, b)`, or else the one expression."""
    return [] if node is None else arguments(node) if node.get("function_name") == "row" else [node]


def _lambda(node: Node, scope: SelectScope) -> Value:
    heads = _tuple(node["lhs"])
    if any(head["class"] != "COLUMN_REF" for head in heads):
        raise EnclaveError("Write a lambda as `lambda x: x + 1`.")
    parameters = {fold(head["column_names"][0]): Value(f"{scope.job.alias()}_item") for head in heads}
    body = expression(node["expr"], replace(scope, parameters={**scope.parameters, **parameters}))
    return computed(f"lambda {', '.join(value.sql for value in parameters.values())}: {body.sql}", [body])


def _order(terms: list[Node], scope: SelectScope) -> tuple[SortKey, ...]:
    return tuple(ordering(term, expression(sort_key(term), scope), scope) for term in terms)


def _aggregate(node: Node, scope: SelectScope) -> Value:
    if scope.grouping is None or scope.ungrouped is None:
        raise EnclaveError(
            "An aggregate cannot stand in WHERE, ON or GROUP BY, or inside another aggregate. "
            "Use HAVING, or compute it in a CTE first."
        )
    rows = replace(scope.ungrouped, aliases=scope.aliases)
    if node["class"] == "OPERATOR":
        return scope.grouping.membership([expression(child, rows) for child in node["children"]])
    return aggregate(call_of(node, rows), rows, scope.grouping)


def _window(node: Node, scope: SelectScope) -> Value:
    partitions = [expression(key, scope) for key in node["partitions"]]
    order, frame = _order(node["orders"], scope), _frame(node, scope)
    if node["function_name"] in ("row_number", "ntile") or frame.startswith("ROWS"):
        order += tuple(scope.tie_break())
    clauses = [
        "PARTITION BY " + ", ".join(key.sql for key in partitions) if partitions else "",
        "ORDER BY " + ", ".join(term.sql for term in order) if order else "",
        frame,
    ]
    over = " ".join(filter(None, clauses))
    value = window(call_of(node, scope), scope, over, partitions)
    # The result depends on this row's own partition and sort keys, so it takes their masks too.
    placed = predicate(value.sql, [value, *partitions, *(term.value for term in order)])
    return replace(value, masks=placed.masks, tables=placed.tables | {"a window"})


def _frame(node: Node, scope: SelectScope) -> str:
    if (node["start"], node["end"], node["exclude_clause"]) == ("UNBOUNDED_PRECEDING", "CURRENT_ROW_RANGE", "NO_OTHER"):
        return ""
    unit, bounds = "ROWS", []
    for side in ("start", "end"):
        first, second, *rest = node[side].split("_")
        unit = rest[0] if rest else unit
        if first == "EXPR":
            distance = expression(node[f"{side}_expr"], scope)
            if distance.tables:
                raise refusal("A window's frame must be a constant, such as ROWS 6 PRECEDING.")
            first = distance.sql
        bounds.append(f"{first} {second}")
    return f"{unit} BETWEEN {bounds[0]} AND {bounds[1]}{_EXCLUSIONS[node['exclude_clause']]}"
