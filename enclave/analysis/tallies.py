"""One scan of the orders, boiled down to a few sums for every slice of one or two dimensions in every period.

The sums only steer the search. Every figure that is reported is counted again from all the lines.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations, groupby
from operator import itemgetter, sub
from typing import NamedTuple

from enclave.analysis.metrics import Metric
from enclave.analysis.periods import Period
from enclave.analysis.slices import PRODUCT, STATUS, Lens, Slice, dimensions_of, literal
from enclave.store import Reader

Family = tuple[str, ...]

_FEWEST_LINES = 8
# Past this step, two sampled lines are hardly ever of one order.
_SCATTERED = 6
_IMPLIED_BY_PRODUCT = frozenset({"category", "supplier"})


class Tally(NamedTuple):
    """Sums over lines. `size` and `price` are measured from what is usual for each line's product."""

    lines: int = 0
    # The other lines in each line's order.
    companions: float = 0
    value: float = 0
    size: float = 0
    size_squared: float = 0
    price: float = 0
    price_squared: float = 0

    def without(self, other: "Tally") -> "Tally":
        return Tally(*map(sub, self, other))

    @classmethod
    def total(cls, tallies: Sequence["Tally"]) -> "Tally":
        return cls(*map(sum, zip(*tallies, strict=True)))


Series = list[Tally]
_NOTHING = Tally()


def count_lines(db: Reader, lens: Lens, periods: Sequence[Period], scope: Slice = ()) -> int:
    source, where = lens.source(dimensions_of(scope)), lens.condition(scope)
    return sum(db.value(f"SELECT count(*) FROM {source} WHERE {period.sql} AND {where}") for period in periods)


class Tallies:
    """Lives in temporary tables of the reader's cursor, so a reader has one at a time."""

    def __init__(
        self,
        db: Reader,
        lens: Lens,
        metric: Metric,
        periods: Sequence[Period],
        *,
        scope: Slice = (),
        step: int = 1,
        product_pairs: bool = True,
        least_share: float = 0,
    ) -> None:
        """Takes one line in `step`, and keeps the slices that have `least_share` of some period's value."""
        self._db, self._periods, self.step = db, len(periods), step
        searched = [name for name in lens.dimensions if name != STATUS and name not in dimensions_of(scope)]
        self._aliases = {name: f"d{index}" for index, name in enumerate(searched)}
        of_orders = [name for name in searched if lens.dimensions[name].relation == "orders"]
        of_customers = [name for name in searched if name not in of_orders]
        self._scan(lens, of_orders, metric, periods, scope, needs_customer=bool(of_customers))
        self._condense(lens, of_customers)
        self._togetherness = self._measure_togetherness(of_orders)
        self._tests = self._read_codes()
        values = Counter(name for name, _ in self._tests.values())
        varied = [name for name in searched if values[name] > 1]
        self._families = [(), *combinations(varied, 1)]
        self._families += [pair for pair in combinations(varied, 2) if _worth_pairing(pair, product_pairs)]
        self.series = self._sum("true", least_share)
        self.members: dict[Family, list[Slice]] = defaultdict(list)
        for part in filter(None, self.series):
            self.members[dimensions_of(part)].append(part)
        self._families_of_width = [sum(len(family) == width for family in self.members) for width in range(3)]

    def inside(self, part: Slice, but_not: Sequence[Slice] = ()) -> dict[Slice, Series]:
        """What each slice has in common with `part`."""
        return self._sum(" AND NOT ".join(map(self._condition, [part, *but_not])), least_share=None)

    def search_cost(self, part: Slice) -> float:
        """The log odds against a slice before the data are seen. Single dimensions and pairs get half each."""
        return math.log(2 * self._families_of_width[len(part)] * len(self.members[dimensions_of(part)])) if part else 0

    def clustering(self, part: Slice, tally: Tally, whole: Tally) -> float:
        """How many of the slice's lines move together: its own, and those of its order that fall in the slice too."""
        together = math.prod(self._togetherness.get(name, 1) for name, _ in part)
        return 1 + tally.companions / max(tally.lines, 1) * max(together, tally.lines / max(whole.lines, 1))

    def _labels(self, lens: Lens, names: Sequence[str]) -> str:
        return "".join(f"coalesce({lens.column(name)}, '') AS {self._aliases[name]}, " for name in names)

    def _scan(
        self,
        lens: Lens,
        names: list[str],
        metric: Metric,
        periods: Sequence[Period],
        scope: Slice,
        needs_customer: bool,
    ) -> None:
        labels = self._labels(lens, names) + "orders.customer_id, " * needs_customer
        which = " ".join(f"WHEN {period.sql} THEN {index}" for index, period in enumerate(periods))
        span = Period.spanning(periods)
        sampled = f"hash(orders.rowid) % {self.step} = 0" if self.step > 1 else "true"
        order = "orders.order_id" if self.step < _SCATTERED else "NULL"
        self._db.rows(f"""
            CREATE OR REPLACE TEMP TABLE tallied_lines AS
            SELECT {labels} CASE {which} END AS period, {order}::VARCHAR AS order_id, orders.product_id AS product,
                   ({metric.value})::DOUBLE AS value, ({metric.size})::DOUBLE AS size, ({metric.price})::DOUBLE AS price
            FROM {lens.source(dimensions_of(scope))}
            WHERE {span.sql} AND ({" OR ".join(period.sql for period in periods)})
              AND {sampled} AND {metric.counted} AND {lens.condition(scope)}
        """)

    def _condense(self, lens: Lens, of_customers: list[str]) -> None:
        """Customers are joined only now, when DuckDB knows how few lines there are to look up."""
        customers = "LEFT JOIN customers ON customers.customer_id = l.customer_id" if of_customers else ""
        aliases = "".join(f"{alias}, " for alias in self._aliases.values())
        codes = "".join(f"hash('{alias}:' || {alias}) AS {alias}_code, " for alias in self._aliases.values())
        self._db.rows(f"""
            CREATE OR REPLACE TEMP TABLE tallied_baskets AS
            SELECT order_id, count(*) - 1 AS companions FROM tallied_lines
            WHERE order_id IS NOT NULL GROUP BY 1 HAVING companions > 0;

            CREATE OR REPLACE TEMP TABLE tallied_cells AS
            WITH usual AS (SELECT product, avg(size) AS size, avg(price) AS price FROM tallied_lines GROUP BY 1),
                 centred AS (
                     SELECT l.* REPLACE (coalesce(l.size - usual.size, 0) AS size,
                                         coalesce(l.price - usual.price, 0) AS price),
                            {self._labels(lens, of_customers)} coalesce(b.companions, 0) AS companions
                     FROM tallied_lines l {customers}
                     JOIN usual ON usual.product IS NOT DISTINCT FROM l.product
                     LEFT JOIN tallied_baskets b ON b.order_id = l.order_id)
            SELECT {aliases} {codes} period,
                   count(*)::DOUBLE AS lines, sum(companions)::DOUBLE AS companions, sum(value) AS value,
                   sum(size) AS size, sum(size * size) AS size_squared,
                   sum(price) AS price, sum(price * price) AS price_squared
            FROM centred GROUP BY {aliases} period
        """)

    def _measure_togetherness(self, names: list[str]) -> dict[str, float]:
        """For each dimension, the chance that two lines of one order agree: 1 for a region, less for a category.

        It is measured on the largest orders, as those are the ones that could pass for a trend.
        """
        agreement = "".join(f", coalesce(avg((a.{d} = b.{d})::INTEGER), 1)" for d in map(self._aliases.get, names))
        _, *chances = self._db.row(f"""
            WITH largest AS (FROM tallied_baskets ORDER BY companions DESC, hash(order_id) LIMIT 400),
                 some_lines AS (
                     SELECT l.rowid AS line, l.* FROM tallied_lines l JOIN largest USING (order_id)
                     ORDER BY companions DESC, order_id, line LIMIT 1500)
            SELECT count(*) {agreement}
            FROM some_lines a JOIN some_lines b ON a.order_id = b.order_id AND a.line < b.line
        """)
        return dict(zip(names, chances, strict=True))

    def _read_codes(self) -> dict[int, tuple[str, str | None]]:
        listed = "".join(
            f" UNION ALL SELECT DISTINCT {alias}_code, {literal(name)}, {alias} FROM tallied_cells"
            for name, alias in self._aliases.items()
        )
        rows = self._db.rows(f"SELECT 0::UBIGINT, '', '' WHERE false {listed}")
        return {code: (name, value or None) for code, name, value in rows}

    def _condition(self, part: Slice) -> str:
        tests = (f"{self._aliases[name]} = {literal(value or '')}" for name, value in part)
        return f"({' AND '.join(tests) or 'true'})"

    def _sum(self, where: str, least_share: float | None) -> dict[Slice, Series]:
        """Each cell is repeated for each family, under two numbers. That is several times faster than GROUPING SETS."""
        codes = [[*(f"{self._aliases[name]}_code" for name in family), "0", "0"] for family in self._families]
        firsts, seconds = (", ".join(f"{each[n]}::UBIGINT" for each in codes) for n in (0, 1))
        worthwhile = f"""
            SEMI JOIN (
                SELECT a, b FROM sums JOIN (SELECT period, value AS total FROM sums WHERE a = 0) USING (period)
                GROUP BY a, b
                HAVING a = 0 OR sum(lines) >= {_FEWEST_LINES} AND bool_or(abs(value) >= {least_share} * abs(total))
            ) USING (a, b)"""
        rows = self._db.rows(f"""
            WITH sums AS MATERIALIZED (
                SELECT a, b, period, {", ".join(f"sum({field}) AS {field}" for field in Tally._fields)}
                FROM (SELECT unnest([{firsts}]) AS a, unnest([{seconds}]) AS b, period, {", ".join(Tally._fields)}
                      FROM tallied_cells WHERE {where})
                GROUP BY a, b, period)
            SELECT * FROM sums {"" if least_share is None else worthwhile} ORDER BY a, b
        """)
        found: dict[Slice, Series] = {(): [_NOTHING] * self._periods}
        for pair, group in groupby(rows, itemgetter(0, 1)):
            found[tuple(self._tests[code] for code in pair if code)] = series = [_NOTHING] * self._periods
            for row in group:
                series[row[2]] = Tally._make(row[3:])
        return found


def subtract(series: dict[Slice, Series], taken: dict[Slice, Series]) -> dict[Slice, Series]:
    return series | {part: list(map(Tally.without, series[part], taken[part])) for part in taken if part in series}


def _worth_pairing(pair: tuple[str, str], product_pairs: bool) -> bool:
    return PRODUCT not in pair or (product_pairs and _IMPLIED_BY_PRODUCT.isdisjoint(pair))
