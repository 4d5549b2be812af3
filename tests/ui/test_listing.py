import pytest

from enclave.ui.table import Listing, Sort

ROWS = 150_000
LISTING = Listing(
    f"SELECT i, nullif(hash(i) % 3, 0) AS few, hash(i + $salt)::VARCHAR AS many FROM range({ROWS}) t(i)",
    "i",
    {"salt": 1},
)


@pytest.mark.parametrize("column", ["few", "many", "i"])
@pytest.mark.parametrize("direction", ["ASC", "DESC"])
def test_a_far_page_is_the_one_that_offset_would_give(store, column, direction):
    with store.read() as db:
        order = f"ORDER BY {column} {direction} NULLS LAST, i {direction}"
        true = db.values(f"SELECT i FROM ({LISTING.sql}) {order}", LISTING.parameters)
        for start in (0, 50_017, 120_000, ROWS - 20):
            page = LISTING.page(db, Sort(column, direction == "DESC"), start, 50)
            assert page["i"].to_pylist() == true[start : start + 50]
