from datetime import date, datetime
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from enclave.base.errors import EnclaveError
from enclave.privacy.limits import Limits
from enclave.privacy.replies import answered, refused

TEXT = st.text(max_size=400)
VALUES = st.recursive(
    st.none() | st.floats() | st.integers() | TEXT,
    lambda inner: st.lists(inner, max_size=8) | st.dictionaries(TEXT, inner, max_size=4),
    max_leaves=30,
)
SMALL = Limits(max_bytes=512, max_rows=5)


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (Decimal("12.5000"), "12.5"),
        (Decimal("3.0000"), "3"),
        (1 / 3, "0.3333"),
        (-0.00001, "0"),
        (float("nan"), "null"),
        (float("inf"), "null"),
        (date(2025, 3, 1), '"2025-03-01"'),
        (datetime(2025, 3, 1), '"2025-03-01"'),
        (datetime(2025, 3, 1, 9, 30), '"2025-03-01T09:30:00"'),
        ("a\u2028b\x85", '"a\\u2028b\\u0085"'),
        ("抹茶\ud800", '"抹茶?"'),
    ],
)
def test_values_are_written_as_the_contract_says(value, text):
    assert answered({"v": value}, Limits()).text == f'{{"ok":true,"v":{text}}}'


def test_rows_are_dropped_whole_and_columns_never():
    columns = [f"column {n}" for n in range(8)]
    rows = [[f"value {n}"] * 8 for n in range(9)]
    body = answered({"columns": columns, "rows": rows, "truncated": False}, SMALL).body
    assert body == {"ok": True, "columns": columns, "rows": rows[:4], "truncated": True}


def test_one_long_name_does_not_crowd_out_the_other_items():
    products = [{"id": 1, "name": "n" * 5000}, {"id": 2, "name": "Mug"}]
    body = answered({"products": products}, Limits()).body
    assert (body["products"], body["truncated"]) == ([{"id": 1, "name": "n" * 199 + "…"}, products[1]], True)


def test_a_row_too_long_for_any_reply_is_left_out_with_a_hint(agent):
    reply = agent("run_sql", sql="SELECT string_agg(name) AS names FROM offers")
    assert (reply["rows"], reply["truncated"], "Not even one row" in reply["hint"]) == ([], True, True)


@settings(derandomize=True, deadline=None)
@given(st.dictionaries(st.sampled_from(["rows", "columns", "cards", "note", "slice"]), VALUES), st.text(max_size=3000))
def test_no_reply_exceeds_the_cap_or_loses_its_outcome(fields, message):
    answer, refusal = answered(fields, SMALL), refused(EnclaveError(message, "refused", **fields), SMALL)
    assert max(answer.size, refusal.size) <= SMALL.max_bytes
    assert (answer.outcome, refusal.outcome) == ("ok", "refused")
    assert refusal.body["error"][:10] == message[:10]
