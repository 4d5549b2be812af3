"""The cells of a large shop's whole history, kept in the store, since every launch asks what stands out in them."""

import hashlib
from typing import ClassVar

from enclave.analysis import cells
from enclave.analysis.cells import Cells, Recipe
from enclave.store import Document, Reader, Topic, Writer

_TABLES = {"finest": "rollup_cells", "slices": "rollup_slices", "codes": "rollup_codes"}


class Rollup(Document, frozen=True):
    key: ClassVar[str] = "rollup"
    topic: ClassVar[Topic] = Topic.ROLLUP

    stamp: str = ""
    cells: Cells = Cells()


def kept(db: Reader, recipe: Recipe) -> Cells | None:
    """None unless the rollup was made by this very recipe."""
    if recipe.step == 1:
        return None
    rollup = db.load(Rollup)
    return rollup.cells if rollup.stamp == _stamp(db, recipe) else None


def keep(db: Writer, recipe: Recipe) -> None:
    scanned = cells.scan(db, recipe)
    for part, table in _TABLES.items():
        db.execute(f"CREATE OR REPLACE TABLE {table} AS FROM {getattr(scanned, part)}")
    db.save(Rollup(stamp=_stamp(db, recipe), cells=scanned.model_copy(update=_TABLES)))


def _stamp(db: Reader, recipe: Recipe) -> str:
    """The counts notice lines that another program has added or deleted."""
    counts = db.row("SELECT (SELECT count(*) FROM orders), (SELECT count(*) FROM customers)")
    made_of = (recipe.lines, recipe.aliases, recipe.product_pairs, recipe.least_share, counts)
    return hashlib.sha256(repr(made_of).encode()).hexdigest()
