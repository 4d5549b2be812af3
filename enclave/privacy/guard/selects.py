"""Compiles the part of a SELECT that follows WHERE: GROUP BY, the select list, HAVING, QUALIFY, DISTINCT and sorting.

That a row is kept, or where it is sorted, reveals the figures that decided it. So a row takes the masks of its HAVING,
QUALIFY and ORDER BY.
"""

from dataclasses import replace

from enclave.base.errors import EnclaveError
from enclave.privacy.guard import scalars
from enclave.privacy.guard.expressions import call_of, expression, ordering, sort_key
from enclave.privacy.guard.grouping import Grouping
from enclave.privacy.guard.plain_tables import PlainTable
from enclave.privacy.guard.relations import GuardedColumn, Query, SortKey
from enclave.privacy.guard.scope import Job, QueryContext, SelectScope
from enclave.privacy.guard.select_list import SelectItem, aggregates, aliases_of
from enclave.privacy.guard.values import Value, listed, masks_of, unique
from enclave.privacy.sql import vocabulary
from enclave.privacy.sql.tree import Node, fold, whole_number


def compile_select(
    node: Node, items: list[SelectItem], scope: SelectScope, body: str, plain: PlainTable | None = None
) -> Query:
    """`scope` and `body` are what `apply_where` returned. `plain` is given for a plain table of the strict level."""
    sets = grouping_sets(node, items, scope)
    if sets is not None:
        scope = grouped_scope(scope, [key for keys in sets for key in keys])
    columns = tuple(GuardedColumn(item.name, item.value(scope)) for item in items)
    having = _condition(node["having"], replace(scope, prefers_aliases=True))
    qualify = _condition(node["qualify"], scope)
    order = order_of(node, items, scope)
    distinct, limit = modifier(node, "DISTINCT_MODIFIER"), limit_of(node, scope.context)
    order += scope.tie_break() if limit else []
    distinct_on = [_term(target, items, scope) for target in distinct.get("distinct_on_targets", ())]
    if scope.grouping:
        is_whole_shop = not (node["where_clause"] or scope.grouping.keys or scope.rows.tables[1:])
        body = scope.grouping.sql(
            body, sets, plain.dropping_small_cells(scope.grouping, is_whole_shop) if plain else ""
        )
    body += "".join(f" WHERE {test.sql}" for test in having) + "".join(f" QUALIFY {test.sql}" for test in qualify)
    query = Query(columns, body, unique(scope.masks, masks_of(having + qualify)), scope.personal, scope.tied)
    if distinct_on:
        query, order = _distinct_on(query, distinct_on, order, scope.job)
    elif distinct:
        query, order = _distinct(query, order, scope.job)
    return query.sorted_by(order, limit)


def grouped_scope(rows: SelectScope, keys: list[Value]) -> SelectScope:
    """The scope of the groups that GROUP BY makes of `rows`."""
    grouping = Grouping(rows.job.alias(), keys)
    return replace(
        rows, masks=grouping.pooled(rows.masks), personal=grouping.personal, grouping=grouping, ungrouped=rows
    )


def _distinct(query: Query, order: list[SortKey], job: Job) -> tuple[Query, list[SortKey]]:
    """Compiles DISTINCT as a GROUP BY of every column, so that the masks of equal rows are pooled."""
    rows, values, sorted_by = _as_subquery(query, [term.value for term in order], job)
    grouping = Grouping(job.alias(), values)
    columns = tuple(
        GuardedColumn(column.name, grouping.shared(value)) for column, value in zip(query.columns, values, strict=True)
    )
    any_one = [v if v.sql in grouping.keys else replace(v, sql=f"first({v.sql})") for v in sorted_by]
    order = [SortKey(grouping.shared(value), term.manner) for value, term in zip(any_one, order, strict=True)]
    masks = grouping.pooled(rows.masks)
    return Query(columns, grouping.sql(rows.body), masks, grouping.personal, query.tied), order


def modifier(node: Node, kind: str) -> Node:
    """A query's ORDER BY, LIMIT or DISTINCT clause, which is empty if it has none."""
    return next((found for found in node["modifiers"] if found["type"] == kind), {})


def order_of(node: Node, items: list[SelectItem], scope: SelectScope) -> list[SortKey]:
    terms = modifier(node, "ORDER_MODIFIER").get("orders", [])
    if len(terms) == 1 and terms[0]["expression"]["class"] == "STAR":
        return [ordering(terms[0], item.value(scope), scope) for item in items]
    return [ordering(term, _term(sort_key(term), items, scope), scope) for term in terms]


def limit_of(node: Node, context: QueryContext) -> str:
    clause = modifier(node, "LIMIT_MODIFIER")
    no_columns = SelectScope(replace(context, outside=None))
    sql = ""
    for word in ("limit", "offset"):
        if clause.get(word):
            percent = " PERCENT" * (word == "limit" and clause["limit_type"] == "PERCENTAGE")
            sql += f" {word.upper()} {expression(clause[word], no_columns).sql}{percent}"
    return sql


def _condition(node: Node | None, scope: SelectScope) -> list[Value]:
    return [scalars.operator("CONJUNCTION_AND", [expression(node, scope)])] if node else []


def grouping_sets(node: Node, items: list[SelectItem], scope: SelectScope) -> list[list[Value]] | None:
    """The keys of each grouping set: `[[]]` for one total over all rows, and None if the query does not aggregate."""
    if node["group_sets"]:
        keys = [_key(key, items, scope) for key in node["group_expressions"]]
        return [[keys[n] for n in members] for members in node["group_sets"]]
    plain = [item for item in items if not item.aggregates(scope.rows)]
    if node["aggregate_handling"] == "FORCE_AGGREGATES":
        here = {table.alias for table in scope.rows.tables}
        if keys := [value for item in plain if (value := item.value(scope)).tables & here]:
            return [keys]
    later = filter(None, [node["qualify"], *node["modifiers"]])
    if len(plain) < len(items) or node["having"] or any(aggregates(part, scope.rows, {}) for part in later):
        return [[]]
    return None


def _key(node: Node, items: list[SelectItem], scope: SelectScope) -> Value:
    return _at_position(node, items, scope) or expression(node, scope)


def _at_position(node: Node, items: list[SelectItem], scope: SelectScope) -> Value | None:
    position = node["index"] if node["class"] == "POSITIONAL_REFERENCE" else whole_number(node)
    if position is None:
        return None
    if not 1 <= position <= len(items):
        raise EnclaveError(f"There is no column number {position}: the query selects {len(items)}.")
    return items[position - 1].value(scope)


def _term(node: Node, items: list[SelectItem], scope: SelectScope) -> Value:
    """In ORDER BY, a bare name means a result column before it means a table's."""
    if len(path := node.get("column_names", ())) == 1:
        name = fold(path[0])
        if item := aliases_of(items).get(name) or next((item for item in items if fold(item.name) == name), None):
            return item.value(scope)
    return _at_position(node, items, scope) or _min_or_max_for_sorting(node, scope) or expression(node, scope)


def _min_or_max_for_sorting(node: Node, scope: SelectScope) -> Value | None:
    """Compiles `ORDER BY min(revenue)` over order lines, which is the usual way to sort price bands.

    Selecting min(revenue) is refused, but sorting by it shows no value. Returns None for any other term.
    """
    if node["class"] != "FUNCTION" or node["function_name"] not in vocabulary.EXTREMES:
        return None
    if not (scope.grouping and scope.ungrouped and scope.ungrouped.personal):
        return None
    call = call_of(node, scope.ungrouped)
    if len(call.inputs) != 1 or call.condition or len(call.inputs[0].origins) != 1:
        return None
    return Value(scope.grouping.keep(call.sql), tables=frozenset({scope.grouping.alias}))


def _as_subquery(query: Query, extras: list[Value], job: Job) -> tuple[Query, list[Value], list[Value]]:
    """Makes a subquery of `query` that also selects `extras`. Returns it, with its own values and the extra ones."""
    wider = replace(query, columns=(*query.columns, *(GuardedColumn("", value) for value in extras)))
    rows = wider.table(job.alias()).query()
    return rows, rows.values[: len(query.columns)], rows.values[len(query.columns) :]


def _distinct_on(query: Query, keys: list[Value], order: list[SortKey], job: Job) -> tuple[Query, list[SortKey]]:
    """Compiles DISTINCT ON as a row_number within each key."""
    rows, _, extras = _as_subquery(query, [*keys, *(term.value for term in order)], job)
    keys, order = extras[: len(keys)], [SortKey(v, t.manner) for v, t in zip(extras[len(keys) :], order, strict=True)]
    by = f" ORDER BY {', '.join(term.sql for term in order)}" if order else ""
    body = f"{rows.body} QUALIFY row_number() OVER (PARTITION BY {listed(keys)}{by}) = 1"
    masks = unique(rows.masks, masks_of(keys))
    return replace(rows, columns=rows.columns[: len(query.columns)], body=body, masks=masks), order
