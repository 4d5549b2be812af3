"""Cards without SQL: the operator picks a measure, what to show it by, and what to split that by."""

from dataclasses import dataclass
from functools import cache
from itertools import product

from enclave.board.cards import Format
from enclave.privacy.sql.tree import text
from enclave.store import Reader

MOST_CHOICES = 200

IS_SOLD = "status NOT IN ('cancelled', 'returned')"
_ORDERS = f"count(DISTINCT order_id) FILTER ({IS_SOLD} AND amount > 0)"
_FILTERS = ("region", "country", "channel", "source", "category", "supplier", "status")


@dataclass(frozen=True)
class Measure:
    title: str
    sql: str
    format: Format
    # The column of orders that must have values for it to be offered.
    needs: str
    # Whether parts add up to their whole, as a stack or a pie implies.
    adds_up: bool = True


@dataclass(frozen=True)
class CardDimension:
    title: str
    sql: str
    needs: str
    is_time: bool = False
    # For products and customers, of which only the top ten are shown: the id to group by, since names can repeat.
    key: str = ""


MEASURES = {
    "revenue": Measure("Revenue", "sum(revenue)", "money", "revenue"),
    "units": Measure("Units sold", f"sum(quantity) FILTER ({IS_SOLD})", "number", "quantity"),
    "orders": Measure("Orders", _ORDERS, "number", "order_id", adds_up=False),
    "customers": Measure(
        "Customers", f"count(DISTINCT customer_id) FILTER ({IS_SOLD})", "number", "customer_id", False
    ),
    "order_value": Measure("Average order", f"sum(revenue) / nullif({_ORDERS}, 0)", "money", "order_id", False),
    "margin": Measure("Margin", "sum(revenue - cost)", "money", "cost"),
    "returns": Measure(
        "Returns",
        "sum(CASE WHEN status = 'returned' THEN abs(amount) WHEN revenue < 0 THEN -revenue ELSE 0 END)",
        "money",
        "amount",
    ),
}
DIMENSIONS = {
    **{
        grain: CardDimension(grain.capitalize(), f"date_trunc('{grain}', order_date)", "order_date", is_time=True)
        for grain in ("day", "week", "month", "quarter", "year")
    },
    **{name: CardDimension(name.capitalize(), name, name) for name in _FILTERS},
    "product": CardDimension("Top 10 products", "coalesce(max(product), product_id)", "product_id", key="product_id"),
    "customer": CardDimension(
        "Top 10 customers",
        "coalesce((SELECT max(name) FROM customers c WHERE c.customer_id = orders.customer_id), customer_id)",
        "customer_id",
        key="customer_id",
    ),
}


@dataclass(frozen=True)
class CardRecipe:
    """A key of MEASURES, and up to two of DIMENSIONS. The query's columns are named after those keys."""

    measure: str
    by: str = ""
    split: str = ""

    @property
    def title(self) -> str:
        measure = MEASURES[self.measure].title
        if self.by and DIMENSIONS[self.by].key:
            return f"{DIMENSIONS[self.by].title} by {measure.lower()}"
        return f"{measure} by {' and '.join(self._groups)}" if self.by else measure

    @property
    def sql(self) -> str:
        cells = [_named(DIMENSIONS[name].sql, name) for name in self._groups]
        lines = [f"SELECT {', '.join([*cells, _named(MEASURES[self.measure].sql, self.measure)])}", "FROM orders"]
        if self.by:
            by, largest_first = DIMENSIONS[self.by], f"ORDER BY {len(cells) + 1} DESC, 1"
            if by.key:
                lines += [f"WHERE {by.key} IS NOT NULL", f"GROUP BY {by.key}", largest_first, "LIMIT 10"]
            else:
                lines += ["GROUP BY ALL", "ORDER BY ALL" if by.is_time else largest_first]
        return "\n".join(lines)

    @property
    def _groups(self) -> list[str]:
        return [name for name in (self.by, self.split) if name]


@cache
def by_sql() -> dict[str, CardRecipe]:
    """Every recipe by its SQL. A card with such a query is edited through its choices, not as SQL."""
    groups = [("", ""), *((by, "") for by in DIMENSIONS)]
    groups += [(by, split) for by, split in product(DIMENSIONS, _FILTERS) if by != split and not DIMENSIONS[by].key]
    recipes = (CardRecipe(measure, *group) for measure, group in product(MEASURES, groups))
    return {recipe.sql: recipe for recipe in recipes}


def offered(db: Reader) -> tuple[dict[str, Measure], dict[str, CardDimension]]:
    """The measures and dimensions that this shop has the data for. One without orders is offered them all."""
    needed = sorted({measure.needs for measure in MEASURES.values()} | {by.needs for by in DIMENSIONS.values()})
    counts = db.row(f"SELECT {', '.join(f'count({name})' for name in needed)} FROM orders")
    present = {name for name, count in zip(needed, counts, strict=True) if count or not any(counts)}
    return (
        {name: measure for name, measure in MEASURES.items() if measure.needs in present},
        {name: dimension for name, dimension in DIMENSIONS.items() if dimension.needs in present},
    )


def filter_choices(db: Reader) -> dict[str, list[tuple[str, str]]]:
    """For each column that the filter's lists offer: its commonest values, each with the condition that selects it."""
    choices = {}
    for name in _FILTERS:
        values = db.values(
            f"SELECT {name} FROM orders WHERE {name} IS NOT NULL GROUP BY 1 ORDER BY count(*) DESC LIMIT {MOST_CHOICES}"
        )
        if len(values) > 1:
            choices[name] = [(value, f"{name} = {text(value)}") for value in sorted(values, key=str.casefold)]
    return choices


def _named(expression: str, name: str) -> str:
    return name if expression == name else f"{expression} AS {name}"
