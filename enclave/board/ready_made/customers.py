"""The board "Customers": who buys, who is new, who comes back, and who has stopped."""

from collections.abc import Iterator

from enclave.board.cards import Definition
from enclave.board.ready_made import parts
from enclave.board.ready_made.facts import Facts
from enclave.board.ready_made.parts import ORDERS, REVENUE, ROWS, SALE, chart, select_list, table

_MONTHS = 12
_BOUGHT = f"customer_id IS NOT NULL AND {SALE}"
_NAME = "coalesce(name, email, phone, 'Customer ' || customer_id) AS customer"


def cards(shop: Facts) -> Iterator[Definition]:
    if not shop.customers:
        return
    buyers = f"count(DISTINCT customer_id) FILTER ({SALE})"
    spend = f"SELECT {REVENUE} / nullif({buyers}, 0) AS spend\nFROM orders\nWHERE customer_id IS NOT NULL"
    yield from parts.kpis(
        [
            ("Customers who bought", f"SELECT {buyers} AS customers\nFROM orders", "number"),
            ("First-time customers", _first_timers(shop), "number"),
            ("Spend per customer", spend, "money"),
        ]
    )
    yield _new_and_returning()
    yield _cohorts()
    yield table(
        "Top customers",
        _ranked(select_list(shop.order_numbers and f"{ORDERS} AS orders_placed", f"{REVENUE} AS spent")),
    )
    if shop.previous:
        figures = f"{REVENUE} FILTER (_period = 'previous') AS spent"
        gone = f"_period <> 'later' GROUP BY customer_id HAVING NOT bool_or(_period = 'current' AND {SALE})"
        yield table("Bought in the period before, and not in this one", _ranked(figures, gone))


def _ranked(figures: str, grouping: str = "true GROUP BY customer_id") -> str:
    """The customers who spent most. `figures` must include `spent`, and `grouping` ends the WHERE clause."""
    return f"""
        WITH best AS (
            SELECT customer_id, {figures}, max(order_date) FILTER ({SALE}) AS last_order
            FROM orders
            WHERE customer_id IS NOT NULL AND {grouping}
            ORDER BY spent DESC NULLS LAST, customer_id
            LIMIT {ROWS}
        )
        SELECT {_NAME}, best.* EXCLUDE (customer_id)
        FROM best LEFT JOIN customers USING (customer_id)
        WHERE spent > 0
        ORDER BY spent DESC
    """


def _first_timers(shop: Facts) -> str:
    counts = select_list(
        "count(*) FILTER (began = 'current') AS customers",
        shop.previous and "count(*) FILTER (began = 'previous') AS previous",
    )
    return f"""
        SELECT {counts}
        FROM (SELECT arg_min(_period, order_date) AS began FROM orders WHERE {_BOUGHT} GROUP BY customer_id)
    """


def _new_and_returning() -> Definition:
    sql = f"""
        WITH firsts AS (
            SELECT customer_id, date_trunc('month', min(order_date)) AS first_month
            FROM orders WHERE {_BOUGHT} GROUP BY customer_id
        )
        SELECT date_trunc('month', order_date) AS month,
               CASE WHEN customer_id IS NULL THEN 'No customer named'
                    WHEN month = first_month THEN 'In their first month'
                    ELSE 'Returning' END AS buyers,
               {REVENUE} AS revenue
        FROM orders LEFT JOIN firsts USING (customer_id)
        WHERE {parts.up_to_the_period(_MONTHS, "month")}
        GROUP BY ALL
    """
    drawn = chart("Revenue from new and returning customers", "stacked_bar", sql, "month", "revenue", span=12)
    return drawn.model_copy(update={"series": "buyers"})


def _cohorts() -> Definition:
    """A month that is not over is left blank, because its low share would look like customers leaving."""
    shares = ",\n               ".join(
        f'if(age >= {n}, round(100 * count(*) FILTER (later = {n}) / people), NULL) AS "{n}"' for n in range(1, _MONTHS)
    )
    sql = f"""
        WITH visits AS (
            SELECT customer_id, date_trunc('month', order_date) AS month, max(order_date) AS last_day
            FROM orders WHERE {_BOUGHT} AND _period <> 'later' GROUP BY ALL
        ), dated AS (
            SELECT month, min(month) OVER (PARTITION BY customer_id) AS first_month, max(last_day) OVER () AS newest
            FROM visits
        ), aged AS (
            SELECT first_month, date_diff('month', first_month, month) AS later,
                   date_diff('month', first_month, newest + 1) - 1 AS age
            FROM dated
        )
        SELECT first_month, count(*) FILTER (later = 0) AS people,
               {shares}
        FROM aged
        WHERE age < {_MONTHS}
        GROUP BY first_month, age
        ORDER BY first_month
    """
    return table("Cohorts: the percentage who bought again, 1 to 11 months after their first month", sql)
