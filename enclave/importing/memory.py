"""What a store remembers of its imports: the operator's choices for each layout, and a fingerprint of each file."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import ClassVar, Self

from pydantic import Field

from enclave.importing.choices import EVERY_TABLE, Choices, DateOrder
from enclave.importing.columns import layouts, recognition
from enclave.importing.columns.layouts import Layout
from enclave.importing.read import text
from enclave.importing.read.tables import Table
from enclave.ingest import sources
from enclave.ingest.sources import UNNAMED
from enclave.store import Document


class Memory(Document, frozen=True):
    key: ClassVar[str] = "imports"

    # By a layout's signature. Their `kinds` have the key EVERY_TABLE.
    layouts: dict[str, Choices] = Field(default_factory=dict)
    # The layouts that were imported before sources existed or their platform was known. They keep the unnamed source.
    inherited_layouts: tuple[str, ...] = ()
    # The date order that each layout's files have proved, for a later file whose dates are all ambiguous.
    date_orders: dict[str, DateOrder] = Field(default_factory=dict)
    # The last one that the operator named. Text that is not Unicode is taken to be in it.
    encoding: str | None = None

    def about(self, table: Table) -> Choices:
        return self.layouts.get(layouts.signature(table), Choices())

    def settled(self, layout: Layout, choices: Choices) -> Choices:
        """What the operator has said about this layout, now or before."""
        earlier = self.about(layout.table)
        kind = choices.kinds.get(layout.table.name) or choices.kinds.get(EVERY_TABLE)
        return Choices(
            dates=choices.dates or earlier.dates,
            decimal=choices.decimal or earlier.decimal,
            encoding=layout.table.encoding if choices.encoding or self.encoding else None,
            columns=earlier.columns | recognition.chosen_for(layout.table, choices),
            kinds={EVERY_TABLE: kind} if kind else earlier.kinds,
            statuses=earlier.statuses | choices.statuses,
            supplier=choices.supplier,
            source=choices.source or earlier.source,
            counted_on=choices.counted_on,
        )

    def inheriting(self, used: Iterable[Layout], known: Sequence[sources.Source]) -> Self:
        """Adds the layouts that were imported before their platform was recognised, and so went to no source of its."""
        found = set(self.inherited_layouts)
        for layout in used if sources.find(known, UNNAMED) else ():
            earlier, platform = self.layouts.get(layout.signature), layout.platform.source
            had_no_source = layout.kind == "orders" and earlier and not earlier.source
            if had_no_source and platform and not sources.find(known, platform):
                found.add(layout.signature)
        return self.model_copy(update={"inherited_layouts": tuple(sorted(found))})

    def source(self, choices: Choices, layout: Layout) -> str:
        recalled = self.about(layout.table).source if choices.recalls_source else None
        platform = None if layout.signature in self.inherited_layouts else layout.platform.source
        return choices.source or recalled or platform or UNNAMED

    def after(self, settled: Mapping[str, Choices], date_orders: Mapping[str, DateOrder]) -> Self:
        named = next((each.encoding for each in settled.values() if each.encoding), None)
        encoding = named if named in text.LABELS else self.encoding
        changes = {"layouts": {**self.layouts, **settled}, "date_orders": date_orders, "encoding": encoding}
        return self.model_copy(update=changes)


def digest(file: Path) -> str:
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()


def fingerprint(file_digest: str, layout: Layout, settled: Choices) -> str:
    """Equal for the same content read in the same way, whatever the file is called."""
    sheet = layout.table.name.rpartition(" [")[2] if layout.table.name.endswith("]") else ""
    # Stores keep fingerprints, so a field or choice that older versions lacked must not change them.
    ignored = ("tax", "paid") if layout.has("paid") else ()
    columns = sorted(each for each in layout.columns.items() if each[0] not in ignored)
    how = (layout.kind, columns, settled.dates, settled.decimal, sorted(settled.statuses.items()))
    day = [settled.counted_on] if settled.counted_on and layout.has("stock") else []
    more = [*day, *filter(None, [settled.encoding])]
    return hashlib.sha256(repr((file_digest, sheet, how, settled.supplier, *more)).encode()).hexdigest()[:20]
