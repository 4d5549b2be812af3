"""The cells of a large shop's whole history, kept in the store, since most questions are about its months' revenue."""

import hashlib
from dataclasses import replace
from typing import ClassVar

from enclave.analysis import cells
from enclave.analysis.cells import Cells, Recipe
from enclave.analysis.periods import Period
from enclave.store import Document, Reader, Topic, Writer

_TABLES = {"finest": "rollup_cells", "slices": "rollup_slices", "codes": "rollup_codes"}
# How much thinner than a question's own sample the kept one may be.
_THINNER = 1.5


class Rollup(Document, frozen=True):
    key: ClassVar[str] = "rollup"
    topic: ClassVar[Topic] = Topic.ROLLUP

    stamp: str = ""
    periods: tuple[str, ...] = ()
    # Which slices were summed: `product_pairs` and `least_share`.
    selection: tuple[bool, float] = (False, 0)
    cells: Cells = Cells()


def keep(db: Writer, recipe: Recipe) -> None:
    scanned = cells.scan(db, recipe)
    for part, table in _TABLES.items():
        db.execute(f"CREATE OR REPLACE TABLE {table} AS FROM {getattr(scanned, part)}")
    kept = scanned.model_copy(update=_TABLES)
    db.save(Rollup(stamp=_stamp(db, recipe), periods=_names(recipe), selection=_selection(recipe), cells=kept))


def is_kept(db: Reader, recipe: Recipe) -> bool:
    return db.load(Rollup).stamp == _stamp(db, recipe)


def cells_for(db: Reader, recipe: Recipe) -> Cells | None:
    """None unless the rollup has the recipe's periods, from the same lines and by the same dimensions."""
    if recipe.step == 1:
        return None
    rollup, wanted = db.load(Rollup), _names(recipe)
    if not set(wanted) <= set(rollup.periods) or rollup.cells.step > _THINNER * recipe.step:
        return None
    whole = replace(recipe, periods=list(map(Period.parse, rollup.periods)), step=rollup.cells.step)
    if rollup.stamp != _stamp(db, whole):
        return None
    if (wanted, _selection(recipe)) == (rollup.periods, rollup.selection):
        return rollup.cells
    places = [rollup.periods.index(name) for name in wanted]
    finest = f"""(SELECT * REPLACE (list_position({places}, period) - 1 AS period)
                  FROM {rollup.cells.finest} WHERE period IN ({", ".join(map(str, places))}))"""
    return cells.sliced(db, recipe, rollup.cells.model_copy(update={"finest": finest}))


def _names(recipe: Recipe) -> tuple[str, ...]:
    return tuple(period.name for period in recipe.periods)


def _selection(recipe: Recipe) -> tuple[bool, float]:
    return recipe.product_pairs, recipe.least_share


def _stamp(db: Reader, recipe: Recipe) -> str:
    """The counts notice lines that another program has added or deleted."""
    counts = db.row("SELECT (SELECT count(*) FROM orders), (SELECT count(*) FROM customers)")
    return hashlib.sha256(repr((recipe.lines, recipe.aliases, counts)).encode()).hexdigest()
