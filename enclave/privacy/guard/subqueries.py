"""Subqueries inside an expression: scalar, IN and EXISTS."""

from dataclasses import replace

from enclave.base.errors import EnclaveError
from enclave.privacy import group_sizes
from enclave.privacy.guard.relations import GuardedColumn, Query
from enclave.privacy.guard.scalars import COMPARISONS, EQUALITIES, require_comparable
from enclave.privacy.guard.scope import SelectScope
from enclave.privacy.guard.values import (
    TYING_IDS,
    Masks,
    Value,
    answer_to,
    forbid_ids,
    listed,
    masks_of,
    merged,
    unique,
)
from enclave.privacy.sql.tree import Node, refusal, text

HIDDEN_SCALAR = "enclave: hidden scalar"


def subquery(node: Node, tested: list[Value], scope: SelectScope) -> Value:
    """`tested` is the left side of IN."""
    context, borrowed = scope.within()
    query = context.compile(node["subquery"]["node"])
    if node["subquery_type"] == "EXISTS":
        return _exists(query, borrowed, scope)
    if len(query.columns) != (wanted := len(tested) or 1):
        raise EnclaveError(f"That subquery returns {len(query.columns)} columns where {wanted} can stand.")
    if tested:
        scope.job.sorting([] if node["comparison_type"] in EQUALITIES else tested)
        return _any(tested, COMPARISONS[node["comparison_type"]], query, borrowed, scope)
    if query.personal and not query.tied:
        raise refusal(
            "That subquery reads a single order or customer. Aggregate inside it, as in "
            "(SELECT max(order_date) FROM orders) or (SELECT avg(revenue) FROM orders). A card (add_table) can "
            "show the operator a single order."
        )
    value = _for_each_row(query, borrowed) if borrowed else _once(query, scope)
    return replace(value, unit=query.values[0].unit)


def matches(masks: Masks, body: str) -> Masks:
    """Who stands behind the rows that a test finds. Without this, a catalogue could be sieved by one order."""
    return tuple(f"(SELECT bit_or({mask}){body})" for mask in masks)


def _exists(query: Query, borrowed: list[Value], scope: SelectScope) -> Value:
    test = answer_to(f"EXISTS ({query.select(['1'])})", borrowed)
    if query.tied:
        return test
    found = replace(query, columns=(GuardedColumn("", Value("1")),)).table(scope.job.alias())
    return replace(test, masks=unique(test.masks, matches(found.masks, found.query().body)))


def _any(tested: list[Value], comparison: str, query: Query, borrowed: list[Value], scope: SelectScope) -> Value:
    for value, candidate in zip(tested, query.values, strict=True):
        require_comparable(value, candidate)
    candidates = query.select(value.sql for value in query.values)
    test = answer_to(f"(({listed(tested)}) {comparison} ANY ({candidates}))", [*tested, *borrowed])
    if query.tied or (comparison == "=" and any(value.id in TYING_IDS for value in tested)):
        return test
    found = query.table(scope.job.alias()).query()
    source = f"{found.body} WHERE ({listed(tested)}) {comparison} ({listed(found.values)})"
    return replace(test, masks=unique(test.masks, matches(found.all_masks, source)))


def _once(query: Query, scope: SelectScope) -> Value:
    """One value for the whole query. If it is hidden, so would every row be, and NULL would make them wrong."""
    forbid_ids(query.values)
    if not query.all_masks:
        return merged(f"({query.select([query.values[0].sql])})", [replace(query.values[0], tables=frozenset())])
    found = query.table(scope.job.alias()).query()
    shown = group_sizes.all_pass(found.all_masks, scope.job.group_size)
    return Value(
        f"({found.select([f'CASE WHEN {shown} THEN {found.values[0].sql} ELSE error({text(HIDDEN_SCALAR)}) END'])})"
    )


def _for_each_row(query: Query, borrowed: list[Value]) -> Value:
    (value,) = query.values
    outer = merged("", borrowed)
    if query.tied and (value.is_label or not value.origins):
        masks: Masks = ()  # a date or a count of the outer row's own customer
    else:
        masks = query.all_masks
    if not masks:
        return Value(f"({query.select([value.sql])})", outer.masks, value.origins, outer.tables, value.id)
    fields = ", ".join(f"m{n}: {mask}" for n, mask in enumerate(masks))
    packed = f"({query.select([f'{{v: {value.sql}, {fields}}}'])})"
    carried = unique(masks_of(borrowed), (f"{packed}.m{n}" for n in range(len(masks))))
    return Value(f"{packed}.v", carried, value.origins, outer.tables, value.id)
