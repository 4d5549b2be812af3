"""Prepares tables that are laid out alike as one, so that hundreds of files cost about what their rows cost."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace

from enclave.importing import names
from enclave.importing.choices import Choices, DateOrder
from enclave.importing.columns import evidence, samples, titles
from enclave.importing.columns.figures import CHARGE_WORD
from enclave.importing.columns.layouts import Layout
from enclave.importing.columns.samples import Sample
from enclave.importing.log import Log
from enclave.importing.read.tables import Table
from enclave.importing.rows import calendars, conversion, filtering, rules
from enclave.importing.rows.parts import Part
from enclave.importing.values import currencies
from enclave.ingest.decisions import Unsettled
from enclave.store import literal

_TELLING_FIELDS = ("quantity", "discount", "discount_percent", "discount_amount", "order_discount", "counted_on")


def alike(layouts: Sequence[Layout]) -> list[list[Layout]]:
    groups: dict[Hashable, list[Layout]] = {}
    for layout in layouts:
        table, columns = layout.table, tuple(layout.columns.items())
        kind = (layout.kind, layout.kind_is_given, titles.says_returns(table.name))
        spelling = (table.stores_numbers, currencies.in_title(table.title))
        groups.setdefault((table.header, spelling, kind, columns, layout.skipped, layout.chosen), []).append(layout)
    return list(groups.values())


def settled(part: Part, every: Sequence[Layout], told: Choices) -> Part:
    """Its rows of data, still as text, with the layout that they bear out."""
    part = calendars.with_whole_dates(rules.applied(filtering.of_data(part)))
    layout = evidence.settled(part.layout, _sample(part), every, set(map(names.key, told.statuses)))
    return filtering.without_closed_days(replace(part, layout=layout).logging(Log(layout.notes)))


def converted(
    parts: Sequence[Part], choices: Choices, remembered: Callable[[Table], Choices], proven: dict[str, DateOrder]
) -> tuple[list[Part], Log, dict[str, DateOrder]]:
    """The parts with typed fields, what converting them logged, and the date orders now `proven`, by signature.

    Files that spell days or numbers differently from each other are taken apart again. One that leaves a question open
    waits for the others with its columns, which may answer it.
    """
    ahead, waiting, found, log = list(parts), set(), [], Log()
    while ahead:
        part = ahead.pop(0)
        signature = part.own_layout.signature
        try:
            typed, order = conversion.convert(part, choices, remembered(part.own_layout.table), proven.get(signature))
        except conversion.MixedSpellings:
            files = list(part.loaded.tables)
            ahead[:0] = [part.of_files(some) for some in (files[: len(files) // 2], files[len(files) // 2 :])]
        except Unsettled:
            if part.name in waiting or all(later.own_layout.signature != signature for later in ahead):
                raise
            waiting.add(part.name)
            ahead.append(part)
        else:
            proven, log = proven | ({signature: order} if order else {}), log + typed.log
            found.append(replace(typed, log=Log()))
    return sorted(found, key=lambda part: min(part.loaded.tables)), log, proven


def _sample(part: Part) -> Sample:
    """The first rows. Where those all have one quantity, discount, charge or day of a count, also the first others."""
    layout, columns = part.layout, range(len(part.layout.table.header))

    def first(condition: str) -> list[tuple[str | None, ...]]:
        cells = ", ".join(f"c{at}" for at in columns)
        return part.staging.rows(f"SELECT {cells} FROM {part.relation} WHERE {condition} LIMIT {samples.ROWS}")

    rows = first("true")
    for at in columns if len(rows) == samples.ROWS else ():
        is_charge = layout.kind == "orders" and CHARGE_WORD.search(layout.words(at))
        seen = {cell for row in rows if (cell := row[at])}
        if (is_charge or layout.field_of(at) in _TELLING_FIELDS) and len(seen) < 2:
            rows += first(f"c{at} <> {literal(min(seen, default=''))}")
    return Sample(rows)
