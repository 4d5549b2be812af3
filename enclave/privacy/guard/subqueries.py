"""Compiles subqueries inside an expression: scalar ones, IN and EXISTS.

Their results reveal something of the rows that they read, so the masks of those rows are carried out with them.
"""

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
    forbid_ids,
    listed,
    masks_of,
    merged,
    predicate,
    unique,
)
from enclave.privacy.sql.tree import Node, refusal, text

# The compiled SQL raises an error with this text, which `execution` turns into a refusal.
HIDDEN_SCALAR = "enclave: hidden scalar"


def subquery(node: Node, tested: list[Value], scope: SelectScope) -> Value:
    """`tested` is the left side of IN, ANY or ALL, and is empty for other subqueries."""
    context, outer_values = scope.subquery_context()
    query = context.compile(node["subquery"]["node"])
    if node["subquery_type"] == "EXISTS":
        return _exists(query, outer_values, scope)
    if len(query.columns) != (wanted := len(tested) or 1):
        raise EnclaveError(f"That subquery returns {len(query.columns)} columns where {wanted} can stand.")
    if tested:
        scope.job.note_sorted([] if node["comparison_type"] in EQUALITIES else tested)
        return _any(tested, COMPARISONS[node["comparison_type"]], query, outer_values, scope)
    if query.personal and not query.tied:
        raise refusal(
            "That subquery reads a single order or customer. Aggregate inside it, as in "
            "(SELECT max(order_date) FROM orders) or (SELECT avg(revenue) FROM orders). A card (add_table) can "
            "show the operator a single order."
        )
    value = _correlated(query, outer_values) if outer_values else _uncorrelated(query, scope)
    return replace(value, unit=query.values[0].unit)


def masks_of_matches(masks: Masks, body: str) -> Masks:
    """The pooled masks of the rows that an IN or an EXISTS finds.

    Without them, `FROM products WHERE product_id IN (...)` could list the products of one order.
    """
    return tuple(f"(SELECT bit_or({mask}){body})" for mask in masks)


def _exists(query: Query, outer_values: list[Value], scope: SelectScope) -> Value:
    test = predicate(f"EXISTS ({query.select(['1'])})", outer_values)
    if query.tied:
        return test
    found = replace(query, columns=(GuardedColumn("", Value("1")),)).table(scope.job.alias())
    return replace(test, masks=unique(test.masks, masks_of_matches(found.masks, found.query().body)))


def _any(tested: list[Value], comparison: str, query: Query, outer_values: list[Value], scope: SelectScope) -> Value:
    for value, candidate in zip(tested, query.values, strict=True):
        require_comparable(value, candidate)
    candidates = query.select(value.sql for value in query.values)
    test = predicate(f"(({listed(tested)}) {comparison} ANY ({candidates}))", [*tested, *outer_values])
    if query.tied or (comparison == "=" and any(value.id in TYING_IDS for value in tested)):
        return test
    found = query.table(scope.job.alias()).query()
    source = f"{found.body} WHERE ({listed(tested)}) {comparison} ({listed(found.values)})"
    return replace(test, masks=unique(test.masks, masks_of_matches(found.all_masks, source)))


def _uncorrelated(query: Query, scope: SelectScope) -> Value:
    """A scalar subquery that has one value for the whole query.

    If that value must be hidden, the query fails. A NULL in its place would make the other figures wrong.
    """
    forbid_ids(query.values)
    if not query.all_masks:
        return merged(f"({query.select([query.values[0].sql])})", [replace(query.values[0], tables=frozenset())])
    found = query.table(scope.job.alias()).query()
    shown = group_sizes.all_pass(found.all_masks, scope.job.group_size)
    return Value(
        f"({found.select([f'CASE WHEN {shown} THEN {found.values[0].sql} ELSE error({text(HIDDEN_SCALAR)}) END'])})"
    )


def _correlated(query: Query, outer_values: list[Value]) -> Value:
    """A correlated scalar subquery. It returns a struct of its value and its masks, so both come from the same row."""
    (value,) = query.values
    outer = merged("", outer_values)
    if query.tied and (value.is_label or not value.origins):
        masks: Masks = ()  # a date or a count of the outer row's own customer
    else:
        masks = query.all_masks
    if not masks:
        return Value(f"({query.select([value.sql])})", outer.masks, value.origins, outer.tables, value.id)
    fields = ", ".join(f"m{n}: {mask}" for n, mask in enumerate(masks))
    packed = f"({query.select([f'{{v: {value.sql}, {fields}}}'])})"
    carried = unique(masks_of(outer_values), (f"{packed}.m{n}" for n in range(len(masks))))
    return Value(f"{packed}.v", carried, value.origins, outer.tables, value.id)
