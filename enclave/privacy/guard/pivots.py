"""Compiles PIVOT and UNPIVOT by rewriting them as things that the guard already checks.

PIVOT becomes a GROUP BY with one filtered aggregate for each new column. UNPIVOT becomes lists of the columns' names,
values and masks, which are unnested side by side.
"""

import copy
import itertools
from dataclasses import dataclass, replace

from enclave.base.errors import EnclaveError
from enclave.privacy.guard import units
from enclave.privacy.guard.expressions import expression, is_aggregate
from enclave.privacy.guard.grouping import Grouping
from enclave.privacy.guard.relations import GuardedColumn, Query
from enclave.privacy.guard.scope import SelectScope
from enclave.privacy.guard.select_list import expand_star
from enclave.privacy.guard.selects import grouped_scope
from enclave.privacy.guard.values import NO_MASK, Value, computed, forbid_ids, listed
from enclave.privacy.sql import tree
from enclave.privacy.sql.tree import UNLISTED, Node, fold, refusal, text

MOST_COLUMNS = 100


@dataclass(frozen=True)
class _PivotColumn:
    name: str
    tests: tuple[Node, ...]


def compile_pivot(node: Node, rows: SelectScope, body: str) -> Query:
    return _unpivot(node, rows, body) if node["unpivot_names"] else _pivot(node, rows, body)


def _pivot(node: Node, rows: SelectScope, body: str) -> Query:
    figures = node["aggregates"] or [tree.parse_expression("count(*)")]
    sides = [_headings(pivot, rows, body) for pivot in node["pivots"]]
    crossed = list(itertools.islice(itertools.product(*sides), MOST_COLUMNS + 1))
    if len(crossed) * len(figures) > MOST_COLUMNS:
        raise refusal(f"That PIVOT has more than {MOST_COLUMNS} columns. Use GROUP BY.")
    used = {
        fold(part["column_names"][-1])
        for source in [*figures, *(key for pivot in node["pivots"] for key in pivot["pivot_expressions"])]
        for part in tree.walk(source)
        if "column_names" in part
    }
    keys = [column for column in rows.rows.columns if fold(column.name) not in used]
    if node["groups"]:
        keys = [GuardedColumn(name, expression(tree.column(name), rows)) for name in node["groups"]]
    groups = grouped_scope(rows, [key.value for key in keys])
    assert groups.grouping
    columns = [GuardedColumn(key.name, groups.grouping.shared(key.value)) for key in keys]
    for headings, figure in itertools.product(crossed, figures):
        suffix = [figure["alias"] or tree.render_expression(figure)] if figure["alias"] or len(figures) > 1 else []
        name = "_".join([*(heading.name for heading in headings), *suffix])
        tests = [test for heading in headings for test in heading.tests]
        columns.append(GuardedColumn(name, expression(_with_filter(figure, tests), groups)))
    return Query(tuple(columns), groups.grouping.sql(body), groups.masks, groups.personal)


def _headings(pivot: Node, rows: SelectScope, body: str) -> list[_PivotColumn]:
    keys, headings = pivot["pivot_expressions"], []
    for entry in pivot["entries"]:
        if written := entry["star_expr"]:
            values = tree.arguments(written) if written.get("function_name") == "row" else [written]
        else:
            values = [tree.parse_expression(text(str(value["value"]))) for value in entry["values"]]
        if tree.literal(values[0]) == UNLISTED:
            return _found_headings(keys[0], rows, body)
        if len(values) != len(keys):
            raise EnclaveError("Each entry of a PIVOT's IN list needs one value for each of its columns.")
        name = entry["alias"] or "_".join(map(_heading_name, values))
        headings.append(_PivotColumn(name, tuple(map(_equals, keys, values))))
    return headings


def _found_headings(key: Node, rows: SelectScope, body: str) -> list[_PivotColumn]:
    """The columns of a PIVOT that lists no values, found by running a query.

    The values become column names, which an agent sees. So the PIVOT is refused if any of them would be hidden.
    """
    value = expression(key, rows)
    forbid_ids([value])
    grouping = Grouping(rows.job.alias(), [value])
    shared = grouping.shared(value)
    name = GuardedColumn("", replace(shared, sql=f"CAST({shared.sql} AS VARCHAR)"))
    masks, ctes = grouping.pooled(rows.masks), rows.context.definitions
    query = Query((name,), f"{grouping.sql(body)} WHERE {shared.sql} IS NOT NULL", masks, ctes=ctes)
    found = rows.job.rows_if_all_shown(query)
    if found is None:
        raise refusal(
            "That PIVOT would have too many columns, or one for a group too small to show. "
            "List the ones that you want: ON channel IN ('Web', 'Store')."
        )
    names = sorted(str(heading) for (heading,) in found)
    return [_PivotColumn(name, (_equals(key, tree.parse_expression(text(name))),)) for name in names]


def _heading_name(value: Node) -> str:
    while value["class"] == "CAST":
        value = value["child"]
    if value["class"] != "CONSTANT":
        raise EnclaveError("A PIVOT's IN list must hold constants.")
    return "NULL" if value["literal"]["kind"] == "NULL_LITERAL" else str(value["literal"]["text"])


def _equals(key: Node, value: Node) -> Node:
    return {"class": "COMPARISON", "type": "COMPARE_NOT_DISTINCT_FROM", "left": key, "right": value}


def _with_filter(figure: Node, tests: list[Node]) -> Node:
    """A copy of an expression, with `tests` added to the FILTER of each aggregate in it."""
    figure = copy.deepcopy(figure)
    for call in [part for part in tree.walk(figure, lambda part: "node" not in part) if is_aggregate(part)]:
        children = [*tests, *filter(None, [call.get("filter")])]
        call["filter"] = {"class": "CONJUNCTION", "type": "CONJUNCTION_AND", "children": children}
    return figure


def _unpivot(node: Node, rows: SelectScope, body: str) -> Query:
    (pivot, *more) = node["pivots"]
    if more or len(node["unpivot_names"]) > 1:
        raise refusal("UNPIVOT can make one column of values. Use UNION ALL for more.")
    unpivoted = [column for entry in pivot["entries"] for column in _unpivoted_columns(entry, rows)]
    values = [column.value for column in unpivoted]
    kept = [column for column in rows.rows.columns if not any(column.value.sql == value.sql for value in values)]
    masks = tuple(
        f"unnest([{', '.join(value.masks[n] if n < len(value.masks) else NO_MASK for value in values)}])"
        for n in range(max(len(value.masks) for value in values))
    )
    names = GuardedColumn(pivot["unpivot_names"][0], Value(f"unnest([{', '.join(text(c.name) for c in unpivoted)}])"))
    cell, unit = computed(f"unnest([{listed(values)}])", values), units.either([value.unit for value in values])
    cells = GuardedColumn(node["unpivot_names"][0], replace(cell, masks=masks, unit=unit))
    long = Query((*kept, names, cells), body, rows.masks, rows.personal).table(rows.job.alias()).query()
    return long if node["include_nulls"] else replace(long, body=f"{long.body} WHERE {long.values[-1].sql} IS NOT NULL")


def _unpivoted_columns(entry: Node, rows: SelectScope) -> list[GuardedColumn]:
    """The columns that one entry of an UNPIVOT turns into rows."""
    written = entry["star_expr"] or tree.column(str(entry["values"][0]["value"]))
    if written["class"] == "STAR":
        return [GuardedColumn(item.name, item.value(rows)) for item in expand_star(written, rows.rows)]
    if written["class"] != "COLUMN_REF":
        raise refusal("UNPIVOT takes plain columns. Compute them in a subquery first.")
    return [GuardedColumn(entry["alias"] or written["alias"] or written["column_names"][-1], expression(written, rows))]
