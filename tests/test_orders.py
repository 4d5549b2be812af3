"""A narrowed selection has the very lines of the plain one."""

import pytest

from enclave.orders import Selection


@pytest.mark.parametrize(
    ("fields", "finds_some"),
    [
        ({"text": "MESSENGER"}, True),
        ({"text": "@example."}, True),
        ({"text": "1234"}, True),
        ({"text": "an", "region": "EMEA", "status": "returned"}, True),
        ({"text": "no such thing", "region": "EMEA"}, False),
        ({"text": "%"}, False),
        ({"region": "EMEA"}, True),
    ],
)
def test_narrowing_loses_no_line(agent, fields, finds_some):
    selection = Selection(**fields)
    with agent.store.read() as db:
        plain, narrowed = (
            db.values(f"SELECT rowid FROM orders WHERE {condition} ORDER BY 1", parameters)
            for condition, parameters in (selection.condition(), selection.narrowed(db))
        )
    assert narrowed == plain
    assert bool(plain) == finds_some
