"""The cells of a large shop's whole history, kept in the store, since most questions are about its months' revenue."""

import hashlib
from collections.abc import Collection
from dataclasses import replace
from datetime import date
from typing import ClassVar

from enclave.analysis import cells
from enclave.analysis.cells import Cells, CellScan
from enclave.periods import Period
from enclave.store import Document, Reader, Topic, Writer

_TABLES = {"finest": "rollup_cells", "slices": "rollup_slices", "codes": "rollup_codes"}
# What only `refresh` needs, by the temporary tables that they come from.
_USUAL, _ALL_SUMS = "rollup_usual", "rollup_sums"
# How much thinner than a question's own sample the kept one may be, and how much denser than need be.
_THINNER, _DENSER = 1.5, 2


class Rollup(Document, frozen=True):
    key: ClassVar[str] = "rollup"
    topic: ClassVar[Topic] = Topic.ROLLUP

    stamp: str = ""
    periods: tuple[str, ...] = ()
    dimensions: tuple[str, ...] = ()
    # Which slices were summed: `product_pairs` and `least_share`.
    selection: tuple[bool, float] = (False, 0)
    cells: Cells = Cells()


def keep(db: Writer, recipe: CellScan) -> None:
    scanned = cells.scan(db, recipe)
    db.execute(f"CREATE OR REPLACE TABLE {_TABLES['finest']} AS FROM {scanned.finest}")
    _save(db, recipe, scanned)


def refresh(db: Writer, recipe: CellScan, days: Collection[date]) -> None:
    """After the orders of some days have changed, scans only their periods again."""
    rollup, recipe, names = db.load(Rollup), _with_kept_step(db, recipe), _names(recipe)
    stale = [
        period
        for period in recipe.periods
        if period.name not in rollup.periods or any(period.first <= day <= period.last for day in days)
    ]
    if (rollup.dimensions, rollup.cells.step) != (tuple(recipe.aliases), recipe.step) or len(stale) == len(names):
        keep(db, recipe)
        return
    # Periods go by their place in the list, which shifts when the first one changes.
    common = next(name for name in names if name in rollup.periods)
    places, finest = [names.index(period.name) for period in stale], rollup.cells.finest
    if shift := names.index(common) - rollup.periods.index(common):
        for table in (finest, _ALL_SUMS):
            db.execute(f"UPDATE {table} SET period = period + {shift}")
    outdated = f"(list_contains({places}::INTEGER[], period) OR period NOT BETWEEN 0 AND {len(names) - 1})"
    db.execute(f"DELETE FROM {finest} WHERE {outdated}")
    if stale:
        cells.condense(db, replace(recipe, periods=stale), _USUAL)
        db.execute(f"INSERT INTO {finest} SELECT * REPLACE ({places}[period + 1] AS period) FROM {Cells().finest}")
    else:
        db.execute(f"CREATE OR REPLACE TEMP TABLE {cells.USUAL} AS FROM {_USUAL}")
    coded = cells.coded(db, recipe, rollup.cells)
    sums = f"FROM {_ALL_SUMS} WHERE NOT {outdated} UNION ALL {cells.summed(recipe, coded, outdated)}"
    _save(
        db,
        recipe,
        cells.sliced(db, recipe, coded, sums if cells.families(db, recipe, coded) == coded.families else None),
    )


def is_kept(db: Reader, recipe: CellScan) -> bool:
    return db.load(Rollup).stamp == _stamp(db, _with_kept_step(db, recipe))


def drop(db: Writer) -> None:
    if db.load(Rollup) != Rollup():
        for table in (*_TABLES.values(), _USUAL, _ALL_SUMS):
            db.execute(f"DROP TABLE IF EXISTS {table}")
        db.save(Rollup())


def cells_for(db: Reader, recipe: CellScan) -> Cells | None:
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


def _save(db: Writer, recipe: CellScan, made: Cells) -> None:
    sources = {
        _TABLES["slices"]: made.slices,
        _TABLES["codes"]: made.codes,
        _USUAL: cells.USUAL,
        _ALL_SUMS: cells.ALL_SUMS,
    }
    for table, temporary in sources.items():
        db.execute(f"CREATE OR REPLACE TABLE {table} AS FROM {temporary}")
    db.save(
        Rollup(
            stamp=_stamp(db, recipe),
            periods=_names(recipe),
            dimensions=tuple(recipe.aliases),
            selection=_selection(recipe),
            cells=made.model_copy(update=_TABLES),
        )
    )


def _with_kept_step(db: Reader, recipe: CellScan) -> CellScan:
    """A shop that has grown a little keeps its sample."""
    kept = db.load(Rollup).cells.step
    return replace(recipe, step=kept) if recipe.step / _DENSER <= kept <= _THINNER * recipe.step else recipe


def _names(recipe: CellScan) -> tuple[str, ...]:
    return tuple(period.name for period in recipe.periods)


def _selection(recipe: CellScan) -> tuple[bool, float]:
    return recipe.product_pairs, recipe.least_share


def _stamp(db: Reader, recipe: CellScan) -> str:
    """The counts notice lines that another program has added or deleted."""
    counts = db.row("SELECT (SELECT count(*) FROM orders), (SELECT count(*) FROM customers)")
    return hashlib.sha256(repr((recipe.lines, recipe.aliases, counts)).encode()).hexdigest()
