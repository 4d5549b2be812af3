import pytest

from enclave.base.errors import EnclaveError
from enclave.privacy.safe_sql import bind, safe_condition, safe_select


@pytest.fixture
def db(store):
    with store.write() as writer:
        writer.insert("customers", customer_id="C1", name="CANARY")
    with store.read() as reader:
        yield reader


def error_of(check, *arguments):
    with pytest.raises(EnclaveError) as raised:
        check(*arguments)
    return raised.value


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT name FROM customers WHERE name NOT LIKE '%drop table%';",
        "FROM customers SELECT name.upper() -- a comment",
        "WITH calls AS (SELECT name FROM customers), b AS (FROM calls) FROM b",
        "WITH RECURSIVE r AS (SELECT 1 n UNION SELECT n + 1 FROM r WHERE n < 3) SELECT max(name) FROM r, customers",
        "SELECT name FROM customers, generate_series(1, 1) WHERE 'it''s' <> name",
    ],
)
def test_a_safe_query_may_read_personal_columns(db, sql):
    assert db.values(safe_select(sql)) == ["CANARY"]


@pytest.mark.parametrize(
    "sql",
    [
        "TRUNCATE orders",
        "SELECT 1; SELECT 2",
        "WITH d AS (DELETE FROM orders RETURNING *) SELECT 1",
        "WITH x AS (COPY products TO 'out.csv') SELECT 1",
        "FROM 'mine.csv'",
        "FROM read_blob('shop.duckdb')",
        "FROM query('SELECT 1')",
        "FROM calls",
        "FROM main.orders",
        "WITH calls AS (FROM calls) FROM calls",
        "WITH a AS (FROM calls), calls AS (SELECT 1) FROM a",
        "SELECT (WITH calls AS (SELECT 1) FROM calls), (SELECT count(*) FROM calls)",
        "WITH RECURSIVE calls AS (FROM calls UNION ALL FROM calls) FROM calls",
        'WITH "produ\u0441t_records" AS (SELECT 1), "restoc\u212a_orders" AS (SELECT 1) FROM restock_orders',
        "SELECT current_setting('allowed_paths')",
        "SELECT stats(name) FROM customers",
        "FROM (SUMMARIZE customers)",
        "PIVOT customers ON name USING count(*)",
        "FROM orders USING SAMPLE 1",
        "SELECT " + "1 + " * 200 + "1",
        "SELECT " + "(SELECT " * 400 + "1" + ")" * 400,
        "SELECT 1" + " " * 20_000,
    ],
    ids=lambda sql: sql[:60],
)
def test_anything_but_one_plain_select_is_refused(sql):
    assert error_of(safe_select, sql).code == "refused"


@pytest.mark.parametrize("sql", ["", "-- nothing", "SELEC 1", "SELECT ?", "SELECT '\0'", "SELECT '\ud800'"], ids=ascii)
def test_text_that_is_no_query_is_invalid(sql):
    assert error_of(safe_select, sql).code == "invalid"


def test_another_dialects_function_is_translated():
    assert "strftime" in error_of(safe_select, "SELECT to_char(order_date, 'YYYY') FROM orders").message


def test_a_condition_comes_back_as_one_bracketed_expression(db):
    condition = safe_condition("region = 'a' OR true -- a comment")
    assert db.values(f"SELECT 1 FROM (SELECT 'a' AS region) WHERE false AND {condition}") == []


@pytest.mark.parametrize(
    "where", ["", "true UNION FROM orders", "true ORDER BY 1", "true GROUP BY ALL", "true) OR (true", "true; SELECT 1"]
)
def test_a_condition_cannot_bring_other_clauses(where):
    assert error_of(safe_condition, where).code in ("invalid", "refused")


def test_binding_gives_names_and_types_without_running(db):
    assert bind(db, "SELECT name::INT AS n FROM customers LIMIT (SELECT name::INT FROM customers)") == [
        ("n", "INTEGER")
    ]


def test_an_unknown_column_lists_the_columns(db):
    message = error_of(bind, db, "SELECT sum(revenu) FROM orders").message
    assert "revenu" in message
    assert "order_date, customer_id, region" in message
