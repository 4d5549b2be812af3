"""At the strict level, each figure that a tool takes from orders is that of a plain cell with enough customers.

The lines behind each figure are found apart from the guard, and judged here.
"""

from datetime import date, timedelta
from statistics import mean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from enclave.periods import Period
from enclave.privacy.replies import plain
from enclave.store import literal
from enclave.tools.tool_list import all_tools

SEEDED = settings(max_examples=30, derandomize=True, deadline=None, database=None)
DIMENSIONS = ["region", "country", "channel", "status", "product_id", "product", "category", "supplier", "segment"]
LINES = "(SELECT o.rowid AS line, o.*, segment FROM orders o LEFT JOIN customers USING (customer_id))"
# Each gives a line's share of the metric, or NULL.
METRICS = {
    "revenue": "revenue",
    "units": "if(status = 'completed', quantity, NULL)",
    "margin": "revenue - cost",
    "returns": "if(status = 'returned', amount, NULL)",
}


def rows(agent, sql):
    with agent.store.read() as db:
        return db.rows(sql)


def assert_plain_cell(agent, where, value="1", may_be_empty=False):
    """Its lines are all those of some dimensions' values in one calendar period, and of three customers or more."""
    ends = ", ".join(f"if(count(DISTINCT [{name}]) = 1, [any_value({name})], NULL)" for name in DIMENSIONS)
    who = "coalesce(customer_id, order_id)"
    ((count, contributors, first, last, *constant),) = rows(
        agent,
        f"""SELECT count(*), count(DISTINCT {who}) FILTER ({value} <> 0), min(order_date), max(order_date), {ends}
            FROM {LINES} WHERE {where}""",
    )
    assert contributors >= 3 or (contributors == 0 and may_be_empty), where
    if not count:
        return
    alike = [
        f"{name} IS NULL" if only[0] is None else f"{name} = {literal(only[0])}"
        for name, only in zip(DIMENSIONS, constant, strict=True)
        if only
    ]
    around = (Period.around(first, grain) for grain in ("day", "week", "month", "quarter", "year"))
    periods = [f"order_date BETWEEN '{each.first}' AND '{each.last}'" for each in around if each.last >= last]
    sizes = ", ".join(f"count(*) FILTER ({period})" for period in [*periods, "true"])
    assert count in rows(agent, f"SELECT {sizes} FROM {LINES} WHERE {' AND '.join(alike) or 'true'}")[0], where


def assert_figure(agent, figure, where, value):
    assert_plain_cell(agent, where, value, may_be_empty=True)
    assert figure == pytest.approx(
        float(rows(agent, f"SELECT coalesce(sum({value}), 0) FROM {LINES} WHERE {where}")[0][0])
    )


def within(period, part):
    days = Period.parse(period)
    tests = [f"{name} IS NULL" if value is None else f"{name} = {literal(value)}" for name, value in part.items()]
    return " AND ".join([f"order_date BETWEEN '{days.first}' AND '{days.last}'", *tests])


def numbers_in(reply):
    return {name for name, value in reply.items() if isinstance(value, int | float) and not isinstance(value, bool)}


def mostly(usual, odd):
    return st.sampled_from([*usual] * 4 + [*odd])


keys = mostly(
    ["region", "country", "product_id", "channel", "order_date", "date_trunc('week', order_date)", "year(order_date)"],
    ["quantity", "month(order_date)", "country = 'Country 0'", "order_date > '2026-03-14'", "customer_id"],
)
tests = mostly(
    [
        "country = 'Country 0'",
        "product_id = 'P7'",
        "order_date = '2026-03-14'",
        "strftime(order_date, '%Y%m') = '202603'",
    ],
    ["country <> 'Country 1'", "order_date <= '2026-03-14'", "quantity < 77", "channel IN ('Web', 'Store')"],
)
figures = mostly(
    [("count(*)", "1"), ("count(DISTINCT order_id)", "1"), ("sum(revenue)", "revenue"), ("avg(discount)", "discount")],
    [("sum(revenue) FILTER (quantity < 77)", "NULL"), ("median(revenue)", "NULL"), ("sum(revenue * quantity)", "NULL")],
)
slices = st.fixed_dictionaries(
    {}, optional={"region": st.just("North"), "product_id": st.sampled_from(["P7", "P8"]), "channel": st.just("Web")}
)
days = st.sampled_from([date(2026, 3, 14), date(2025, 11, 3), date(2026, 7, 31)])
periods = st.one_of(
    st.builds(Period.around, days, st.sampled_from(["day", "week", "month", "quarter", "year"])),
    st.builds(lambda last, more: Period(last - timedelta(more), last), days, st.sampled_from([6, 30, 72])),
)


@settings(SEEDED, max_examples=80)
@given(keys=st.lists(keys, max_size=2, unique=True), tests=st.lists(tests, max_size=2), figure=figures)
def test_run_sql(strict, keys, tests, figure):
    body = f"WHERE {' AND '.join(tests) or 'true'} GROUP BY {', '.join(keys) or '()'}"
    reply = strict("run_sql", sql=f"SELECT {', '.join([figure[0], *keys])} FROM orders {body} ORDER BY ALL")
    assert reply["ok"] or reply["code"] == "refused"
    assert not numbers_in(reply)
    groups = rows(strict, f"SELECT list(line), {', '.join([figure[0], *keys])} FROM {LINES} {body}")
    behind = {repr(plain(group)): lines for lines, *group in groups}
    shown = reply.get("rows", [])
    # The smallest figures are the likeliest to have too few customers.
    for row in shown[:2] + shown[2:][-1:]:
        assert_plain_cell(strict, f"line IN {behind[repr(row)]}")
        assert_plain_cell(strict, f"line IN {behind[repr(row)]}", figure[1], may_be_empty=True)


@SEEDED
@given(period=periods, part=slices)
def test_search_orders(strict, period, part):
    part = {name: value for name, value in part.items() if name != "channel"}
    reply = strict("search_orders", date_from=str(period.first), date_to=str(period.last), **part)
    assert numbers_in(reply) <= {"lines", "orders", "units", "revenue", "hidden"}
    if numbers_in(reply) - {"hidden"}:
        assert_plain_cell(strict, within(period.name, part))
    for name, value in {"lines": "1", "units": "quantity", "revenue": "revenue"}.items():
        if name in reply:
            assert_figure(strict, reply[name], within(period.name, part), value)


@SEEDED
@given(period=periods, part=slices, metric=st.sampled_from(sorted(METRICS)))
def test_explain_change(strict, period, part, metric):
    reply = strict("explain_change", period=period.name, slice=part, metric=metric)
    assert reply["ok"] or reply["code"] in ("refused", "not_found")
    for found in [reply, *reply["causes"]] if reply["ok"] else ():
        assert numbers_in(found) <= {"before", "after", "change_pct"}
        for side, name in (("before", "baseline"), ("after", "period")):
            if found[side] is not None:
                assert_figure(strict, found[side], within(reply[name], part | found.get("slice", {})), METRICS[metric])


@pytest.fixture(scope="module")
def eventful(strict):
    """The same shop, in which one channel has a great month and one product a great week of one customer's."""
    with strict.store.write() as db:
        db.execute("""
            INSERT INTO orders SELECT orders.* REPLACE (order_id || 'x' || range AS order_id) FROM orders, range(6)
            WHERE channel = 'Store' AND order_date BETWEEN '2026-07-01' AND '2026-07-31';
            INSERT INTO orders SELECT orders.* REPLACE (order_id || range AS order_id, DATE '2026-10-06' AS order_date)
            FROM orders, range(90) WHERE quantity = 77
        """)
    return strict


def test_find_anomalies(eventful):
    seen = 0
    for grain in ("week", "month", "quarter"):
        for metric, value in METRICS.items():
            reply = eventful("find_anomalies", metric=metric, grain=grain)
            assert not numbers_in(reply)
            for found in reply["anomalies"]:
                seen += 1
                assert numbers_in(found) <= {"actual", "expected", "change_pct"}
                assert_figure(eventful, found["actual"], within(found["period"], found["slice"]), value)
                thinnest = f"""SELECT count(DISTINCT coalesce(customer_id, order_id)) FROM {LINES}
                               WHERE {within(reply["searched"], found["slice"])} AND {value} <> 0
                               GROUP BY date_trunc('{grain}', order_date) ORDER BY 1 LIMIT 1"""
                assert found["expected"] is None or rows(eventful, thinnest)[0][0] >= 3
    assert seen


def test_the_causes_of_a_change(eventful):
    reply = eventful("explain_change", period="2026-07")
    assert [cause["slice"] for cause in reply["causes"]] == [{"channel": "Store"}]
    assert_figure(eventful, reply["causes"][0]["after"], within("2026-07", {"channel": "Store"}), "revenue")


def test_get_product_and_list_low_stock(strict):
    """They follow from the last three months' cells, so a small cell's quantities can change without their knowing."""

    def replies():
        return [strict("list_low_stock"), *(strict("get_product", query=f"P{n}") for n in range(24))]

    last_quarter = within("2026-Q4", {})
    before, small = (
        replies(),
        f"""
        (product_id, month(order_date)) IN (
            SELECT product_id, month(order_date) FROM orders WHERE {last_quarter} AND status = 'completed'
            GROUP BY ALL HAVING count(DISTINCT coalesce(customer_id, order_id)) < 3)""",
    )
    told = [reply for reply in before[1:] if reply["units_sold"] is not None]
    assert 0 < len(told) < 24
    for reply in told:
        assert_figure(
            strict, reply["units_sold"], within("2026-Q4", {"product_id": reply["product_id"]}), METRICS["units"]
        )
    with strict.store.write() as db:
        assert db.value(f"UPDATE orders SET quantity = quantity + 500 WHERE {last_quarter} AND {small}")
    assert replies() == before


def test_profile_column_and_get_schema(strict):
    table = strict("get_schema")["tables"][0]
    assert_figure(strict, table["rows"], "true", "1")
    for column in table["columns"]:
        reply = strict("profile_column", column=column)
        assert numbers_in(reply) <= {"count", "mean", *["distinct"] * (reply["type"] == "id")}
        if "mean" in reply:
            every = [float(value) for (value,) in rows(strict, f"SELECT {column} FROM orders")]
            assert reply["mean"] == pytest.approx(mean(every), abs=0.001)
        for found in reply.get("values", ())[-2:]:
            assert_figure(strict, found["count"], f"{column} = {literal(found['value'])}", "1")


def test_no_tool_that_could_read_orders_is_left_out():
    """The board's tools never run a query for an agent, and those of the two desks know only the catalogue."""
    of_the_shop = {
        tool.name
        for tool in all_tools()
        if tool.function.__module__.rpartition(".")[2] not in ("board", "cart", "search", "stockroom")
    }
    without_orders = {"open_view", "list_restock_orders", "create_restock_order", "set_product_price"}
    tested = " ".join(name for name in globals() if name.startswith("test_"))
    assert {name for name in of_the_shop - without_orders if name not in tested} == set()
