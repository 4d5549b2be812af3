"""Compares a reply with the unguarded answer."""

import json

import pytest

from enclave.privacy.replies import plain

PLANTED = ("CANARY", "7777.77")


def unguarded(agent, sql):
    """The true answer, in which withheld product names are ids as they are for an agent."""
    with agent.store.read() as db, db.cursor.cursor() as cursor:
        (store,) = cursor.execute("SELECT current_database()").fetchall()[0]
        cursor.execute(f"""
            CREATE TEMP TABLE products AS SELECT * EXCLUDE (own_id, name_private) FROM agent_products;
            CREATE TEMP VIEW orders AS
            SELECT * REPLACE (if(product_id = 'MUG', 'MUG', product) AS product) FROM {store}.main.orders
        """)
        rows = cursor.execute(sql).fetchall()
        return [column[0] for column in cursor.description], plain(rows)


def assert_true(agent, sql, reply, in_order=False):
    """Each row shown is a row of the true answer, and each that is missing is owned up to."""
    columns, rows = unguarded(agent, sql)
    assert reply["columns"] == columns
    if reply["truncated"]:
        assert len(reply["rows"]) + reply["hidden"] < len(rows)
    else:
        assert len(reply["rows"]) + reply["hidden"] == len(rows)
    for shown in reply["rows"]:
        wanted = [pytest.approx(cell, abs=0.001) if isinstance(cell, float) else cell for cell in shown]
        place = rows.index(wanted)
        del rows[0 if in_order else place : place + 1]


def assert_nothing_planted(sql, reply):
    assert not [value for value in PLANTED if value in json.dumps(reply) and value not in sql]
