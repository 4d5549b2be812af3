"""Prepares tables that are laid out alike as one, so that hundreds of files cost about what their rows cost."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace

from enclave.importing.choices import Choices, DateOrder
from enclave.importing.columns import evidence, kinds, samples
from enclave.importing.columns.fields import GROUPS
from enclave.importing.columns.layouts import Layout
from enclave.importing.log import Log
from enclave.importing.read.tables import Table
from enclave.importing.rows import completion, conversion, filtering
from enclave.importing.rows.parts import Part
from enclave.importing.values import currencies, statuses
from enclave.ingest.decisions import Unsettled
from enclave.store import literal


def alike(layouts: Sequence[Layout]) -> list[list[Layout]]:
    groups: dict[Hashable, list[Layout]] = {}
    for layout in layouts:
        table, columns = layout.table, tuple(layout.columns.items())
        kind = (layout.kind, layout.kind_is_given, kinds.is_named_returns(layout))
        spelling = (table.stores_numbers, currencies.in_title(table.title))
        groups.setdefault((table.header, spelling, kind, columns, layout.skipped, layout.chosen), []).append(layout)
    return list(groups.values())


def settled(part: Part, every: Sequence[Layout], choices: Choices) -> Part:
    """The part's rows of data, still as text, with its layout checked against them."""
    chosen = statuses.by_key(choices.statuses)
    part = replace(part, layout=evidence.with_types_of_entry(part.layout))
    rows = filtering.only_sales(filtering.with_rules(filtering.of_data(part)), chosen)
    rows = completion.completed(rows)
    layout = replace(rows.layout, sample=samples.Sample(lambda: _sample_rows(rows)))
    layout = evidence.settled(layout, every, chosen)
    return filtering.without_closed_days(replace(rows, layout=layout).logging(Log(layout.notes)))


def converted(
    parts: Sequence[Part], choices: Choices, remembered: Callable[[Table], Choices], proven: dict[str, DateOrder]
) -> tuple[list[Part], Log, dict[str, DateOrder]]:
    """The parts with typed fields, their log, and the date order that is now `proven` for each layout's signature.

    A group of files that write dates or numbers differently is split in half and tried again. A part that raises a
    question is tried once more after the others with its header, since their dates may answer it.
    """
    ahead, waiting, found, log = list(parts), set(), [], Log()
    while ahead:
        part = ahead.pop(0)
        signature = part.own_layout.signature
        try:
            typed, orders = conversion.convert(part, choices, remembered(part.own_layout.table), proven.get(signature))
        except conversion.MixedFormats:
            files = list(part.loaded.tables)
            ahead[:0] = [part.of_files(some) for some in (files[: len(files) // 2], files[len(files) // 2 :])]
        except Unsettled:
            if part.name in waiting or all(later.own_layout.signature != signature for later in ahead):
                raise
            waiting.add(part.name)
            ahead.append(part)
        else:
            proven, log = proven | ({signature: min(orders)} if len(orders) == 1 else {}), log + typed.log
            found.append(replace(typed, log=Log()))
    return sorted(found, key=lambda part: min(part.loaded.tables)), log, proven


def _sample_rows(part: Part) -> list[tuple[str | None, ...]]:
    """The first rows and, if a quantity, discount, charge or count date never varies there, rows where it does."""
    layout, columns = part.layout, part.layout.every

    def first(condition: str) -> list[tuple[str | None, ...]]:
        cells = ", ".join(f"c{at}" for at in columns)
        return part.staging.rows(f"SELECT {cells} FROM {part.relation} WHERE {condition} LIMIT {samples.ROWS}")

    rows = first("true")
    for at in columns if len(rows) == samples.ROWS else ():
        is_charge = layout.kind == "orders" and layout.says(at, "charge")
        seen = {cell for row in rows if (cell := row[at])}
        if (is_charge or layout.field_of(at) in GROUPS["must_vary"]) and len(seen) < 2:
            rows += first(f"c{at} <> {literal(min(seen, default=''))}")
    return rows
