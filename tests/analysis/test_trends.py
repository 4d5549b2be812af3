from enclave.analysis import trends
from enclave.periods import trading_span


def test_revenue_is_drawn_by_the_first_dimension_that_most_lines_have(shop):
    agent = shop()
    agent.sql("UPDATE orders SET region = NULL WHERE region <> 'Region 3'")
    agent.plant({"country": "Country 2"}, volume=0)
    with agent.store.read() as db:
        trend = trends.revenue_trend(db, trading_span(db))
        assert sum(revenue for *_, revenue in trend.points) == db.value("SELECT sum(revenue) FROM orders")
    assert trend.by == "country"
    assert (trend.periods[-1].first, "Country 2", 0) in trend.points
