from datetime import date

import pytest

from enclave.base.errors import EnclaveError
from enclave.periods import Period, rolling

NEWEST = date(2024, 3, 14)


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("this-week", "2024-W11"),
        ("last-week", "2024-W10"),
        ("Last month", "2024-02"),
        ("this_month", "2024-03"),
        ("last-quarter", "2023-Q4"),
        ("last-year", "2023"),
        ("yesterday", "2024-03-13"),
        ("last-30-days", "2024-02-14..2024-03-14"),
        ("last-2-weeks", "2024-03-01..2024-03-14"),
        ("last-12-months", "2023-03-15..2024-03-14"),
        ("2023-07", "2023-07"),
    ],
)
def test_a_rolling_period_counts_from_the_newest_order(written, name):
    assert rolling.resolve(written, NEWEST).name == name


def test_months_that_end_with_a_month_are_whole():
    assert rolling.resolve("last-3-months", date(2024, 4, 30)).name == "2024-02-01..2024-04-30"


@pytest.mark.parametrize("written", ["next-week", "this-3-days", "last-0-days", "last-9999-years", "last-fortnight"])
def test_what_is_no_period_is_refused(written):
    with pytest.raises(EnclaveError):
        rolling.resolve(written, NEWEST)


@pytest.mark.parametrize(
    ("period", "baseline"),
    [
        ("2024-02", "2023-02"),
        ("2024-Q1", "2023-Q1"),
        ("2024", "2023"),
        ("2024-W10", "2023-W10"),
        ("2024-03-09", "2023-03-11"),
        ("2024-03-01..2024-03-14", "2023-03-03..2023-03-16"),
        ("2024-01-31..2024-02-29", "2023-01-31..2023-02-28"),
    ],
)
def test_last_year_as_a_baseline_keeps_the_dates_or_for_weeks_the_weekdays(period, baseline):
    assert rolling.resolve_baseline("last-year", Period.parse(period), NEWEST).name == baseline


def test_a_picker_offers_only_periods_with_orders():
    titles = [choice.title for choice in rolling.choices(Period(date(2024, 3, 5), NEWEST))]
    assert {"Last week", "Last 30 days", "2024"} <= set(titles)
    assert not {"Last month", "Last quarter", "2023"} & set(titles)
