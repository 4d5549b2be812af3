from datetime import date

import pytest

from enclave.base.errors import EnclaveError
from enclave.periods import Period, like_for_like


@pytest.mark.parametrize(
    ("text", "days", "previous"),
    [
        ("2025-03", "2025-03-01..2025-03-31", "2025-02"),
        ("2024-01", "2024-01-01..2024-01-31", "2023-12"),
        ("2025-Q1", "2025-01-01..2025-03-31", "2024-Q4"),
        ("2025-W01", "2024-12-30..2025-01-05", "2024-W52"),
        ("2021-W01", "2021-01-04..2021-01-10", "2020-W53"),
        ("2025", "2025-01-01..2025-12-31", "2024"),
        ("2024-03-01", "2024-03-01..2024-03-01", "2024-02-29"),
        ("2025-03-01..2025-03-15", "2025-03-01..2025-03-15", "2025-02-14..2025-02-28"),
    ],
)
def test_a_period_knows_its_days_its_name_and_the_one_before(text, days, previous):
    period = Period.parse(text)
    assert (f"{period.first}..{period.last}", period.name, period.previous().name) == (days, text, previous)


@pytest.mark.parametrize(
    "text",
    ["March", "2025-13", "2025-Q5", "2025-Q0", "2025-W54", "2025-02-30", "2025-03-09..2025-03-01", "0001", "9999"],
)
def test_what_is_no_period_is_refused(text):
    with pytest.raises(EnclaveError):
        Period.parse(text)


def test_an_unfinished_month_is_compared_with_the_same_days_of_the_one_before():
    span = Period(date(2024, 1, 1), date(2025, 3, 30))
    cut = like_for_like(Period.parse("2025-03"), span)
    assert [period.name for period in cut] == ["2025-03-01..2025-03-30", "2025-02-01..2025-02-28"]
    assert [period.name for period in like_for_like(Period.parse("2025-02"), span)] == ["2025-02", "2025-01"]
