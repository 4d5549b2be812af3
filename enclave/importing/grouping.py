"""Converts tables that are laid out alike as one, so that hundreds of files cost about what their rows cost."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace

from enclave.importing import cells, kinds
from enclave.importing.choices import Choices
from enclave.importing.findings import Findings, Part
from enclave.importing.layouts import Layout
from enclave.importing.loading import Loaded
from enclave.ingest.decisions import Unsettled


def alike(layouts: Sequence[Layout]) -> list[list[Layout]]:
    groups: dict[Hashable, list[Layout]] = {}
    for layout in layouts:
        table, columns = layout.table, tuple(layout.columns.items())
        reading = (layout.kind, columns, layout.skipped, layout.chosen, kinds.is_named_returns(table.name))
        groups.setdefault((table.header, table.stores_numbers, reading), []).append(layout)
    return list(groups.values())


def converted(
    findings: Findings, groups: Sequence[tuple[Layout, Loaded]], remembered: Callable[[Layout], Choices]
) -> list[Part]:
    """Files that spell days or numbers differently from each other are taken apart again.

    A table that leaves a question open waits for the others, as one with the same columns may answer it.
    """

    def convert(layout: Layout, loaded: Loaded) -> Part:
        layout = replace(layout, table=replace(next(iter(loaded.tables.values())), name=loaded.name))
        return cells.convert(findings, layout, loaded, remembered(layout))

    ahead, waiting, parts = list(groups), [], []
    while ahead:
        layout, loaded = ahead.pop(0)
        try:
            with findings.tentatively():
                parts.append(convert(layout, loaded))
        except cells.MixedSpellings:
            files, half = list(loaded.tables), len(loaded.tables) // 2
            ahead[:0] = [(layout, loaded.only(findings.staging, some)) for some in (files[:half], files[half:])]
        except Unsettled:
            if all(later.signature != layout.signature for later, _ in ahead):
                raise
            waiting.append((layout, loaded))
    parts += [convert(*each) for each in waiting]
    return sorted(parts, key=lambda part: min(part.loaded.tables))
