import json

import pytest

from enclave.privacy import exposure
from enclave.privacy.limits import Limits
from enclave.store.columns import share
from tests.privacy.guard.conftest import made_up_shop
from tests.privacy.guard.truth import assert_true, unguarded

DAILY = "SELECT order_date, count(DISTINCT coalesce(customer_id, order_id)) FROM orders GROUP BY 1 ORDER BY 1"


@pytest.fixture
def own(tmp_path):
    """A shop whose settings a test may change."""
    agent = made_up_shop(tmp_path, 300)
    yield agent
    agent.close()


def test_small_groups_are_counted_and_a_coarser_grouping_is_suggested(quiet):
    reply = quiet("run_sql", sql=f"{DAILY} LIMIT 200")
    small = sum(customers < 3 for _, customers in unguarded(quiet, f"{DAILY} LIMIT 200")[1])
    assert min(customers for _, customers in reply["rows"]) >= 3
    assert 100 < small <= reply["hidden"] <= small + 3  # two customers may share a bit
    assert "date_trunc('week'" in reply["hint"]
    monthly = quiet("run_sql", sql="SELECT date_trunc('month', order_date), sum(revenue) FROM orders GROUP BY 1")
    assert (len(monthly["rows"]), monthly["hidden"], "hint" in monthly) == (24, 0, False)


@pytest.mark.parametrize(
    ("sql", "advice"),
    [
        ("SELECT product, country, channel, count(*) FROM orders GROUP BY ALL", "drop a column (product or country or"),
        (
            "SELECT product, country, count(*) FROM (FROM orders WHERE order_date > '2026-01-01') GROUP BY ALL",
            "To see more, drop a column (product or country).",
        ),
        (
            "SELECT date_trunc('month', order_date), country, product, count(*) FROM orders GROUP BY ALL",
            "date_trunc('quarter', order_date) or longer, or drop a column (country or product)",
        ),
        (
            "SELECT product, max(order_date) FROM orders GROUP BY 1",
            "To see more, group by something coarser than product",
        ),
        ("SELECT sum(revenue) FROM orders WHERE quantity > 50", "To see more, widen the filter"),
    ],
)
def test_the_hint_for_hidden_rows_fits_the_query(quiet, sql, advice):
    assert advice in quiet("run_sql", sql=sql)["hint"]


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT max(revenue) FROM orders",
        "SELECT max(total) FROM (SELECT sum(revenue) AS total FROM orders GROUP BY order_id)",
        "SELECT order_id, sum(revenue) FROM orders GROUP BY 1 ORDER BY 2 DESC LIMIT 1",
        "SELECT (SELECT revenue FROM orders ORDER BY 1 DESC LIMIT 1)",
        "SELECT arg_max(order_id, revenue) FROM orders",
        "SELECT sum(revenue) FROM orders WHERE order_id = 'V1'",
        "SELECT list(revenue) FROM orders",
    ],
)
def test_what_only_the_operator_may_see_is_refused_with_the_offer_of_a_card(quiet, sql):
    assert "add_table" in quiet("run_sql", sql=sql)["error"]
    assert quiet("add_table", title="For the operator", sql=sql)["ok"]


@pytest.mark.parametrize(("count", "truncated"), [(50, False), (51, True)])
def test_truncated_means_that_more_rows_could_be_shown(quiet, count, truncated):
    reply = quiet("run_sql", sql=f"SELECT * FROM range({count})")
    assert (reply["rows"], reply["truncated"]) == ([[n] for n in range(50)], truncated)


def test_selling_nothing_is_an_answer(quiet):
    assert quiet("run_sql", sql="SELECT count(*), sum(revenue) FROM orders WHERE region = 'Moon'")["rows"] == [
        [0, None]
    ]


def test_the_operator_sets_the_group_size(own):
    sql = "SELECT sum(revenue) FROM orders WHERE quantity > 50"
    with own.store.write() as db:
        db.save(Limits(group_size=1))
    assert own("run_sql", sql=sql)["rows"] == [[7777.77]]
    assert own("run_sql", sql="SELECT revenue FROM orders")["code"] == "refused"
    with own.store.write() as db:
        db.save(Limits(group_size=50))
    assert own("run_sql", sql="SELECT country, count(*) FROM orders GROUP BY 1")["hidden"] == 9


def test_lines_without_a_stored_bit_are_still_judged(own):
    with own.store.write() as db:
        db.execute("UPDATE orders SET _crowd = NULL WHERE quantity > 50")
    assert own("run_sql", sql="SELECT sum(revenue) FROM orders WHERE quantity > 50")["hidden"] == 1


@pytest.mark.parametrize(
    ("sql", "code", "taught"),
    [
        ("SELECT sum(revenu) FROM orders", "invalid", "Did you mean revenue? The columns of orders: order_id, line_no"),
        ("SELECT region, sum(revenue) FROM orders", "invalid", "must appear in the GROUP BY"),
        ('SELECT count(*) FROM orders WHERE status = "done"', "invalid", "single quotes"),
        ("SELECT region FROM orders JOIN customers c USING (customer_id)", "invalid", "orders.region or c.region"),
        ("SELECT sum(region) FROM orders", "invalid", "sum(VARCHAR)"),
        ("SELECT count(*) FROM orders WHERE region::INT = 1", "invalid", "Conversion error"),
        ("SELECT * FROM orders", "refused", "GROUP BY"),
        ("SELECT max(revenue) FROM orders", "refused", "quantile_cont(x, 0.9)"),
        ("SELECT count(email) FROM customers", "refused", "add_table"),
        ("SELECT count(*) FROM sales", "refused", "orders, products, customers, offers"),
        ("SELECT (SELECT sum(revenue) FROM orders WHERE quantity > 50)", "refused", "fewer than 3 customers"),
        ("SELECT count(*) FROM orders o JOIN customers c ON o.region = c.region", "refused", "customer_id or order_id"),
    ],
)
def test_an_error_says_what_to_write_instead(quiet, sql, code, taught):
    reply = quiet("run_sql", sql=sql)
    assert reply["code"] == code
    assert taught in reply["error"]


@pytest.mark.parametrize("tool", ["run_sql", "add_table"])
@pytest.mark.parametrize(
    "sql",
    [
        "SELECT 'xx' AS a0, " + ", ".join(f"a{n} || a{n} AS a{n + 1}" for n in range(40)),
        "SELECT 1 AS a0, " + ", ".join(f"a{n} + a{n} AS a{n + 1}" for n in range(40)),
        "WITH s0(a) AS (SELECT 'xx'), "
        + ", ".join(f"s{n + 1}(a) AS (SELECT a || a FROM s{n})" for n in range(40))
        + " FROM s40",
        "SELECT " + "nullif(" * 40 + "1" + ", 2)" * 40,
        "SELECT " + "CASE " * 40 + "1" + " WHEN 1 THEN 2 WHEN 2 THEN 1 END" * 40,
        "SELECT range(60000000)",
    ],
    ids=lambda sql: sql[:24],
)
def test_a_query_that_would_outgrow_the_limits_is_refused_at_once(quiet, tool, sql):
    assert quiet(tool, sql=sql, **({"title": "Big"} if tool == "add_table" else {}))["code"] == "refused"


@pytest.mark.parametrize("table", sorted(exposure.CATALOGUE.keys() - {"suppliers", "forecasts"}))
def test_the_catalogue_has_the_stores_columns(quiet, table):
    sql = f"SELECT * FROM {table} ORDER BY 1, 2 LIMIT 3"
    assert_true(quiet, sql, quiet("run_sql", sql=sql))


def test_a_suppliers_contact_details_stay_private(own):
    with own.store.write() as db:
        db.insert("supplier_records", name="Supplier 0", lead_time_days=9, contact="CANARY", email="CANARY")
    assert own("run_sql", sql="FROM suppliers ORDER BY 1")["rows"][0] == ["Supplier 0", 9, None]
    assert not own("run_sql", sql="SELECT email FROM suppliers")["ok"]
    assert not own("profile_column", column="contact", table="suppliers")["ok"]
    assert not any("CANARY" in reply.text for reply in own.received)


@pytest.mark.parametrize("column", ["_number", "_till", "_import"])
def test_enclaves_own_columns_cannot_be_queried(quiet, column):
    assert not quiet("run_sql", sql=f"SELECT {column}, count(*) FROM orders GROUP BY 1")["ok"]


def test_the_schema_lists_what_may_be_queried(own):
    def columns():
        return {table["name"]: table["columns"] for table in own("get_schema")["tables"]}

    schema = own("get_schema")
    assert (schema["first_day"], schema["last_day"][:7]) == ("2025-01-01", "2026-12")
    assert list(columns()["customers"]) == ["customer_id", "segment", "country", "region"]
    assert "always NULL" in columns()["products"]["pack_size"]
    with own.store.write() as db:
        share(db, "orders", "Gift note", True)
        share(db, "orders", "cost", False)
    assert list(columns()["orders"])[-3:] == ["revenue", "source", "Gift note"]
    assert own("run_sql", sql="SELECT sum(cost) FROM orders")["code"] == "refused"


def test_a_very_wide_shop_keeps_all_its_tables_in_the_schema(own):
    with own.store.write() as db:
        for n in range(70):
            db.execute(f"ALTER TABLE orders ADD COLUMN a_rather_long_imported_column_{n} VARCHAR")
            share(db, "orders", f"a_rather_long_imported_column_{n}", True)
    tables = own("get_schema")["tables"]
    assert len(tables) == 8
    assert len(tables[0]["columns"]) + tables[0]["more_columns"] == 89


def test_an_empty_shop_can_be_described(agent_on, empty_path):
    agent = agent_on(empty_path)
    assert agent("get_schema")["last_day"] is None
    assert agent("profile_column", column="revenue")["count"] == 0


def test_no_profile_shows_anything_planted(quiet):
    for table in quiet("get_schema")["tables"]:
        for column in table["columns"]:
            reply = quiet("profile_column", column=column, table=table["name"])
            assert reply["ok"], reply
            assert "CANARY" not in json.dumps(reply)
            assert "7777.77" not in json.dumps(reply)


def test_a_profile_has_counts_a_range_and_the_commonest_values(quiet):
    channel = quiet("profile_column", column="Channel")
    truth = unguarded(quiet, "SELECT channel, count(*) FROM orders GROUP BY 1 ORDER BY 2 DESC")[1]
    assert [[entry["value"], entry["count"]] for entry in channel["values"]] == truth
    assert (channel["distinct"], channel["nulls"]) == (3, 0)
    revenue = quiet("profile_column", column="revenue")
    assert "max" not in revenue
    assert revenue["p10"] < revenue["median"] < revenue["p90"]
    assert quiet("profile_column", column="products.price")["max"] == 72.5


def test_a_profile_of_a_private_or_unknown_column_says_so(quiet):
    assert quiet("profile_column", column="email")["code"] == "refused"
    assert "Did you mean revenue?" in quiet("profile_column", column="revenu")["error"]
