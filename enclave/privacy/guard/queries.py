"""Compiles a whole query: its CTEs, then a SELECT or a set operation."""

from dataclasses import replace

from enclave.privacy.guard import plain_tables, units
from enclave.privacy.guard.from_clause import apply_where, compile_from
from enclave.privacy.guard.plain_tables import PlainTable
from enclave.privacy.guard.relations import GuardedColumn, Query, renamed
from enclave.privacy.guard.scope import Cte, FromClause, QueryContext, SelectScope
from enclave.privacy.guard.select_list import SelectItem, aliases_of, items_of, lookup
from enclave.privacy.guard.selects import compile_select, grouping_sets, limit_of, modifier, order_of
from enclave.privacy.guard.set_operations import compile_set_operation
from enclave.privacy.guard.values import SERIES, Value, merged
from enclave.privacy.sql import tree
from enclave.privacy.sql.tree import Node, conjuncts, fold, refusal


def compile_query(node: Node, context: QueryContext) -> Query:
    definitions = []
    for entry in node["cte_map"]["map"]:
        cte = _cte(entry["value"]["query_node"], entry["value"]["aliases"], context)
        context = replace(context, ctes={**context.ctes, fold(entry["key"]): cte})
        definitions.append(cte.definition)
    query = _select(node, context) if node["type"] == "SELECT_NODE" else _set_operation(node, context)
    return replace(query, ctes=tuple(definitions))


def _select(node: Node, context: QueryContext) -> Query:
    private = plain_tables.private_relations(node["from_table"], context) if context.job.is_strict else []
    rows = compile_from(node["from_table"], replace(context, is_plain_table=bool(private)))
    items = items_of(node["select_list"], rows)
    scope = SelectScope(context, rows, aliases=lookup(aliases_of(items)))
    if private:
        return _plain_table(node, items, PlainTable.of(scope, private))
    return compile_select(node, items, *apply_where(scope, node["where_clause"]))


def _plain_table(node: Node, items: list[SelectItem], table: PlainTable) -> Query:
    """Compiles a SELECT of orders or customers at the strict level. DISTINCT is treated as GROUP BY ALL."""
    if modifier(node, "DISTINCT_MODIFIER") and not node["group_sets"]:
        node = {**node, "aggregate_handling": "FORCE_AGGREGATES"}
    sets = grouping_sets(node, items, apply_where(table.scope, None)[0])
    line_tests, cell_tests = table.split_filter(conjuncts(node["where_clause"]), sets)
    node = {**node, "where_clause": _all_of(line_tests), "having": _all_of([*cell_tests, *conjuncts(node["having"])])}
    return plain_tables.without_masks(
        compile_select(node, items, *apply_where(table.scope, node["where_clause"]), table)
    )


def _all_of(tests: list[Node]) -> Node | None:
    return {"class": "CONJUNCTION", "type": "CONJUNCTION_AND", "children": tests} if tests else None


def _set_operation(node: Node, context: QueryContext) -> Query:
    branches = [compile_query(child, context) for child in node["children"]]
    query = compile_set_operation(node, branches, context.job)
    # ORDER BY may name a column as any branch does, or repeat an expression that one selects.
    items = [SelectItem(column.name, column.value) for column in query.columns]
    names = {fold(c.name): item for b in reversed(branches) for c, item in zip(b.columns, items, strict=False)}
    for term in modifier(node, "ORDER_MODIFIER").get("orders", ()):
        if (
            term["expression"]["class"] == "FUNCTION"
            and fold(name := tree.render_expression(term["expression"])) in names
        ):
            term["expression"] = tree.column(name)
    scope = SelectScope(context, FromClause(columns=query.columns), query.masks, query.personal, aliases=lookup(names))
    limit = limit_of(node, context)
    return query.sorted_by(order_of(node, items, scope) + (scope.tie_break() if limit else []), limit)


def _cte(node: Node, names: list[str], context: QueryContext) -> Cte:
    alias = context.job.alias()
    if node["type"] == "RECURSIVE_CTE_NODE":
        return _recursive_cte(node, names, alias, context)
    query = _renamed(compile_query(node, context), names)
    return Cte(alias, query, f"{alias} AS ({query.select(query.slots)})")


def _recursive_cte(node: Node, names: list[str], alias: str, context: QueryContext) -> Cte:
    """A recursive CTE, such as a calendar. Masks cannot follow a recursion, so it may not read private rows."""
    first = _renamed(compile_query(node["left"], context), names)
    origins = merged("", first.values).origins | {SERIES}
    cell = Value("", origins=origins, unit=units.ANY)
    itself = Query(tuple(GuardedColumn(c.name, replace(cell, sql=f"c{n}")) for n, c in enumerate(first.columns)), "")
    ctes = {**context.ctes, fold(node["cte_name"]): Cte(alias, itself, "")}
    rest = compile_query(node["right"], replace(context, ctes=ctes))
    if first.all_masks or rest.all_masks or any(value.id for value in first.values + rest.values):
        raise refusal(
            "A recursive CTE cannot read orders or customers, except through a scalar subquery such as "
            "(SELECT min(order_date) FROM orders). For a calendar, use generate_series."
        )
    if node["key_targets"] or node["modifiers"] or node["cte_map"]["map"]:
        raise refusal("A recursive CTE must be a plain UNION of two SELECTs.")
    sides = (f"({side.select(value.sql for value in side.values)})" for side in (first, rest))
    return Cte(alias, itself, f"{alias} AS ({(' UNION ALL ' if node['union_all'] else ' UNION ').join(sides)})")


def _renamed(query: Query, names: list[str]) -> Query:
    return replace(query, columns=renamed(query.columns, names))
