"""The model on made-up products whose true demand is known."""

from datetime import date, timedelta

import numpy as np
import pytest

from enclave.forecasting.model.backtest import forecast
from enclave.forecasting.model.margins import DRIFT
from enclave.forecasting.model.sales import WeeklySales
from enclave.store.forecast_error import spread

TODAY = date(2026, 10, 11)
ALIKE = 12


def month(day):
    return (TODAY + timedelta(day)).month


def sales_of(daily):
    """From a row of daily units for each product."""
    daily = daily[daily.any(axis=1)]
    days = daily.shape[1]
    pad, sold = -days % 7, daily > 0
    weekly = np.pad(daily, ((0, 0), (pad, 0))).reshape(len(daily), -1, 7).sum(axis=2)
    first, last = (sold.argmax(axis=1) + pad) / 7, (days - sold[:, ::-1].argmax(axis=1) + pad) / 7
    figures = (each.astype(np.float32) for each in (weekly, first, last, sold.sum(axis=1)))
    return WeeklySales(*figures, np.arange(len(daily)), np.ones(len(daily), np.float32), pad / 7)


def tried(rate, days, *, others=60):
    """The forecasts of a dozen products that sell `rate(day)` a day, day 0 being today, beside some steady ones."""
    rates = [[rate(day) for day in range(1 - days, 1)]] * ALIKE + [[2] * days] * others
    return forecast(sales_of(np.random.default_rng(1).poisson(rates)))


def truth(rate, weeks):
    return sum(map(rate, range(1, 7 * weeks + 1)))


@pytest.mark.parametrize("days", [380, 450, 750, 1090])
@pytest.mark.parametrize("usual", [1, 0], ids=["all year", "only at Christmas"])
def test_christmas_is_foreseen_in_october_from_the_first_one_on(days, usual):
    def rate(day):
        return 5 if month(day) >= 11 else usual

    assert tried(rate, days).units[:ALIKE, 11].mean() == pytest.approx(truth(rate, 12), rel=0.15)


@pytest.mark.parametrize("days", [380, 750])
def test_a_summer_product_rests_in_autumn_and_is_back_next_year(days):
    def rate(day):
        return 4 if 5 <= month(day) <= 8 else 0.1

    units = tried(rate, days).units[:ALIKE].mean(axis=0)
    assert units[11] < 0.1 * units[51]
    assert units[51] == pytest.approx(truth(rate, 52), rel=0.15)


@pytest.mark.parametrize("days", [370, 450, 750])
def test_a_shop_that_has_tripled_is_not_expected_to_fall_back(days):
    assert tried(lambda day: 5 * 3 ** (day / 364), days, others=0).units[:, 12].mean() > 0.85 * 5 * 91


@pytest.mark.parametrize(
    "gone",
    [range(-50, -20), range(-130, -14), range(-360, -320), range(-700, -20), range(-700, -4)],
    ids=["out lately", "out for months", "out a year ago", "launched three weeks ago", "launched this week"],
)
def test_days_on_which_it_could_not_be_bought_are_no_lack_of_demand(gone):
    assert tried(lambda day: 0 if day in gone else 3, 700).units[:ALIKE, 3].mean() == pytest.approx(84, rel=0.15)


@pytest.mark.parametrize("out_for", [30, 85, 200])
def test_a_silence_until_today_is_a_lack_of_demand_only_with_stock_on_the_shelf(out_for):
    made = tried(lambda day: 0 if day > -out_for else 3, 400)
    assert made.units_if_sold_out[:ALIKE, 3].mean() == pytest.approx(84, rel=0.1)
    assert made.units[:ALIKE, 3].mean() < 70


def test_a_product_that_has_stopped_is_not_expected_back_with_its_season():
    assert not tried(lambda day: 1 if day < -220 else 0, 1000).units[:ALIKE].any()


def test_slow_sellers_keep_their_rate_through_their_silences():
    made = forecast(sales_of(np.random.default_rng(1).poisson(1 / 30, (300, 500))))
    assert made.units[:, 12].mean() == pytest.approx(91 / 30, rel=0.15)


def test_one_bulk_order_is_no_trend():
    daily = np.full((5, 200), 2)
    daily[0, -3] = 900
    assert forecast(sales_of(daily)).units[0, 3] < 1.5 * 56


@pytest.mark.parametrize("weeks", [2, 8])
def test_sales_stay_within_the_high_level_about_19_times_in_20(weeks):
    random = np.random.default_rng(1)
    daily = random.poisson(random.lognormal(0, 1, (800, 1)), (800, 600)) * random.choice([1, 1, 4], (800, 600))
    made = forecast(sales_of(daily[:, :500]))
    units = made.units[:, weeks - 1]
    high = units + made.widths * made.margins[weeks - 1] * spread(units, made.dispersion, DRIFT)
    assert 0.92 < np.mean(daily[:, 500 : 500 + 7 * weeks].sum(axis=1) <= high) < 0.98


def test_the_backtest_finds_the_forecasts_better_than_an_average_where_there_are_seasons():
    score = tried(lambda day: 8 if month(day) >= 11 else 1, 1090, others=0).score
    assert score.forecasts == 13
    assert 0 < score.error < 0.5 * score.plain_error


@pytest.mark.parametrize("days", [1, 2, 8, 15, 357, 364, 365])
def test_any_length_of_history_gives_finite_figures(days):
    daily = np.random.default_rng(1).poisson(1, (4, days)) + 1
    daily[1, 1:], daily[2, :-1], daily[3, -1] = 0, 0, -500 * (days > 1)
    made = forecast(sales_of(daily))
    for figures in (made.units, made.units_if_sold_out, made.dispersion, made.widths, made.margins):
        assert np.isfinite(figures).all()
        assert (figures >= 0).all()
