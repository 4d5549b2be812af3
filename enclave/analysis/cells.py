"""One scan of the orders, boiled down in DuckDB to a few sums for every slice of one or two dimensions.

The sums only steer a search. Every figure that is reported is counted again from all the lines.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

from pydantic import BaseModel

from enclave.analysis.metrics import Metric
from enclave.analysis.slices import PRODUCT, Lens, Slice, dimensions_of
from enclave.periods import Period
from enclave.store import Reader, literal

Family = tuple[str, ...]

SUMS = ("lines", "companions", "value", "size", "size_squared", "price", "price_squared")
# Temporary tables: each product's usual size and price of a line, and the sums of every slice, however small.
USUAL, ALL_SUMS = "tallied_usual", "tallied_sums"
_FEWEST_LINES = 8
# Past this step, two sampled lines are hardly ever of one order.
_SCATTERED = 6
_IMPLIED_BY_PRODUCT = frozenset({"category", "supplier"})


@dataclass(frozen=True)
class CellScan:
    """Takes one line in `step`, and keeps the slices that have `least_share` of some period's value."""

    lens: Lens
    metric: Metric
    periods: Sequence[Period]
    scope: Slice = ()
    step: int = 1
    product_pairs: bool = True
    least_share: float = 0

    @cached_property
    def aliases(self) -> dict[str, str]:
        """The dimensions that are searched, each with the name of its column in the tables."""
        return {name: f"d{index}" for index, name in enumerate(self.lens.searched(self.metric, self.scope))}

    def dimensions_from(self, relation: str) -> list[str]:
        return [name for name in self.aliases if self.lens.dimensions[name].relation == relation]

    def labels(self, relation: str) -> str:
        names = self.dimensions_from(relation)
        return "".join(f"coalesce({self.lens.column(name)}, '') AS {self.aliases[name]}, " for name in names)

    @property
    def lines(self) -> str:
        metric, periods = self.metric, self.periods
        labels = self.labels("orders") + "orders.customer_id, " * bool(self.dimensions_from("customers"))
        which = " ".join(f"WHEN {period.sql} THEN {index}" for index, period in enumerate(periods))
        sampled = f"hash(orders.rowid) % {self.step} = 0" if self.step > 1 else "true"
        order = "orders.order_id" if self.step < _SCATTERED else "NULL"
        return f"""
            SELECT {labels} CASE {which} END AS period, {order}::VARCHAR AS order_id,
                   hash(orders.product_id) AS product, ({metric.value})::DOUBLE AS value,
                   ({metric.size})::DOUBLE AS size, ({metric.price})::DOUBLE AS price
            FROM {self.lens.source(dimensions_of(self.scope))}
            WHERE {Period.spanning(periods).sql} AND ({" OR ".join(period.sql for period in periods)})
              AND {sampled} AND {metric.counted} AND {self.lens.condition(self.scope)}
        """


class Cells(BaseModel, frozen=True, defer_build=True):
    """Three tables. In all of them a dimension's value goes by a code, and 0 stands for no condition."""

    # A row for each combination of values in each period.
    finest: str = "tallied_cells"
    # The sums of the slices that are worth a search.
    slices: str = "tallied_slices"
    # Each code's dimension and value.
    codes: str = "tallied_codes"
    step: int = 1
    families: tuple[Family, ...] = ()
    # For each dimension, the chance that two lines of one order agree: 1 for a region, less for a category.
    togetherness: dict[str, float] = {}


def scan(db: Reader, recipe: CellScan) -> Cells:
    """Into temporary tables of the reader's cursor, so a reader has one at a time."""
    condense(db, recipe)
    return sliced(db, recipe, coded(db, recipe, Cells(step=recipe.step, togetherness=_togetherness(db, recipe))))


def condense(db: Reader, recipe: CellScan, usual: str | None = None) -> None:
    """Makes the finest cells, and the table USUAL. Cells that are to join others take what was `usual` for those."""
    measured = "SELECT product, avg(size) AS size, avg(price) AS price FROM tallied_lines GROUP BY 1"
    if usual:
        measured = f"FROM {usual} UNION ALL FROM ({measured}) ANTI JOIN {usual} USING (product)"
    db.rows(f"""
        CREATE OR REPLACE TEMP TABLE tallied_lines AS {recipe.lines};
        CREATE OR REPLACE TEMP TABLE {USUAL} AS {measured};
        CREATE OR REPLACE TEMP TABLE tallied_baskets AS
        SELECT order_id, count(*) - 1 AS companions FROM tallied_lines
        WHERE order_id IS NOT NULL GROUP BY 1 HAVING companions > 0;
        CREATE OR REPLACE TEMP TABLE {Cells().finest} AS {_condensed(recipe)}
    """)


def coded(db: Reader, recipe: CellScan, cells: Cells) -> Cells:
    db.rows(f"CREATE OR REPLACE TEMP TABLE {Cells().codes} AS {_codes(recipe, cells.finest)}")
    return cells.model_copy(update={"codes": Cells().codes})


def families(db: Reader, recipe: CellScan, cells: Cells) -> tuple[Family, ...]:
    values = Counter(dict(db.rows(f"SELECT dimension, count(*) FROM {cells.codes} GROUP BY 1")))
    varied = [name for name in recipe.aliases if values[name] > 1]
    pairs = [pair for pair in combinations(varied, 2) if _worth_pairing(pair, recipe.product_pairs)]
    return ((), *combinations(varied, 1), *pairs)


def sliced(db: Reader, recipe: CellScan, cells: Cells, sums: str | None = None) -> Cells:
    """Sums the finest cells into the table ALL_SUMS, unless a query gives the `sums`, and picks the recipe's slices."""
    cells = cells.model_copy(update={"families": families(db, recipe, cells), "slices": Cells().slices})
    db.rows(f"""
        CREATE OR REPLACE TEMP TABLE {ALL_SUMS} AS {sums or summed(recipe, cells, "true")};
        CREATE OR REPLACE TEMP TABLE {cells.slices} AS
        FROM {ALL_SUMS} SEMI JOIN (
            SELECT a, b FROM {ALL_SUMS} JOIN (SELECT period, value AS total FROM {ALL_SUMS} WHERE a = 0) USING (period)
            GROUP BY a, b
            HAVING a = 0 OR sum(lines) >= {_FEWEST_LINES} AND bool_or(abs(value) >= {recipe.least_share} * abs(total))
        ) USING (a, b)
    """)
    return cells


def summed(recipe: CellScan, cells: Cells, where: str) -> str:
    """Each cell is repeated for each family, under two codes. That is several times faster than GROUPING SETS."""
    codes = [[*(f"{recipe.aliases[name]}_code" for name in family), "0", "0"] for family in cells.families]
    firsts, seconds = (", ".join(f"{each[n]}::UBIGINT" for each in codes) for n in (0, 1))
    return f"""
        SELECT a, b, period, {", ".join(f"sum({field}) AS {field}" for field in SUMS)}
        FROM (SELECT unnest([{firsts}]) AS a, unnest([{seconds}]) AS b, period, {", ".join(SUMS)}
              FROM {cells.finest} WHERE {where})
        GROUP BY a, b, period
    """


def _condensed(recipe: CellScan) -> str:
    """Customers are joined only now, when DuckDB knows how few lines there are to look up."""
    of_customers = recipe.dimensions_from("customers")
    customers = "LEFT JOIN customers ON customers.customer_id = l.customer_id" if of_customers else ""
    aliases = "".join(f"{alias}, " for alias in recipe.aliases.values())
    codes = "".join(f"{_code(alias)} AS {alias}_code, " for alias in recipe.aliases.values())
    return f"""
        WITH centred AS (
                 SELECT l.* REPLACE (coalesce(l.size - usual.size, 0) AS size,
                                     coalesce(l.price - usual.price, 0) AS price),
                        {recipe.labels("customers")} coalesce(b.companions, 0) AS companions
                 FROM tallied_lines l {customers}
                 JOIN {USUAL} usual ON usual.product = l.product
                 LEFT JOIN tallied_baskets b ON b.order_id = l.order_id)
        SELECT {aliases} {codes} period,
               count(*)::DOUBLE AS lines, sum(companions)::DOUBLE AS companions, sum(value) AS value,
               sum(size) AS size, sum(size * size) AS size_squared,
               sum(price) AS price, sum(price * price) AS price_squared
        FROM centred GROUP BY {aliases} period
    """


def _code(alias: str) -> str:
    return f"hash('{alias}', {alias})"


def _codes(recipe: CellScan, finest: str) -> str:
    listed = "".join(
        f" UNION ALL SELECT {alias}_code, {literal(name)}, any_value({alias}) FROM {finest} GROUP BY 1"
        for name, alias in recipe.aliases.items()
    )
    return f"SELECT 0::UBIGINT AS code, '' AS dimension, '' AS value WHERE false {listed}"


def _togetherness(db: Reader, recipe: CellScan) -> dict[str, float]:
    """Measured on the largest orders, as those are the ones that could pass for a trend."""
    if recipe.step >= _SCATTERED:
        return {}
    names = recipe.dimensions_from("orders")
    agreement = "".join(f", coalesce(avg((a.{d} = b.{d})::INTEGER), 1)" for d in map(recipe.aliases.get, names))
    _, *chances = db.row(f"""
        WITH largest AS (FROM tallied_baskets ORDER BY companions DESC, hash(order_id) LIMIT 400),
             some_lines AS (
                 SELECT l.rowid AS line, l.* FROM tallied_lines l JOIN largest USING (order_id)
                 ORDER BY companions DESC, order_id, line LIMIT 1500)
        SELECT count(*) {agreement}
        FROM some_lines a JOIN some_lines b ON a.order_id = b.order_id AND a.line < b.line
    """)
    return dict(zip(names, chances, strict=True))


def _worth_pairing(pair: tuple[str, str], product_pairs: bool) -> bool:
    return PRODUCT not in pair or (product_pairs and _IMPLIED_BY_PRODUCT.isdisjoint(pair))
