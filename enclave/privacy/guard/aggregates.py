"""Compiles aggregate and window calls, and works out which customers each result is based on.

A group may be large while one of its figures is not: `sum(revenue) FILTER (quantity = 77)` can be one line's amount. So
a result gets masks of its own, besides those of its row:

| Function                                    | Its masks hold the customers of                   |
| counts, and sums of yes-or-no tests         | nobody: the masks of its row are enough           |
| sums, averages, quantiles                   | the rows that add something other than zero       |
| min, max, first... of a dimension or a date | the rows where it is not NULL                     |
| the same of free text                       | the same rows, and it is hidden unless they agree |
| the same of anything else, and lag, lead    | the one row that the value was taken from         |
| list, string_agg                            | each row, which must pass by itself               |

The last two kinds are refused where they would pick out or list the values of single orders or customers.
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

# Aggregates that return one of the values of their only argument.
_ANY_ONE = vocabulary.EXTREMES | {"any_value", "arbitrary", "first", "last", "mode"}
# The functions that may return a row's NULL. The others skip such rows.
_KEEP_NULLS = vocabulary.OFFSETS | {"arbitrary", "first", "last"}


@dataclass(frozen=True)
class AggregateCall:
    """An aggregate or window call whose parts are compiled. `condition` is its FILTER."""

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
        """The same call, with more tests in its FILTER."""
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
    """One aggregate or window call, with what is needed to choose its masks. The two differ only in `apply`."""

    call: AggregateCall
    rows: SelectScope
    # Turns a call into the SQL for its result, over a group or over a window.
    apply: Callable[[str], str]
    # The rows that it reads are all one customer's, so its result reveals no more than they would.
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
        self.rows.job.note_sorted(call.inputs)
        if not call.arguments:
            raise EnclaveError(f"{call.name} needs an argument.")
        if call.name in vocabulary.SUMS | vocabulary.STATISTICS | vocabulary.BOOLEANS:
            return self._statistic(call, call.arguments)
        origins = call.arguments[0].origins
        if call.name in vocabulary.QUANTILES and TEXT not in origins and (tail := _distance_from_ends(call)) >= 0.1:
            return self._statistic(call, call.arguments[:1], least=math.ceil(1 / tail) + 1)
        if call.name in _ANY_ONE and len(call.arguments) == 1 and self._picks_a_label(call):
            return self._pick_label(call)
        if call.name in _ANY_ONE - {"mode"} and len(call.inputs) == 1 and origins == {TEXT} and self.rows.personal:
            return self._pick_free_text(call)
        picked = replace(call.arguments[0].unit, is_selective=True)
        return replace(self._pick(call), unit=units.of_other([picked]) if call.name in vocabulary.LISTINGS else picked)

    def _statistic(self, call: AggregateCall, terms: Sequence[Value], least: int = 0) -> Value:
        """A sum, an average, a quantile or the like, which is based on the rows that add something other than zero.

        `least` is the number of customers that a quantile needs. In a smaller group it would be the largest or smallest
        value.
        """
        forbid_ids(call.arguments)
        _forbid_mixed(call.name, terms)
        value = merged(self.apply(call.sql), terms)
        unit = units.FLAG if call.name in vocabulary.BOOLEANS else units.of_aggregate(terms[0].unit, self.personal)
        if not value.origins and unit.kind != "rank":
            return Value(value.sql, unit=unit)
        present = [f"{term.sql} IS NOT NULL" for term in terms] if len(terms) > 1 else []
        tests = unique((is_not_zero(term) for term in terms), [" AND ".join(map(is_not_zero, terms))])
        masks = unique(*(self._pooled(call.where(test, *present), self._masks_to_pool(value)) for test in tests))
        if least > self.rows.job.group_size > 1:
            masks = tuple(group_sizes.at_least(mask, least) for mask in masks)
        if not masks or (least and value.is_label):  # the catalogue's average price, or a median date
            return Value(value.sql, masks, value.origins, unit=unit)
        return Value(value.sql, masks, value.origins & {SERIES} | {AMOUNT if self.personal else TOTAL}, unit=unit)

    def _picks_a_label(self, call: AggregateCall) -> bool:
        """Whether the picked value is one that many rows share, such as a date, so that it points at no single row."""
        subject = call.arguments[0]
        return (subject.is_label or not subject.origins) and (self.per_customer or not (call.order or subject.id))

    def _pick_label(self, call: AggregateCall) -> Value:
        subject = call.arguments[0]
        _forbid_mixed(call.name, [subject] if self.rows.personal and not self.per_customer else [])
        has_one = call.where(f"{subject.sql} IS NOT NULL")
        masks = self._pooled(has_one, self._masks_to_pool(subject)) if subject.origins or subject.id else ()
        return Value(self.apply(call.sql), masks, subject.origins, id=subject.id, unit=subject.unit)

    def _pick_free_text(self, call: AggregateCall) -> Value:
        """A pick of free text, such as any_value(product) beside GROUP BY product_id.

        The text may be particular to one line, so it is hidden unless all the rows of its group have the same.
        """
        if self.per_customer:
            return self._pick(call)
        value = self._pick_label(call)
        lowest, highest = (self.apply(replace(call, name=end).sql) for end in ("min", "max"))
        masks = (f"CASE WHEN {lowest} <> {highest} THEN {group_sizes.NEVER} ELSE {mask} END" for mask in value.masks)
        return replace(value, masks=tuple(masks))

    def _pick(self, call: AggregateCall) -> Value:
        """Any other call that returns values of its rows: one, as max and lag do, or several, as list does.

        Each value keeps the masks of the row that it came from.
        """
        subject, *others = call.arguments
        is_offset = call.name in vocabulary.OFFSETS
        # max(t.total), where a total was joined to every line, picks among groups and not among lines.
        of_totals = subject.origins == {TOTAL} and len(call.inputs) == 1 and call.name in _ANY_ONE
        if self.rows.personal and not (self.per_customer or is_offset or of_totals):
            raise _single_row_refusal(call.name)
        # Whether it returns the value of exactly one row. With a further argument, as in max(x, 3), it gives a list.
        single = is_offset or (call.name in vocabulary.EXTREMES | vocabulary.PICKS and call.name != "mode")
        single &= is_offset or len(others) == call.name.startswith(("arg", "max_by", "min_by"))
        if not (single and self.per_customer):
            forbid_ids([subject])
        if is_offset and any(value.tables or value.id for value in others[:1]):
            raise refusal(f"The distance in {call.name} must be a constant.")
        content = merged("", [subject, *others[1:]] if single else call.arguments)
        kind = common_id([subject, *others[1:]]) if single else None
        forbid_ids([] if single else others)
        masks = unique(self.rows.masks[self.rows.personal and of_totals :], masks_of(call.inputs))
        if not masks or (self.per_customer and (subject.is_label or not subject.origins)):
            return Value(self.apply(call.sql), self._masks_within_customer(call, masks), content.origins, id=kind)
        if not single:
            return Value(self.apply(call.sql), tuple(self._mask_of_list(call, mask) for mask in masks), content.origins)
        taken = self.apply(_with_masks(call, masks).sql)
        carried = tuple(f"({taken}).m{n}" for n in range(len(masks)))
        return Value(f"({taken}).v", carried, content.origins, id=kind)

    def _masks_within_customer(self, call: AggregateCall, masks: Masks) -> Masks:
        """The masks of a label or a count picked from one customer's rows. Lag and lead keep their row's."""
        return masks if call.name in vocabulary.OFFSETS else self._pooled(call, masks)

    def _masks_to_pool(self, value: Value) -> Masks:
        """The masks to pool for a value.

        A price or a number from a series has none of its own. Summed over order lines it reveals those lines, so it
        takes the masks of its row.
        """
        is_open = not value.masks or value.origins & {CATALOGUE, SERIES}
        return unique(value.masks, self.rows.masks if is_open else ())

    def _pooled(self, call: AggregateCall, masks: Masks) -> Masks:
        """Pools each mask over the rows that pass the call's FILTER."""
        if call.condition is None:
            return tuple(self.apply(f"bit_or({mask})") for mask in masks)
        # All bits where the condition is true, and none where it is false. This is quicker than a FILTER.
        all_or_none = f"(-({call.condition.sql})::BOOLEAN::TINYINT)::HUGEINT"
        return tuple(f"nullif({self.apply(f'bit_or({mask} & {all_or_none})')}, 0)" for mask in masks)

    def _mask_of_list(self, call: AggregateCall, mask: str) -> str:
        """The mask of a list, which shows each row's value: it fails if any row's mask would fail by itself.

        The exception is where all rows have the same mask. That one is kept, since a later step may pool it with
        others.
        """

        def over_rows(name: str, argument: str) -> str:
            return self.apply(AggregateCall(name, (Value(argument),), condition=call.condition).sql)

        pooled, common = over_rows("bit_or", mask), over_rows("bit_and", mask)
        any_fails = over_rows("bool_or", f"NOT {group_sizes.passes(mask, self.rows.job.group_size)}")
        return f"CASE WHEN {any_fails} AND {common} <> {pooled} THEN {group_sizes.NEVER} ELSE {pooled} END"


def _with_masks(call: AggregateCall, masks: Masks) -> AggregateCall:
    """Makes the call pick a struct of the value and its masks.

    Picking them in separate calls could take them from different rows where there is a tie.
    """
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


def _distance_from_ends(call: AggregateCall) -> float:
    """How close a quantile's fraction is to 0 or 1. It is 0, the worst case, unless it is written as plain numbers."""
    if len(call.arguments) == 1:
        return 0.5
    try:
        written = call.arguments[1].sql.removeprefix('"list_value"').strip("()- ").split(",")
        return round(min(min(float(fraction), 1 - float(fraction)) for fraction in written), 9)
    except ValueError:
        return 0


def _forbid_mixed(name: str, terms: Sequence[Value]) -> None:
    """Refuses to aggregate private values that several fields may be packed into. See `units`."""
    kinds = [term.unit.kind for term in terms]
    if name in ("wavg", "weighted_avg") and len(terms) == 2 and not terms[1].unit.is_amount:
        kinds.append(units.product(terms[0].unit, terms[1].unit).kind)
    if "mixed" in kinds and masks_of(terms):
        raise refusal(
            f"{name} must take like with like: no day, rank or label mixed into an amount, no money added to pieces, "
            "and no term a thousand times another. Aggregate each part by itself, or group by the day, rank or label."
        )


def _single_row_refusal(name: str) -> EnclaveError:
    """The refusal of a call that would return the values of single orders or customers."""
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
