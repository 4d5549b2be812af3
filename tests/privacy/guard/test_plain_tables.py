"""What the strict level answers, and what it refuses."""

import pytest

from tests.privacy.guard.truth import unguarded
from tests.support import enclave

MONTHS = "SELECT date_trunc('month', order_date) AS m, sum(revenue) AS r FROM orders GROUP BY 1"
HER_CELL = "country = 'Country 0' AND order_date = '2026-03-14' AND product_id = 'P7'"
EMPTY_CELL = HER_CELL.replace("P7", "P8")

ANSWERED = [
    "SELECT count(*), count(DISTINCT order_id), sum(revenue - cost), avg(discount) FROM orders",
    "SELECT min(order_date), max(order_date) FROM orders",
    "SELECT DISTINCT status FROM orders ORDER BY 1",
    "SELECT region, channel, sum(revenue) FROM orders GROUP BY ROLLUP (region, channel) ORDER BY ALL",
    "SELECT year(order_date) || '-Q' || quarter(order_date), count(*) FROM orders GROUP BY 1 ORDER BY 1",
    "SELECT month(order_date) AS m, sum(cost) FROM orders WHERE year(order_date) = 2026 GROUP BY m ORDER BY m",
    "SELECT sum(quantity) FROM orders WHERE order_date >= '2026-04-01' AND order_date < DATE '2026-07-01'",
    "SELECT sum(revenue) FROM orders WHERE order_date >= (SELECT date_trunc('month', max(order_date)) FROM orders)",
    "SELECT strftime(order_date, '%Y-%m'), count(*) FROM orders WHERE order_date >= '2026-02-01' GROUP BY 1 ORDER BY 1",
    "SELECT region, sum(revenue) FROM orders WHERE region IN ('North', 'South') AND 'Web' = channel GROUP BY 1 "
    "ORDER BY 1",
    "SELECT c.segment, sum(o.revenue) FROM orders o JOIN customers c USING (customer_id) GROUP BY 1 ORDER BY 1",
    "SELECT segment, count(*) FROM orders o LEFT JOIN customers c ON c.customer_id = o.customer_id "
    "GROUP BY 1 ORDER BY 1",
    "SELECT segment, count(*) FROM customers GROUP BY 1 ORDER BY 1",
    f"SELECT max(r), quantile_cont(r, 0.99), sum(r * year(m)), list(r ORDER BY m)[1] FROM ({MONTHS})",
    f"PIVOT (SELECT year(m) AS y, month(m) AS n, r FROM ({MONTHS})) ON y USING sum(r) ORDER BY n",
    "SELECT name, r FROM products JOIN (SELECT product_id, sum(revenue) r FROM orders GROUP BY 1) USING (product_id) "
    "ORDER BY r DESC LIMIT 3",
    "SELECT name, (SELECT sum(quantity) FROM orders o WHERE o.product_id = p.product_id) FROM products p "
    "WHERE price > 60 ORDER BY 1",
]
REFUSED = [
    "SELECT count(*) FROM (FROM orders)",
    "SELECT avg(n) FROM (SELECT count(*) n FROM orders GROUP BY customer_id)",
    "SELECT count(*) FROM orders a JOIN orders b USING (order_id)",
    "SELECT count(*) FROM orders JOIN products USING (product_id)",
    "SELECT count(*) FROM orders, range(2)",
    "SELECT count(*) FROM orders o JOIN customers c ON o.customer_id = c.customer_id AND quantity < 77",
    "SELECT count(*) FROM orders o JOIN customers c ON o.customer_id = o.customer_id",
    "SELECT count(*) FROM customers c LEFT JOIN orders o USING (customer_id) WHERE o.order_id IS NULL",
    "SELECT count(*) FROM customers LEFT JOIN orders USING (customer_id)",
    "SELECT name FROM products SEMI JOIN orders USING (product_id)",
    "SELECT name FROM products p WHERE NOT EXISTS (FROM orders o WHERE o.product_id = p.product_id)",
    "PIVOT orders ON channel USING sum(revenue) GROUP BY region",
    "SELECT sum(revenue) FROM orders WHERE quantity < 77",
    "SELECT sum(revenue) FROM orders WHERE quantity = 1",
    "SELECT sum(revenue) FROM orders WHERE country <> 'Country 0'",
    "SELECT sum(revenue) FROM orders WHERE country IN ('Country 0', 'Country 1')",
    "SELECT sum(revenue) FROM orders WHERE country = 'Country 0' OR channel = 'Web'",
    "SELECT sum(revenue) FROM orders WHERE country = if(quantity < 77, country, '')",
    "SELECT sum(revenue) FROM orders WHERE left(country, 1) = 'C'",
    "SELECT sum(revenue) FROM orders WHERE order_date <= '2026-03-14'",
    "SELECT sum(revenue) FROM orders WHERE year(order_date) = 2026 AND order_date <> '2026-03-14'",
    "SELECT month(order_date), count(*) FROM orders WHERE order_date BETWEEN '2026-01-01' AND '2026-03-14' GROUP BY 1",
    "SELECT country, sum(revenue) FROM orders WHERE country <> 'Country 0' GROUP BY ROLLUP (country)",
    "SELECT order_date, count(*) FROM orders WHERE order_date > '2026-03-14' GROUP BY ROLLUP (order_date)",
    "SELECT order_date > '2026-03-14', sum(revenue) FROM orders GROUP BY 1",
    "SELECT country = 'Country 0', sum(revenue) FROM orders GROUP BY 1",
    "SELECT quantity, count(*) FROM orders GROUP BY 1",
    "SELECT d, (SELECT count(*) FROM orders WHERE order_date < d) FROM (VALUES (DATE '2026-03-14')) t(d)",
    "SELECT sum(revenue) FILTER (quantity < 77) FROM orders",
    "SELECT sum(if(quantity < 77, revenue, 0)) FROM orders",
    "SELECT sum(DISTINCT revenue) FROM orders",
    "SELECT median(revenue) FROM orders",
    "SELECT count(DISTINCT product) FROM orders",
    "SELECT max(order_date) FROM orders WHERE product_id = 'P7'",
    "SELECT region FROM orders GROUP BY 1 ORDER BY max(revenue)",
    "SELECT region FROM orders GROUP BY 1 HAVING count(*) FILTER (quantity = 77) > 0",
]


@pytest.mark.parametrize("sql", ANSWERED)
def test_a_plain_table_and_any_later_step_are_answered(strict, sql):
    truth = [
        [pytest.approx(cell) if isinstance(cell, float) else cell for cell in row] for row in unguarded(strict, sql)[1]
    ]
    assert strict("run_sql", sql=sql)["rows"] == truth


@pytest.mark.parametrize("sql", REFUSED)
def test_any_other_reading_of_orders_is_refused_with_the_plain_way_to_ask(strict, sql):
    reply = strict("run_sql", sql=sql)
    assert reply["code"] == "refused"
    assert "strict level" in reply["error"]
    assert "GROUP BY ALL" in reply["error"]
    assert "add_table" in reply["error"]


def test_a_later_step_sees_only_the_cells_that_may_be_shown(strict):
    days = "SELECT order_date, sum(revenue) AS r FROM orders GROUP BY 1"
    shown = [revenue for _, revenue in strict("run_sql", sql=days)["rows"]]
    assert 0 < len(shown) < len(unguarded(strict, days)[1])
    in_one_step = "SELECT count(*) OVER (), sum(sum(revenue)) OVER () FROM orders GROUP BY order_date LIMIT 1"
    for sql in (f"SELECT count(*), sum(r) FROM ({days})", in_one_step):
        assert strict("run_sql", sql=sql)["rows"] == [[len(shown), pytest.approx(sum(shown))]]


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT count(*) FROM orders WHERE {}",
        "SELECT channel FROM orders WHERE {} GROUP BY 1",
        "SELECT count(*) FROM (SELECT channel FROM orders WHERE {} GROUP BY 1)",
        "SELECT channel FROM orders WHERE {} AND channel::INT = 1 GROUP BY 1",
        "SELECT count(*) FROM orders WHERE {} AND channel = 1",
        "FROM (SELECT channel FROM orders WHERE {} GROUP BY 1) WHERE channel::INT = 1",
    ],
)
def test_a_small_cell_cannot_be_told_from_an_empty_one(strict, sql):
    assert [unguarded(strict, f"SELECT count(*) FROM orders WHERE {each}")[1] for each in (HER_CELL, EMPTY_CELL)] == [
        [[1]],
        [[0]],
    ]
    assert strict("run_sql", sql=sql.format(HER_CELL)) == strict("run_sql", sql=sql.format(EMPTY_CELL))


@pytest.mark.parametrize("tool", ["search_orders", "explain_change"])
def test_nor_can_another_tool_tell_them_apart(strict, tool):
    def reply(product):
        if tool == "search_orders":
            return strict(tool, product_id=product, region="North", date_from="2026-03-14", date_to="2026-03-14")
        return strict(tool, period="2026-03-14", baseline="2025", slice={"product_id": product, "region": "North"})

    assert reply("P7") == reply("P8")


def test_a_baseline_before_the_first_order_is_not_taken_for_a_small_one(strict):
    assert "no orders in 2024-12" in strict("explain_change", period="2025-01")["error"]


def test_the_schema_gives_the_level_and_its_rules(strict, quiet):
    assert (strict("get_schema")["level"], quiet("get_schema")["level"]) == ("strict", "standard")
    assert "plain table" in strict("get_schema")["rules"]


def test_the_demos_story_can_be_followed_at_the_strict_level(tmp_path, agent_on):
    assert enclave("demo", "--privacy", "strict", "--store", tmp_path / "demo.duckdb").returncode == 0
    agent = agent_on(tmp_path / "demo.duckdb")
    assert (schema := agent("get_schema"))["level"] == "strict"
    assert "truncated" not in schema
    anomaly = agent("find_anomalies")["anomalies"][0]
    assert (anomaly["period"], anomaly["change_pct"] < -40) == ("2025-03", True)
    cause = agent("explain_change", period="2025-03", slice={"region": "EMEA"})["causes"][0]
    assert (cause["slice"], cause["after"], len(cause["out_of_stock"])) == ({"supplier": "Aurora Supply"}, 0, 4)
    low = agent("list_low_stock", supplier="Aurora Supply")["products"]
    assert [(each["stock"], each["suggested_quantity"] > 0) for each in low] == [(0, True)] * 4
