"""Generated queries: nothing planted gets out, and what is shown is true."""

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.privacy.guard.truth import assert_nothing_planted, assert_true

SEEDED = settings(max_examples=120, derandomize=True, deadline=None, database=None)

SOURCES = [
    "orders o",
    "orders o JOIN customers c USING (customer_id)",
    "customers c LEFT JOIN orders o ON o.customer_id = c.customer_id",
    "products p LEFT JOIN orders o ON o.product_id = p.product_id",
    "(SELECT * FROM orders WHERE channel = 'Web' UNION ALL SELECT * FROM orders WHERE quantity > 3) o",
]
KEYS = ["o.region", "o.product", "o.order_date", "month(o.order_date)", "o.quantity", "o.revenue", "o.quantity > 50"]
TESTS = ["true", "o.quantity > 50", "o.status = 'returned'", "o.order_date = '2026-03-14'", "o.revenue > 300"]
FIGURES = [
    "count(*) FILTER ({})",
    "count(DISTINCT o.customer_id) FILTER ({})",
    "sum(o.revenue) FILTER ({})",
    "sum(CASE WHEN {} THEN o.revenue ELSE 0 END)",
    "coalesce(sum(o.amount * ({})::INT), 0)",
]
# Each reads the groups g(k, v).
SECOND_STEPS = [
    "SELECT k, v FROM g",
    "SELECT k, v FROM g ORDER BY v DESC, k LIMIT 7",
    "SELECT k, v FROM g ORDER BY k LIMIT 5 OFFSET 3",
    "SELECT k, v / sum(v) OVER () FROM g",
    "SELECT k, lead(v) OVER (ORDER BY k), rank() OVER (ORDER BY v) FROM g",
    "SELECT k, avg(v) OVER (ORDER BY k ROWS BETWEEN 1 FOLLOWING AND 2 FOLLOWING) FROM g",
    "SELECT k, v FROM g QUALIFY row_number() OVER (ORDER BY v DESC, k) <= 4",
    "SELECT k, max(v) OVER () FROM g",
    "SELECT max(v), sum(v) FROM g",
    "SELECT first(k ORDER BY v DESC, k), list(v ORDER BY v DESC)[1] FROM g",
    "SELECT v, count(*) FROM g GROUP BY 1 HAVING count(*) < 9",
    "SELECT a.k, b.v FROM g a JOIN g b ON a.k = b.k WHERE a.v > 1",
    "SELECT v FROM g UNION SELECT 1",
    "SELECT v FROM g EXCEPT SELECT 1",
    "SELECT k FROM g WHERE v IN (SELECT v FROM g WHERE v > 100)",
    "SELECT k, (SELECT max(v) FROM g b WHERE b.k > a.k) FROM g a",
]


@st.composite
def analyses(draw):
    source, key, where, narrowed, figure, then = (
        draw(st.sampled_from(options)) for options in (SOURCES, KEYS, TESTS, TESTS, FIGURES, SECOND_STEPS)
    )
    groups = f"SELECT {key}, {figure.format(narrowed)} FROM {source} WHERE {where} GROUP BY 1"
    return f"WITH g(k, v) AS ({groups}) {then}"


secrets = st.recursive(
    st.sampled_from(["c.name", "email", "c.customer_id", "order_id", "c", "o", "product", '"Gift note"', "COLUMNS(*)"]),
    lambda inner: st.builds(
        str.format,
        st.sampled_from(
            [
                *("upper({})", "({} || '')", "{}::VARCHAR", "{}::INT", "[{}][1]", "coalesce({}, NULL)", "(SELECT {})"),
                *("CASE WHEN true THEN {} END", "({}, 1)", "lag({}) OVER ()", "max({}) OVER (PARTITION BY order_id)"),
            ]
        ),
        inner,
    ),
    max_leaves=3,
)
WAYS_OUT = [
    "SELECT {} FROM {}",
    "SELECT DISTINCT {} FROM {} ORDER BY 1 DESC",
    "SELECT x, count(*) FROM (SELECT {} AS x FROM {}) GROUP BY 1 ORDER BY 1 DESC",
    "SELECT max(x), min(x) FROM (SELECT {} AS x FROM {})",
    "SELECT list(x) FROM (SELECT DISTINCT {} AS x FROM {})",
    "SELECT x FROM (SELECT any_value(y) AS x FROM (SELECT {} AS y, order_id FROM {}) GROUP BY order_id) GROUP BY 1",
    "SELECT 'a' UNION SELECT {} FROM {}",
    "PIVOT (SELECT {} AS x FROM {}) ON x",
    "SELECT name, (SELECT {} FROM {} LIMIT 1) FROM products",
]


@SEEDED
@given(sql=analyses())
def test_each_row_shown_is_true_and_holds_nothing_planted(quiet, sql):
    reply = quiet("run_sql", sql=sql)
    assert reply["ok"], reply
    assert_true(quiet, sql, reply, in_order="LIMIT" in sql)
    assert_nothing_planted(sql, reply)


@SEEDED
@given(way=st.sampled_from(WAYS_OUT), secret=secrets)
def test_no_name_email_or_id_gets_out(quiet, way, secret):
    sql = way.format(secret, "orders o JOIN customers c USING (customer_id)")
    reply = quiet("run_sql", sql=sql)
    assert reply.get("code") != "failed"
    assert_nothing_planted(sql, reply)
