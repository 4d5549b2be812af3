"""Aggregates and windows: for each kind, who stands behind its result.

| Kind                        | Stands on                                    |
| counts, and sums of tests   | nobody but its group                         |
| sums, averages, quantiles   | the rows that add something other than zero  |
| a pick of a label or a date | the rows that have one                       |
| a pick of free text         | the rows that have one, if they all agree    |
| any other pick, lag, lead   | the very row that it was taken from          |
| lists                       | each row by itself                           |
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from enclave.base.errors import EnclaveError
from enclave.privacy import group_sizes
from enclave.privacy.guard import units
from enclave.privacy.guard.grouping import Grouping
from enclave.privacy.guard.relations import SortKey
from enclave.privacy.guard.scope import SelectScope
from enclave.privacy.guard.values import (
    AMOUNT,
    CATALOGUE,
    NO_MASK,
    NULL,
    SERIES,
    TEXT,
    TOTAL,
    TYING_IDS,
    Masks,
    Value,
    common_id,
    forbid_ids,
    is_not_zero,
    listed,
    masks_of,
    merged,
    unique,
)
from enclave.privacy.sql import vocabulary
from enclave.privacy.sql.tree import refusal

_ANY_ONE = vocabulary.EXTREMES | {"any_value", "arbitrary", "first", "last", "mode"}
_KEEP_NULLS = vocabulary.NEIGHBOURS | {"arbitrary", "first", "last"}


@dataclass(frozen=True)
class AggregateCall:
    name: str
    arguments: tuple[Value, ...]
    distinct: bool = False
    order: tuple[SortKey, ...] = ()
    condition: Value | None = None
    ignore_nulls: bool = False

    @property
    def inputs(self) -> list[Value]:
        return [*self.arguments, *(term.value for term in self.order)]

    @property
    def sql(self) -> str:
        order = f" ORDER BY {', '.join(term.sql for term in self.order)}" if self.order else ""
        inside = f"{'DISTINCT ' * self.distinct}{listed(self.arguments)}{order}{' IGNORE NULLS' * self.ignore_nulls}"
        return f'"{self.name}"({inside})' + (f" FILTER (WHERE {self.condition.sql})" if self.condition else "")

    def where(self, *tests: str) -> "AggregateCall":
        conditions = [*([self.condition.sql] if self.condition else []), *tests]
        return replace(self, condition=Value(" AND ".join(conditions))) if conditions else self


def aggregate(call: AggregateCall, rows: SelectScope, grouping: Grouping) -> Value:
    read = merged("", call.arguments).tables
    if read and read.isdisjoint(table.alias for table in rows.rows.tables):
        raise refusal("An aggregate in a subquery must read the subquery's own rows. Move it to the outer query.")
    per_customer = grouping.personal or rows.tied
    value = _Reduction(call, rows, grouping.keep, per_customer, per_customer).value()
    return replace(value, tables=frozenset({grouping.alias}))


def window(call: AggregateCall, rows: SelectScope, over: str, partitions: Sequence[Value]) -> Value:
    per_customer = rows.tied or any(key.id in TYING_IDS for key in partitions)
    return _Reduction(call, rows, lambda sql: f"{sql} OVER ({over})", per_customer, rows.personal).value()


@dataclass(frozen=True)
class _Reduction:
    call: AggregateCall
    rows: SelectScope
    # Turns a call into the SQL for its result, over a group or over a window.
    apply: Callable[[str], str]
    # All the rows that it takes in are one customer's, so its result is no more exposed than they were.
    per_customer: bool
    # Its result belongs to one line, order or customer.
    personal: bool

    def value(self) -> Value:
        call = _within_group(self.call)
        if call.name in vocabulary.COUNTS or call.name in vocabulary.RANKS:
            forbid_ids(call.arguments if call.name not in ("count", "approx_count_distinct") else ())
            if call.name in vocabulary.RANKS:
                return Value(self.apply(call.sql), masks_of(call.inputs), unit=units.Unit("rank"))
            return Value(self.apply(call.sql), unit=units.ANY)
        self.rows.job.sorting(call.inputs)
        if not call.arguments:
            raise EnclaveError(f"{call.name} needs an argument.")
        if call.name in vocabulary.SUMS | vocabulary.BLENDS | vocabulary.TESTS:
            return self._blend(call, call.arguments)
        origins = call.arguments[0].origins
        if call.name in vocabulary.QUANTILES and TEXT not in origins and (tail := _thinnest_tail(call)) >= 0.1:
            return self._blend(call, call.arguments[:1], least=math.ceil(1 / tail) + 1)
        if call.name in _ANY_ONE and len(call.arguments) == 1 and self._is_common(call):
            return self._pick_of_common(call)
        if call.name in _ANY_ONE - {"mode"} and len(call.inputs) == 1 and origins == {TEXT} and self.rows.personal:
            return self._pick_of_same(call)
        picked = replace(call.arguments[0].unit, is_selective=True)
        return replace(self._pick(call), unit=units.of_other([picked]) if call.name in vocabulary.LISTINGS else picked)

    def _blend(self, call: AggregateCall, terms: Sequence[Value], least: int = 0) -> Value:
        """`least` keeps a quantile away from the ends of a small group, where it would be its largest value."""
        forbid_ids(call.arguments)
        _forbid_mixed(call.name, terms)
        value = merged(self.apply(call.sql), terms)
        unit = units.FLAG if call.name in vocabulary.TESTS else units.of_aggregate(terms[0].unit, self.personal)
        if not value.origins and unit.kind != "rank":
            return Value(value.sql, unit=unit)
        present = [f"{term.sql} IS NOT NULL" for term in terms] if len(terms) > 1 else []
        tests = unique((is_not_zero(term) for term in terms), [" AND ".join(map(is_not_zero, terms))])
        masks = unique(*(self._pooled(call.where(test, *present), self._behind(value)) for test in tests))
        if least > self.rows.job.group_size > 1:
            masks = tuple(group_sizes.at_least(mask, least) for mask in masks)
        if not masks or (least and value.is_label):  # the catalogue's average price, or a median date
            return Value(value.sql, masks, value.origins, unit=unit)
        return Value(value.sql, masks, value.origins & {SERIES} | {AMOUNT if self.personal else TOTAL}, unit=unit)

    def _is_common(self, call: AggregateCall) -> bool:
        subject = call.arguments[0]
        return (subject.is_label or not subject.origins) and (self.per_customer or not (call.order or subject.id))

    def _pick_of_common(self, call: AggregateCall) -> Value:
        subject = call.arguments[0]
        _forbid_mixed(call.name, [subject] if self.rows.personal and not self.per_customer else [])
        has_one = call.where(f"{subject.sql} IS NOT NULL")
        masks = self._pooled(has_one, self._behind(subject)) if subject.origins or subject.id else ()
        return Value(self.apply(call.sql), masks, subject.origins, id=subject.id, unit=subject.unit)

    def _pick_of_same(self, call: AggregateCall) -> Value:
        """any_value(product) beside GROUP BY product_id. The text stands on its group only if all of it agrees."""
        if self.per_customer:
            return self._pick(call)
        value = self._pick_of_common(call)
        lowest, highest = (self.apply(replace(call, name=end).sql) for end in ("min", "max"))
        masks = (f"CASE WHEN {lowest} <> {highest} THEN {group_sizes.NEVER} ELSE {mask} END" for mask in value.masks)
        return replace(value, masks=tuple(masks))

    def _pick(self, call: AggregateCall) -> Value:
        subject, *others = call.arguments
        is_neighbour = call.name in vocabulary.NEIGHBOURS
        # max(t.total), where a total was joined to every line, picks among groups and not among lines.
        of_totals = subject.origins == {TOTAL} and len(call.inputs) == 1 and call.name in _ANY_ONE
        if self.rows.personal and not (self.per_customer or is_neighbour or of_totals):
            raise _picks_one_row(call.name)
        single = is_neighbour or (call.name in vocabulary.EXTREMES | vocabulary.PICKS and call.name != "mode")
        single &= is_neighbour or len(others) == call.name.startswith(("arg", "max_by", "min_by"))
        if not (single and self.per_customer):
            forbid_ids([subject])
        if is_neighbour and any(value.tables or value.id for value in others[:1]):
            raise refusal(f"The distance in {call.name} must be a constant.")
        content = merged("", [subject, *others[1:]] if single else call.arguments)
        kind = common_id([subject, *others[1:]]) if single else None
        forbid_ids([] if single else others)
        masks = unique(self.rows.masks[self.rows.personal and of_totals :], masks_of(call.inputs))
        if not masks or (self.per_customer and (subject.is_label or not subject.origins)):
            return Value(self.apply(call.sql), self._own(call, masks), content.origins, id=kind)
        if not single:
            return Value(self.apply(call.sql), tuple(self._each(call, mask) for mask in masks), content.origins)
        taken = self.apply(_with_masks(call, masks).sql)
        carried = tuple(f"({taken}).m{n}" for n in range(len(masks)))
        return Value(f"({taken}).v", carried, content.origins, id=kind)

    def _own(self, call: AggregateCall, masks: Masks) -> Masks:
        return masks if call.name in vocabulary.NEIGHBOURS else self._pooled(call, masks)

    def _behind(self, value: Value) -> Masks:
        """A price or a number from a series becomes private once it is paired with a private row."""
        is_open = not value.masks or value.origins & {CATALOGUE, SERIES}
        return unique(value.masks, self.rows.masks if is_open else ())

    def _pooled(self, call: AggregateCall, masks: Masks) -> Masks:
        if call.condition is None:
            return tuple(self.apply(f"bit_or({mask})") for mask in masks)
        all_or_none = f"(-({call.condition.sql})::BOOLEAN::TINYINT)::HUGEINT"  # quicker than a FILTER
        return tuple(f"nullif({self.apply(f'bit_or({mask} & {all_or_none})')}, 0)" for mask in masks)

    def _each(self, call: AggregateCall, mask: str) -> str:
        """Pools the masks only if each would pass alone, or if they are all the same customers'."""

        def over_rows(name: str, argument: str) -> str:
            return self.apply(AggregateCall(name, (Value(argument),), condition=call.condition).sql)

        pooled, common = over_rows("bit_or", mask), over_rows("bit_and", mask)
        any_fails = over_rows("bool_or", f"NOT {group_sizes.passes(mask, self.rows.job.group_size)}")
        return f"CASE WHEN {any_fails} AND {common} <> {pooled} THEN {group_sizes.NEVER} ELSE {pooled} END"


def _with_masks(call: AggregateCall, masks: Masks) -> AggregateCall:
    """The same pick, of a struct that holds the value and its masks, so that no tie can part them."""
    subject, *others = call.arguments

    def packed(value: Value, masks: Sequence[str]) -> Value:
        return Value(f"{{v: {value.sql}, {', '.join(f'm{n}: {mask}' for n, mask in enumerate(masks))}}}")

    pack = packed(subject, masks)
    if call.ignore_nulls or call.name not in _KEEP_NULLS:
        pack = Value(f"CASE WHEN {subject.sql} IS NOT NULL THEN {pack.sql} END")
    if call.name in vocabulary.EXTREMES:
        return replace(call, name=f"arg_{call.name}", arguments=(pack, subject), distinct=False)
    if len(others) == 2 and (default := others[1]) != NULL:
        others[1] = packed(default, [mask if mask in default.masks else NO_MASK for mask in masks])
    return replace(call, arguments=(pack, *others))


def _within_group(call: AggregateCall) -> AggregateCall:
    """`percentile_cont(0.9) WITHIN GROUP (ORDER BY x)` as `quantile_cont(x, 0.9)`, and `mode` likewise."""
    wanted = {"mode": 0, "quantile_cont": 1, "quantile_disc": 1}.get(call.name)
    if len(call.order) != 1 or len(call.arguments) != wanted:
        return call
    (term,) = call.order
    fractions = call.arguments
    if "DESC" in term.manner:  # DuckDB counts a negative fraction from the top
        fractions = tuple(replace(fraction, sql=f"(- {fraction.sql})") for fraction in fractions)
    return replace(call, arguments=(term.value, *fractions), order=())


def _thinnest_tail(call: AggregateCall) -> float:
    """How close a quantile comes to either end. One that is not written as plain numbers may be at the very end."""
    if len(call.arguments) == 1:
        return 0.5
    try:
        written = call.arguments[1].sql.removeprefix('"list_value"').strip("()- ").split(",")
        return round(min(min(float(fraction), 1 - float(fraction)) for fraction in written), 9)
    except ValueError:
        return 0


def _forbid_mixed(name: str, terms: Sequence[Value]) -> None:
    kinds = [term.unit.kind for term in terms]
    if name in ("wavg", "weighted_avg") and len(terms) == 2 and not terms[1].unit.is_amount:
        kinds.append(units.product(terms[0].unit, terms[1].unit).kind)
    if "mixed" in kinds and masks_of(terms):
        raise refusal(
            f"{name} must take like with like: no day, rank or label mixed into an amount, no money added to pieces, "
            "and no term a thousand times another. Aggregate each part by itself, or group by the day, rank or label."
        )


def _picks_one_row(name: str) -> EnclaveError:
    if name in vocabulary.QUANTILES:
        return refusal("Over orders or customers, a quantile must be of numbers or dates, at a plain 0.1 to 0.9.")
    if name in vocabulary.LISTINGS:
        return refusal(
            f"{name} would list the values of single orders or customers. Use GROUP BY or SELECT DISTINCT, "
            f"and then {name} on the result if you need one cell. A card (add_table) can list them for the operator."
        )
    return refusal(
        f"{name} would give away the value of a single order or customer. Use avg, median or quantile_cont(x, 0.9) "
        f"(from 0.1 to 0.9), or group first (by month or product, say) and apply {name} to the groups. "
        "min and max of a date are fine. To show the operator the order itself, put the query on a card (add_table)."
    )
