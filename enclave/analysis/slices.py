"""The dimensions along which a shop's orders can be cut, and the slices that they make."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from enclave.analysis.metrics import Metric
from enclave.base.errors import EnclaveError
from enclave.base.spelling import nearest
from enclave.periods import Period
from enclave.privacy import group_sizes
from enclave.privacy.limits import Limits
from enclave.store import Reader, literal, masks, quote
from enclave.store.columns import Column, Relation, columns

# Pairs of a dimension and its value, where None stands for lines that have none. The whole shop is ().
Slice = tuple[tuple[str, str | None], ...]

PRODUCT = "product_id"
# Never searched: a line's status changes as it ages, so it would look like a cause in the newest period.
STATUS = "status"
# Bands of the column `discount`. They are searched only for margin, which is what a discount comes out of.
DISCOUNT_DEPTH = "discount_depth"
_DISCOUNT_BANDS = """CASE
    WHEN orders.discount > 0.405 THEN 'Over 40% off' WHEN orders.discount > 0.205 THEN '21 to 40% off'
    WHEN orders.discount > 0.005 THEN 'Up to 20% off' ELSE 'No discount' END"""

_STANDARD = frozenset({"source", "region", "country", "channel", "category", "supplier", "segment", PRODUCT, STATUS})
_LABEL_TYPES = frozenset({"VARCHAR", "BOOLEAN", "INTEGER", "BIGINT"})
_HINTS = 12
# This many lines usually show that a value has enough customers. Only where they do not are all lines read.
_ENOUGH_LINES = 1000


@dataclass(frozen=True)
class Dimension:
    relation: Relation
    # Its value as text.
    sql: str

    @staticmethod
    def source(dimensions: Iterable["Dimension"]) -> str:
        """What to select them from. The join is the slowest part of a scan, so it is made only where it is needed."""
        if all(each.relation == "orders" for each in dimensions):
            return "orders"
        return "orders LEFT JOIN customers ON customers.customer_id = orders.customer_id"


@dataclass(frozen=True)
class Lens:
    """What the operator, or an agent, may slice the orders by, and how many customers a figure needs to be shown.

    The operator's lens hides nothing: its group size is 1.
    """

    dimensions: Mapping[str, Dimension]
    hidden_columns: frozenset[str]
    group_size: int
    # A query for the products as this reader knows them: `own_id`, `product_id`, and `name` where that may be shown.
    products: str
    is_strict: bool = False

    @classmethod
    def of_operator(cls, db: Reader) -> "Lens":
        sliceable = [column for column in _sliceable_columns(db) if column.shared or column.role == "standard"]
        products = "SELECT product_id AS own_id, product_id, name FROM product_records"
        return cls(_by_name(db, sliceable, with_discounts=True), frozenset(), 1, products)

    @classmethod
    def of_agent(cls, db: Reader) -> "Lens":
        hidden = frozenset(column.name for column in columns(db, "orders") if not column.shared)
        sliceable = [column for column in _sliceable_columns(db) if column.shared]
        name = "NULL::VARCHAR" if "product" in hidden else "name"
        products, limits = f"SELECT own_id, product_id, {name} AS name FROM agent_products", db.load(Limits)
        # The strict level allows no grouping by a measure, and discount bands are one.
        dimensions = _by_name(db, sliceable, with_discounts="discount" not in hidden and not limits.is_strict)
        return cls(dimensions, hidden, limits.group_size, products, limits.is_strict)

    def searched(self, metric: Metric, scope: Slice = ()) -> list[str]:
        """The dimensions in which a change of the metric may be found."""
        skipped = {STATUS, *dimensions_of(scope), *[DISCOUNT_DEPTH] * (metric.name != "margin")}
        return [name for name in self.dimensions if name not in skipped]

    def column(self, dimension: str) -> str:
        return self.dimensions[dimension].sql

    def source(self, dimensions: Iterable[str]) -> str:
        return Dimension.source(self.dimensions[name] for name in dimensions)

    def condition(self, part: Slice) -> str:
        tests = (
            f"coalesce({self.column(name)}, '') = ''" if value is None else f"{self.column(name)} = {literal(value)}"
            for name, value in part
        )
        return f"({' AND '.join(tests) or 'true'})"

    def allows(self, mask: int) -> bool:
        return group_sizes.may_be_shown(mask, self.group_size)

    def has_enough_customers(self, mask: int) -> bool:
        """Unlike `allows`, this is false for a figure with no lines at all."""
        return bool(mask) and self.allows(mask)

    def label(self, db: Reader, part: Slice) -> dict[str, str | None]:
        """The slice as it is shown. A product appears by its name, if that may be shown and no other has it."""
        named = dict(part)
        if own_id := named.get(PRODUCT):
            named[PRODUCT], name = self.product(db, own_id)
            if name and name != named[PRODUCT] and len(self._products_with(db, "name", name)) == 1:
                del named[PRODUCT]
                named["product"] = name
        return named

    def product(self, db: Reader, own_id: str) -> tuple[str, str | None]:
        """Its id and its name for this reader."""
        found = db.rows(f"SELECT product_id, name FROM ({self.products}) WHERE own_id = ?", [own_id])
        return found[0] if found else (own_id, None)

    def resolve(self, db: Reader, label: Mapping[str, str | None]) -> Slice:
        """The slice that `label` names, whatever its case."""
        names = {name.casefold(): name for name in self.dimensions}
        part: list[tuple[str, str | None]] = []
        for key, value in label.items():
            if key.casefold() in ("product", PRODUCT) and PRODUCT in self.dimensions:
                part.append((PRODUCT, self._product_id(db, value, key.casefold()) if value else None))
            elif name := names.get(key.casefold()):
                part.append((name, self._known_value(db, name, value) if value else None))
            else:
                offered = [*self.dimensions, *["product"] * (PRODUCT in self.dimensions)]
                raise EnclaveError(f"A slice cannot use {key[:60]!r}. It can use: {', '.join(offered)}.")
        return tuple(part)

    def _products_with(self, db: Reader, column: str, value: str) -> dict[str, str]:
        """The matching products, as a map from the id that this lens shows to the id in the store."""
        query = f"SELECT product_id, own_id FROM ({self.products}) WHERE lower({column}) = lower(?)"
        found = dict(db.rows(query, [value]))
        return {value: found[value]} if column == PRODUCT and value in found else found

    def _product_id(self, db: Reader, name: str, key: str) -> str:
        by_name = self._products_with(db, "name", name) if key == "product" else {}
        found = by_name or self._products_with(db, PRODUCT, name)
        if len(found) > 1:
            said = f"Several products are called {name!r}. Slice by product_id."
            raise EnclaveError(said, "ambiguous", candidates=list(found)[:_HINTS])
        if not found:
            names = db.values(f"SELECT name FROM ({self.products}) WHERE name IS NOT NULL")
            near = nearest(name, names, most=5)
            raise EnclaveError(f"There is no product {name!r}.", "not_found", candidates=near)
        return next(iter(found.values()))

    def _known_value(self, db: Reader, dimension: str, value: str) -> str:
        """The value as the store spells it. One with too few customers gets the same error as an unknown one."""
        source, mask = self.source([dimension]), masks.quickest(db)
        lines = (
            f"SELECT {mask} AS mask FROM {source} WHERE {self.condition(((dimension, value),))} LIMIT {_ENOUGH_LINES}"
        )
        if (buyers := db.value(f"SELECT bit_or(mask) FROM ({lines})")) and self.allows(buyers):
            return value
        known: list[str] = db.values(
            f"""SELECT {self.column(dimension)} AS value FROM {source} WHERE {self.column(dimension)} <> ''
                GROUP BY 1 HAVING bit_count(bit_or({mask})::HUGEINT) >= ? ORDER BY count(*) DESC, 1""",
            [self.group_size],
        )
        for candidate in known:
            if candidate.casefold() == value.casefold():
                return candidate
        hints = dict.fromkeys(nearest(value, known, most=3) + known)
        too_few = f", or fewer than {self.group_size} customers do" * (self.group_size > 1)
        said = f"No order has the {dimension} {value!r}{too_few}."
        raise EnclaveError(said, "not_found", candidates=list(hints)[:_HINTS])


def dimensions_of(*parts: Slice) -> tuple[str, ...]:
    return tuple(name for part in parts for name, _ in part)


def in_any(periods: Sequence[Period]) -> str:
    """SQL for a line's being in one of the periods, which never overlap. The outer range lets DuckDB skip blocks."""
    whole = Period.spanning(periods)
    if sum(period.days for period in periods) == whole.days:
        return whole.sql
    return f"{whole.sql} AND ({' OR '.join(period.sql for period in periods)})"


def _sliceable_columns(db: Reader) -> list[Column]:
    return [
        column
        for column in (*columns(db, "orders"), *columns(db, "customers"))
        if (column.type in _LABEL_TYPES if column.role == "imported" else column.name in _STANDARD)
    ]


def _by_name(db: Reader, sliceable: list[Column], *, with_discounts: bool) -> dict[str, Dimension]:
    """A customer's column counts where some customer has it, and the orders have no column of that name."""
    taken = {column.name for column in columns(db, "orders") if column.role != "imported"}
    found: dict[str, Dimension] = {}
    for column in sliceable:
        if column.relation == "orders" or (
            column.name not in taken
            and db.rows(f"SELECT 1 FROM customers WHERE {quote(column.name)} IS NOT NULL LIMIT 1")
        ):
            found.setdefault(
                column.name, Dimension(column.relation, f"{column.relation}.{quote(column.name)}::VARCHAR")
            )
    if with_discounts and db.rows("SELECT 1 FROM orders WHERE discount > 0 LIMIT 1"):
        found.setdefault(DISCOUNT_DEPTH, Dimension("orders", _DISCOUNT_BANDS))
    return found
