"""What a store remembers of its imports: how the operator settled each layout, and what tells a file again."""

import hashlib
from pathlib import Path
from typing import ClassVar

from pydantic import Field

from enclave.importing.choices import Choices, DateOrder
from enclave.importing.layouts import Layout
from enclave.store import Document


class Memory(Document, frozen=True):
    key: ClassVar[str] = "imports"

    # By a layout's signature. Their `kinds` have the key EVERY_TABLE.
    layouts: dict[str, Choices] = Field(default_factory=dict)
    # The signatures of the layouts that the store had in format 1. Their orders stay with those that they brought then.
    inherited_layouts: tuple[str, ...] = ()
    # What a layout's own dates have proved, for the week in which they prove nothing.
    date_orders: dict[str, DateOrder] = Field(default_factory=dict)


def digest(file: Path) -> str:
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()


def fingerprint(file_digest: str, layout: Layout, settled: Choices) -> str:
    """Equal for the same content read in the same way, whatever the file is called."""
    sheet = layout.table.name.rpartition(" [")[2] if layout.table.name.endswith("]") else ""
    how = (
        layout.kind,
        sorted(layout.columns.items()),
        settled.dates,
        settled.decimal,
        sorted(settled.statuses.items()),
    )
    # Stores keep these, so what a file was read without must add nothing.
    day = [settled.counted_on] if settled.counted_on and layout.has("stock") else []
    return hashlib.sha256(repr((file_digest, sheet, how, settled.supplier, *day)).encode()).hexdigest()[:20]
