"""Compiles constants, operators and scalar functions.

Two rules run through it. An id may only be compared with the same kind of id or tested for NULL, since any other use
could spell it out. And a value that is zero on most rows must not be made to look like everyone's, as `sum(if(quantity
= 77, revenue, 0) + 1)` would: such a term keeps a mask of the rows on which it is not zero.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from enclave.base.errors import EnclaveError
from enclave.privacy.guard import units
from enclave.privacy.guard.units import Unit
from enclave.privacy.guard.values import (
    AMOUNT,
    COMPOUND_ID,
    NULL,
    SERIES,
    TYING_IDS,
    Value,
    common_id,
    computed,
    forbid_ids,
    listed,
    masks_of,
    merged,
    predicate,
    unique,
    with_masks_where,
    with_nonzero_masks,
)
from enclave.privacy.sql import vocabulary
from enclave.privacy.sql.tree import Node, fold, refusal, text
from enclave.store import quote

COMPARISONS = {
    "COMPARE_EQUAL": "=",
    "COMPARE_NOTEQUAL": "<>",
    "COMPARE_LESSTHAN": "<",
    "COMPARE_GREATERTHAN": ">",
    "COMPARE_LESSTHANOREQUALTO": "<=",
    "COMPARE_GREATERTHANOREQUALTO": ">=",
    "COMPARE_DISTINCT_FROM": "IS DISTINCT FROM",
    "COMPARE_NOT_DISTINCT_FROM": "IS NOT DISTINCT FROM",
}
EQUALITIES = frozenset(kind for kind in COMPARISONS if "THAN" not in kind)
# The compiled SQL raises an error with this text, which `execution` turns into a refusal.
LONG_SERIES = "enclave: long series"

_NUMBER = re.compile(r"-?[\d_.]+([eE][-+]?\d+)?", re.ASCII)
# These can turn zero into another number.
_NONZERO_FROM_ZERO = frozenset("+ - | add subtract greatest least exp cos acos atan2 gcd pow power ** ^".split())
_OPEN_END = '"list_value"()'  # how the parser writes the missing end of a slice


def constant(literal: Node) -> Value:
    match literal["kind"], literal.get("text", ""):
        case "NULL_LITERAL", _:
            return NULL
        case "STRING", written:
            return Value(text(written))
        case "BOOLEAN", written:
            return Value("true" if written == "true" else "false", unit=Unit(scale=written == "true"))
        case "INTEGER" | "NUMERIC", written if _NUMBER.fullmatch(written):
            sql = f"({written})" if written.startswith("-") else written
            return Value(sql, is_number=True, unit=Unit(scale=float(written.replace("_", ""))))
    raise refusal("Only plain numbers, text, dates and booleans can be written as constants.")


def cast(value: Value, target: Node, lenient: bool) -> Value:
    converted = computed(f"{'TRY_CAST' if lenient else 'CAST'}({value.sql} AS {_type(target)})", [value])
    # A cast can round a value that was scaled down to zero on all but its largest rows.
    return replace(converted, unit=replace(value.unit, is_selective=value.unit.is_selective or value.unit.scale != 1))


def comparison(kind: str, left: Value, right: Value) -> Value:
    if kind not in COMPARISONS:
        raise refusal("That comparison is not available.")
    require_comparable(left, right)
    test = predicate(f"({left.sql} {COMPARISONS[kind]} {right.sql})", [left, right])
    is_link = left.id in TYING_IDS and kind in ("COMPARE_EQUAL", "COMPARE_NOT_DISTINCT_FROM")
    return replace(test, links=((left.tables, right.tables),)) if is_link else test


def require_comparable(left: Value, right: Value) -> None:
    """An id can be compared only with the same kind of id. Comparing it with a value would allow guessing it."""
    if left.id != right.id or left.id == COMPOUND_ID:
        forbid_ids([left, right])


def between(value: Value, low: Value, high: Value) -> Value:
    forbid_ids([value, low, high])
    return predicate(f"({value.sql} BETWEEN {low.sql} AND {high.sql})", [value, low, high])


def case(checks: Sequence[tuple[Value, Value]], otherwise: Value) -> Value:
    tests, results = [when for when, _ in checks], [*(then for _, then in checks), otherwise]
    forbid_ids(tests)

    def choose(options: list[str]) -> str:
        branches = " ".join(f"WHEN {test.sql} THEN {option}" for test, option in zip(tests, options, strict=False))
        return f"CASE {branches} ELSE {options[-1]} END"

    # For each mask of any result: the mask in the branches that have it, and NULL in the others. A row that takes a
    # constant branch then does not count as a customer of the other branches.
    by_branch = [[mask if mask in result.masks else NULL.sql for result in results] for mask in masks_of(results)]
    # With one mask, and only 0 or NULL in the other branches, that is needless: aggregates leave those rows out anyway.
    needs_branch_masks = (
        any(not result.masks and result.sql not in ("0", NULL.sql) for result in results) or len(by_branch) > 1
    )
    masks = [
        choose(options) if needs_branch_masks and NULL.sql in options else masks_of(results)[n]
        for n, options in enumerate(by_branch)
    ]
    # Where the branches are different amounts, each gets a mask of only the rows that take it.
    amounts = [result for result in results if result.unit.is_amount and result.masks]
    if len(amounts) > 1 and units.differ([amount.unit for amount in amounts]):
        masks += [choose([each.masks[0] if each is amount else NULL.sql for each in results]) for amount in amounts]
    value = merged(choose([result.sql for result in results]), results)
    decided = merged(value.sql, [value, *tests])
    return Value(
        value.sql,
        unique(masks_of(tests), masks),
        value.origins,
        decided.tables,
        common_id(results),
        is_number=_are_numbers(results),
        unit=units.either([result.unit for result in results]),
    )


def operator(kind: str, values: list[Value]) -> Value:
    first, *others = values
    match kind:
        case "OPERATOR_IS_NULL" | "OPERATOR_IS_NOT_NULL":
            return predicate(f"({first.sql} {kind.removeprefix('OPERATOR_').replace('_', ' ')})", values)
        case "OPERATOR_COALESCE":
            return _coalesced(values)
    forbid_ids(values)
    match kind:
        case "CONJUNCTION_AND":
            links = tuple(link for value in values for link in value.links)
            return replace(predicate(f"({' AND '.join(value.sql for value in values)})", values), links=links)
        case "CONJUNCTION_OR":
            return predicate(f"({' OR '.join(value.sql for value in values)})", values)
        case "OPERATOR_NOT":
            return predicate(f"(NOT {first.sql})", values)
        case "COMPARE_IN" | "COMPARE_NOT_IN":
            return predicate(
                f"({first.sql} {kind.removeprefix('COMPARE_').replace('_', ' ')} ({listed(others)}))", values
            )
    value = merged(_accessor(kind, first, others), values)
    return replace(value, unit=first.unit) if kind == "OPERATOR_TRY" else value


def function(name: str, values: list[Value], labels: list[str]) -> Value:
    if name == "if" and len(values) == 3 and not any(labels):
        return case([(values[0], values[1])], values[2])
    sql = _call(name, values, labels)
    is_compound = name == "row" or (name == "||" and all(value.id or not value.tables for value in values))
    if is_compound and any(value.id for value in values):
        return replace(merged(sql, values), id=COMPOUND_ID)
    value = replace(
        computed(sql, _as_arguments(name, values, sql)), unit=units.of_function(name, [v.unit for v in values])
    )
    if name in vocabulary.TESTS_OF_TEXT:
        return predicate(sql, values)
    if name in ("+", "-", "*", "/"):
        return replace(value, is_number=_are_numbers(values))
    if name == "unnest":
        return replace(value, tables=value.tables | {"a list"})
    return series(value) if name in vocabulary.TABLE_FUNCTIONS else value


def series(bounds: Value) -> Value:
    """Marks a value as made by range or generate_series."""
    # Counting the series would give the amount, and a count has no masks of its own.
    if AMOUNT in bounds.origins:
        raise refusal("A series cannot be made from the amounts of single orders or customers.")
    return replace(bounds, origins=bounds.origins | {SERIES})


def _coalesced(values: list[Value]) -> Value:
    sql, kind = f"coalesce({listed(values)})", common_id(values)
    if len(values) == 2 and values[1].unit.is_zero:
        return replace(merged(sql, values), id=kind, unit=values[0].unit)
    terms = values if kind else map(with_nonzero_masks, values)
    return replace(merged(sql, terms), id=kind, unit=units.either([value.unit for value in values]))


def _as_arguments(name: str, values: list[Value], sql: str) -> list[Value]:
    """The arguments of a call, with further masks where the function could hide how few rows add to the result.

    That is so for a function that turns zero into another number, and for greatest or least with a constant, where most
    rows may yield the constant.
    """
    if name in ("greatest", "least"):
        sign = 1 if name == "greatest" else -1
        if any(not value.masks and not sign * value.unit.scale <= 0 for value in values):
            return [with_masks_where(value, f"{value.sql} = {sql}") for value in values]
    return (
        list(map(with_nonzero_masks, values))
        if name in _NONZERO_FROM_ZERO and not (name == "-" and len(values) == 1)
        else values
    )


def _are_numbers(values: Sequence[Value]) -> bool:
    return all(value.is_number or value == NULL for value in values)


def _accessor(kind: str, first: Value, others: list[Value]) -> str:
    match kind:
        case "ARRAY_EXTRACT" | "ARRAY_SLICE":
            return f"({first.sql})[{':'.join('' if end.sql == _OPEN_END else end.sql for end in others)}]"
        case "STRUCT_EXTRACT":
            return f"struct_extract({listed([first, *others])})"
        case "ARRAY_CONSTRUCTOR":
            return f"[{listed([first, *others])}]"
        case "OPERATOR_TRY":
            return f"TRY({first.sql})"
    raise refusal("That operator is not available.")


def _call(name: str, values: list[Value], labels: list[str]) -> str:
    if name in vocabulary.OPERATORS and len(values) in (1, 2):
        return f"({values[0].sql} {name} {values[1].sql})" if len(values) == 2 else f"({name} {values[0].sql})"
    if name == "unnest":
        if len(values) != 1:
            raise EnclaveError("unnest takes one list.")
        # The slice fails on anything but a list. A struct would unnest into columns that the agent has named.
        return f"unnest(({values[0].sql})[1:])"
    if name in ("range", "generate_series") and values:
        return _bounded_series(name, [value.sql for value in values])
    labelled = (f"{quote(label)} := {v.sql}" if label else v.sql for label, v in zip(labels, values, strict=True))
    return f"{quote(name)}({', '.join(labelled)})"


def _bounded_series(name: str, given: list[str]) -> str:
    """SQL for a series as a list, which raises an error if it is too long.

    DuckDB builds such a list in one call, which neither its time limit nor its memory limit can stop.
    """
    start, stop, step, *extra = ["0", given[0], "1"] if len(given) == 1 else [*given, "1"][: max(len(given), 3)]
    furthest = f"{start} + {step} * {vocabulary.LONGEST_SERIES}::BIGINT"
    too_long = f"{furthest} BETWEEN least({start}, {stop}) AND greatest({start}, {stop})"
    checked = f"CASE WHEN {too_long} THEN error({text(LONG_SERIES)}) ELSE {stop} END"
    return f"{name}({', '.join([start, checked, step, *extra])})"


def _type(node: Node) -> str:
    name = fold(node["type_name"])
    details = [_type(part) if part["class"] == "TYPE" else _width(part) for part in node["children"]]
    if name == "list":
        return f"{''.join(details[:1])}[]"
    return f"{name}({', '.join(details)})" if details else name


def _width(node: Node) -> str:
    if node["class"] != "CONSTANT":
        raise EnclaveError("A type's width must be a number.")
    return constant(node["literal"]).sql
