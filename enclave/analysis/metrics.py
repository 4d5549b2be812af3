"""What can be explained, as SQL over one order line."""

from dataclasses import dataclass
from typing import Literal

from enclave.base.errors import EnclaveError
from enclave.store import Reader
from enclave.store.columns import IS_SOLD

MetricName = Literal["revenue", "units", "orders", "margin", "returns"]

# SQL for a line's order. A line without an order id counts as an order of its own.
ORDER = "coalesce(orders.order_id, orders.rowid::VARCHAR)"

_IS_SOLD = f"orders.{IS_SOLD}"
_UNITS = "coalesce(abs(orders.quantity), 1)"


def _log_per_unit(column: str) -> str:
    return f"CASE WHEN orders.{column} > 0 AND {_UNITS} > 0 THEN ln(orders.{column}::DOUBLE / {_UNITS}::DOUBLE) END"


# The search counts a credit as one more line, though it takes a sale away. A size of -2 makes up for both.
_LOG_UNITS = f"CASE WHEN orders.amount < 0 THEN -2 WHEN {_UNITS} > 0 THEN ln({_UNITS}::DOUBLE) END"
_NET_UNITS = f"CASE WHEN orders.amount < 0 THEN -{_UNITS} ELSE coalesce(orders.quantity, 1) END"


@dataclass(frozen=True)
class Metric:
    """Its text fields are SQL over one order line.

    `size` (units) and `price` are logarithms, so that a difference in either is a relative change of the metric.
    """

    name: MetricName
    # The columns of orders that must be shared before an agent may ask about it.
    columns: frozenset[str]
    # Which lines count, and what each adds.
    counted: str
    value: str
    units: str = _NET_UNITS
    size: str = "0"
    price: str = "0"
    is_money: bool = True

    @property
    def total(self) -> str:
        """An aggregate over the lines that count."""
        return f"count(DISTINCT {ORDER})" if self.name == "orders" else f"sum({self.value})"


METRICS: dict[MetricName, Metric] = {
    metric.name: metric
    for metric in (
        Metric(
            "revenue",
            frozenset({"revenue"}),
            "orders.revenue <> 0",
            "orders.revenue",
            size=_LOG_UNITS,
            price=_log_per_unit("revenue"),
        ),
        Metric(
            "units",
            frozenset({"quantity"}),
            f"{_IS_SOLD} AND orders.quantity <> 0",
            "orders.quantity",
            size=_LOG_UNITS,
            is_money=False,
        ),
        # Invoices of no value are mostly write-offs and corrections of stock.
        Metric("orders", frozenset(), f"{_IS_SOLD} AND orders.amount > 0", "1", units="1", is_money=False),
        Metric(
            "margin",
            frozenset({"revenue", "cost"}),
            "orders.revenue <> orders.cost",
            "orders.revenue - orders.cost",
            size=_LOG_UNITS,
            # At a margin of a half, 1% on the price adds 2%, and 1% on the cost takes 1%.
            price=f"2 * {_log_per_unit('revenue')} - {_log_per_unit('cost')}",
        ),
        Metric(
            "returns",
            frozenset({"amount", "status"}),
            "(orders.status = 'returned' AND orders.amount <> 0 OR orders.revenue < 0)",
            "abs(orders.amount)",
            units=_UNITS,
        ),
    )
}

_RECORDED_IN: dict[MetricName, str] = {"units": "quantity", "margin": "cost"}


def is_recorded(db: Reader, name: MetricName) -> bool:
    column = _RECORDED_IN.get(name)
    return column is None or bool(db.rows(f"SELECT 1 FROM orders WHERE {column} IS NOT NULL LIMIT 1"))


def recorded_metric(db: Reader, name: MetricName) -> Metric:
    if not is_recorded(db, name):
        missing = _RECORDED_IN[name]
        raise EnclaveError(f"No order line has a {missing}, so {name} cannot be worked out. Import a file that has it.")
    return METRICS[name]
