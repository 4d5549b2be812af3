"""Compiles FROM and WHERE, and works out which customers each remaining row is based on.

It also refuses a join of personal tables on anything but an id. Such a join would pair one customer's line with
everyone else's, and a total that seemed to have many customers would repeat that one line's amount.
"""

from dataclasses import replace

from enclave.base.errors import EnclaveError
from enclave.privacy.guard import baskets, plain_tables, scalars, units
from enclave.privacy.guard.expressions import expression
from enclave.privacy.guard.pivots import compile_pivot
from enclave.privacy.guard.relations import GuardedColumn, GuardedTable, Query
from enclave.privacy.guard.scope import FromClause, QueryContext, SelectScope
from enclave.privacy.guard.store_tables import relation
from enclave.privacy.guard.subqueries import masks_of_matches
from enclave.privacy.guard.values import (
    Link,
    Value,
    computed,
    listed,
    masks_of,
    merged,
    unique,
)
from enclave.privacy.sql.tree import Node, arguments, conjuncts, fold, refusal

_JOINS = {"INNER": "", "LEFT": "LEFT ", "RIGHT": "RIGHT ", "FULL": "FULL ", "OUTER": "FULL "}
_SEMI_AND_ANTI = ("SEMI", "ANTI")


def compile_from(node: Node, context: QueryContext, before: FromClause | None = None) -> FromClause:
    """Compiles a FROM clause. `before` has the tables to its left, which a lateral subquery may refer to."""
    if node["type"] == "EMPTY":
        return FromClause()
    if node["type"] == "JOIN":
        left = compile_from(node["left"], context, before)
        rows = _joined(node, left, compile_from(node["right"], context, _side_by_side(before, left)), context)
        if node["alias"]:
            raise refusal("A join in brackets cannot have an alias. Make it a subquery.")
        return rows
    if node["type"] == "BASE_TABLE":
        return FromClause.of(_named(node, context))
    lateral, outer_values = SelectScope(context, before).subquery_context() if before else (context, [])
    table = _derived(node, lateral).table(context.job.alias())
    with_outer_masks = (
        GuardedColumn(c.name, replace(c.value, masks=unique(c.value.masks, masks_of(outer_values))))
        for c in table.columns
    )
    function = node["function"]["function_name"] if node["type"] == "TABLE_FUNCTION" else ""
    table = replace(table, columns=tuple(with_outer_masks), synonym=function)
    return FromClause.of(table.called(node["alias"] or function, node.get("column_name_alias", ())))


def apply_where(scope: SelectScope, condition: Node | None) -> tuple[SelectScope, str]:
    """Compiles a WHERE clause. Returns the scope of the rows that pass it, and the SQL from FROM to its end."""
    rows = scope.rows
    tests = [(node, expression(node, scope)) for node in conjuncts(condition)]
    where = scalars.operator("CONJUNCTION_AND", [test for _, test in tests]) if tests else Value("")
    personal = [table for table in rows.tables if table.personal]
    tied = _require_joined_on_ids(rows, rows.links + where.links)
    # Personal tables are joined on ids, so any of their masks gives the row's customer. An outer join leaves some NULL.
    own = [table.masks[0] for table in personal]
    first = [f"coalesce({', '.join(own)})"] if len(own) > 1 else own
    tested = masks_of(test for node, test in tests if not _is_not_exists_or_not_in(node))
    others = unique(*(table.masks for table in rows.tables), rows.masks, tested)
    row_masks = (*first, *(mask for mask in others if mask not in own))
    # `LEFT JOIN orders ... WHERE order_id IS NULL` lists the products that nobody bought, so its rows are not personal.
    # If a row does have an order line, its mask of one customer hides it.
    unmatched = {table for node, test in tests if node["type"] == "OPERATOR_IS_NULL" for table in test.tables}
    is_anti_join = unmatched.issuperset(table.alias for table in personal) and rows.has_outer_join
    is_personal = bool(personal) and not (is_anti_join and scope.job.group_size > 1)
    body = (f" FROM {rows.sql}" if rows.sql else "") + (f" WHERE {where.sql}" if tests else "")
    body += baskets.narrowing(conjuncts(condition), scope)
    return replace(scope, masks=row_masks, personal=is_personal, tied=tied), body


def _is_not_exists_or_not_in(node: Node) -> bool:
    """Whether it is NOT EXISTS or NOT IN. A row that passes has matched no customer, so it takes no masks."""
    if node["type"] != "OPERATOR_NOT" or (negated := node["children"][0])["class"] != "SUBQUERY":
        return False
    return bool(negated["subquery_type"] == "EXISTS" or negated["comparison_type"] == "COMPARE_EQUAL")


def _require_joined_on_ids(rows: FromClause, links: tuple[Link, ...]) -> bool:
    """Refuses personal tables that are not all connected by equal ids. Returns whether they are tied to an outer row.

    Tables are merged into clusters along the links. All the tables of enclosing queries count as one, "outside".
    """
    here = {table.alias for table in rows.tables}
    clusters = [{table.alias} for table in rows.tables if table.personal]
    outside = {"outside", *(table.alias for table in rows.tables if table.tied)}
    for members in [outside, *({alias if alias in here else "outside" for alias in a | b} for a, b in links)]:
        touched = [cluster for cluster in clusters if cluster & members]
        clusters = [*(cluster for cluster in clusters if not cluster & members), members.union(*touched)]
    personal = {table.alias for table in rows.tables if table.personal}
    clusters = [cluster for cluster in clusters if cluster & personal]
    # A lateral subquery is tied to the table on its left.
    if len(clusters) > 1 + any(table.tied for table in rows.tables):
        raise refusal(
            "Orders and customers can be joined to each other only on customer_id or order_id. "
            "To compare on anything else, aggregate each side first."
        )
    return len(clusters) == 1 and "outside" in clusters[0]


def _named(node: Node, context: QueryContext) -> GuardedTable:
    """A CTE, or a relation of the store."""
    name, alias = node["table_name"], context.job.alias()
    if cte := context.ctes.get(fold(name)):
        return cte.query.table(alias, cte.alias).called(node["alias"] or name, node["column_name_alias"])
    table = relation(fold(name), alias, context.job)
    if table.personal and context.job.is_strict and not context.is_plain_table:
        raise plain_tables.refusal("where orders can be joined only to their customers, and are grouped at once.")
    if (table.withheld or context.is_plain_table) and node["column_name_alias"]:
        raise refusal(f"The columns of {name} cannot be renamed by position. Use AS.")
    return table.called(node["alias"] or name, node["column_name_alias"])


def _derived(node: Node, context: QueryContext) -> Query:
    """A subquery, a PIVOT, a VALUES list or a table function."""
    match node["type"]:
        case "SUBQUERY":
            return context.compile(node["subquery"]["node"])
        case "PIVOT":
            scope, body = apply_where(SelectScope(context, compile_from(node["source"], context)), None)
            return compile_pivot(node, scope, body)
        case "EXPRESSION_LIST":
            lines = [[expression(cell, SelectScope(context)) for cell in line] for line in node["values"]]
            source = f"(VALUES {', '.join(f'({listed(line)})' for line in lines)})"
            return _generated(source, [f"col{n}" for n in range(len(lines[0]))], sum(lines, []), context)  # noqa: RUF017
    name = node["function"]["function_name"]
    given = [expression(argument, SelectScope(context)) for argument in arguments(node["function"])]
    if node["with_ordinality"] != "WITHOUT_ORDINALITY":
        raise refusal("WITH ORDINALITY is not available. Use row_number() OVER ().")
    source = f"{name}({listed(given)})"
    if name == "unnest":
        source = f"(SELECT {scalars.function(name, given, [''] * len(given)).sql})"
    return _generated(source, [node["alias"] or name], given, context)


def _generated(source: str, names: list[str], given: list[Value], context: QueryContext) -> Query:
    """The rows of a VALUES list or a table function, whose SQL is `source` and whose arguments are `given`."""
    made, alias = computed("", given), context.job.alias()
    if made.masks:
        raise refusal("A series or a list of values cannot be made from a subquery that differs from row to row.")
    unit = units.ANY if made.unit.kind == "constant" else made.unit
    value = Value("", origins=scalars.series(made).origins, tables=frozenset({alias}), unit=unit)
    made_columns = tuple(GuardedColumn(name, replace(value, sql=f"{alias}.c{n}")) for n, name in enumerate(names))
    return Query(made_columns, f" FROM {source} AS {alias}({', '.join(f'c{n}' for n in range(len(names)))})")


def _side_by_side(left: FromClause | None, right: FromClause) -> FromClause:
    if left is None:
        return right
    return FromClause(
        "",
        left.tables + right.tables,
        left.columns + right.columns,
        unique(left.masks, right.masks),
        left.links + right.links,
        left.has_outer_join or right.has_outer_join,
    )


def _joined(node: Node, left: FromClause, right: FromClause, context: QueryContext) -> FromClause:
    both, kind = _side_by_side(left, right), node["join_type"]
    right_sql = f"({right.sql})" if len(right.tables) > 1 else right.sql
    if node["ref_type"] == "CROSS":
        return replace(both, sql=f"{left.sql} CROSS JOIN {right_sql}")
    if kind not in _JOINS and kind not in _SEMI_AND_ANTI:
        raise refusal(f"A {kind} join is not available.")
    if node["condition"]:
        condition = expression(node["condition"], SelectScope(context, both))
    else:
        condition, merged_columns = _using(node, left, right)
        both = replace(both, columns=merged_columns)
    condition = scalars.operator("CONJUNCTION_AND", [condition])
    manner = "ASOF " * (node["ref_type"] == "ASOF") + _JOINS.get(kind, f"{kind} ")
    sql = f"{left.sql} {manner}JOIN {right_sql} ON {condition.sql}"
    sql += baskets.narrowing(conjuncts(node["condition"]), SelectScope(context, both)) if kind == "INNER" else ""
    if kind in _SEMI_AND_ANTI:
        return _semi_or_anti_join(replace(left, sql=sql), right, condition, kind)
    return replace(
        both,
        sql=sql,
        masks=unique(both.masks, condition.masks),
        links=both.links + condition.links,
        has_outer_join=both.has_outer_join or kind != "INNER",
    )


def _semi_or_anti_join(left: FromClause, right: FromClause, condition: Value, kind: str) -> FromClause:
    """A semi or anti join keeps none of the right side's columns, and gets the masks that EXISTS would."""
    right_side = unique(right.masks, *(table.query().all_masks for table in right.tables))
    row_masks = unique(left.masks, (mask for mask in condition.masks if mask not in right_side))
    if kind == "SEMI" and not condition.links:
        used = unique(
            *(table.masks for table in right.tables), (mask for mask in condition.masks if mask in right_side)
        )
        row_masks += masks_of_matches(used, f" FROM {right.sql} WHERE {condition.sql}")
    return replace(left, masks=row_masks)


def _using(node: Node, left: FromClause, right: FromClause) -> tuple[Value, tuple[GuardedColumn, ...]]:
    """The condition of a USING or NATURAL join, and its columns with each pair made one."""
    names = node["using_columns"] or [column.name for column in left.columns if right.find([column.name])]
    if not names or node["ref_type"] == "ASOF":
        raise EnclaveError("That join needs an ON clause.")
    tests, pairs = [], {}
    for name in names:
        left_side, right_side = (_join_column(side, name) for side in (left, right))
        tests.append(scalars.comparison("COMPARE_EQUAL", left_side, right_side))
        either = replace(
            merged(f"coalesce({left_side.sql}, {right_side.sql})", [left_side, right_side]), id=left_side.id
        )
        pairs[fold(name)] = {"RIGHT": right_side, "FULL": either, "OUTER": either}.get(node["join_type"], left_side)
    kept = [GuardedColumn(column.name, pairs.get(fold(column.name), column.value)) for column in left.columns]
    added = [column for column in right.columns if fold(column.name) not in pairs]
    return scalars.operator("CONJUNCTION_AND", tests), (*kept, *added)


def _join_column(side: FromClause, name: str) -> Value:
    if value := side.find([name]):
        return value
    side.forbid_withheld([name])
    raise side.unknown([name])
