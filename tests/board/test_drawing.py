import json
from datetime import date, datetime

import pytest

from enclave.base.errors import EnclaveError
from enclave.board import charts, drawing, notes, recipes, results
from enclave.board.cards import Definition
from enclave.privacy.bounded import watchdog
from enclave.store import Store

TOTAL = "SELECT sum(revenue) AS revenue FROM orders"


@pytest.fixture
def shop(shop_path):
    with Store(shop_path) as store:
        yield store


@pytest.fixture
def draw(shop):
    def draw(kind, sql, where="", **fields):
        with shop.read() as db:
            return drawing.draw(db, Definition(kind=kind, sql=sql, **fields), where)

    return draw


def series(chart):
    drawn = chart["option"]["series"]
    return {one["name"]: [point[-1] if isinstance(point, list) else point for point in one["data"]] for one in drawn}


def axis(chart):
    return chart["option"]["xAxis"]["data"]


def test_the_filter_narrows_one_card_and_no_other_reader(draw, shop):
    assert draw("kpi", TOTAL, "region = 'South'")["kpi"]["value"] == 40
    assert draw("kpi", TOTAL)["kpi"]["value"] == 200
    with shop.read() as filtered, shop.read() as other:
        results.run(filtered, TOTAL, "false", 1)
        assert other.value(TOTAL) == 200


def test_enclaves_own_column_is_on_no_card(draw):
    table = draw("table", "SELECT * FROM orders")["table"]
    assert (table["columns"][-1]["name"], len(table["rows"][0])) == ("source", len(table["columns"]))


def test_a_filter_may_itself_read_orders(draw):
    assert draw("kpi", TOTAL, "order_date >= (SELECT max(order_date) - 1 FROM orders)")["kpi"]["value"] == 60


def test_a_card_says_when_the_filter_passes_it_by(draw):
    assert "Not filtered" in draw("kpi", "SELECT count(*) FROM customers", "region = 'South'")["remarks"][0]


def test_a_kpi_shows_its_change_and_what_it_is_of(draw):
    kpi = draw("kpi", "SELECT 'Tea' AS product, 2025 AS year, 80 AS previous, 100 AS revenue")["kpi"]
    assert kpi == {"value": 100, "format": "money", "previous": 80, "change": 0.25, "caption": "Tea"}


def test_a_card_states_its_row_limit_and_keeps_the_querys_order(draw):
    drawn = draw("table", "SELECT range AS n, range AS n FROM range(200000) ORDER BY 1 DESC")
    assert [row[0] for row in drawn["table"]["rows"]] == list(range(199_999, 199_499, -1))
    assert "first 500 rows" in drawn["remarks"][0]


def test_a_card_states_its_time_limit(draw, monkeypatch):
    monkeypatch.setattr(watchdog, "TIME_LIMIT_SECONDS", 0.2)
    with pytest.raises(EnclaveError, match=r"stopped after 0\.2 seconds"):
        draw("kpi", "SELECT sum(a.range * b.range) FROM range(900000) a, range(900000) b")


def test_values_of_any_type_can_be_shown(draw):
    sql = """SELECT now() AS moment, 'infinity'::DATE AS never, [1, 2] AS list, INTERVAL 2 DAY AS wait,
             date_trunc('month', DATE '2025-03-09') AS month, 2025 AS year, 1.5 AS unit_price, 3 AS units_sold"""
    table = draw("table", sql)["table"]
    assert isinstance(table["rows"][0][0], datetime)
    assert table["rows"][0][1:5] == [None, "[1, 2]", "2 days", date(2025, 3, 1)]
    assert [column["format"] for column in table["columns"][4:]] == ["month", "label", "money", "number"]


@pytest.mark.parametrize("month", ["date_trunc('month', order_date)", "strftime(order_date, '%Y-%m')"])
@pytest.mark.parametrize(("chart_type", "gap"), [("stacked_bar", 0), ("area", 0), ("line", None)])
def test_gaps_in_time_are_filled_so_that_stacks_hold(draw, month, chart_type, gap):
    sql = f"SELECT {month} AS m, region, sum(revenue) AS revenue FROM orders GROUP BY ALL ORDER BY 3"
    chart = draw("chart", sql, chart_type=chart_type, x="m", y=["revenue"], series="region")["chart"]
    assert axis(chart) == ["2025-01-01", "2025-02-01", "2025-03-01"]
    assert list(series(chart).items()) == [("North", [100, gap, 60]), ("South", [40, gap, gap])]


@pytest.mark.parametrize(
    ("xs", "hint", "grain", "length"),
    [
        ([date(2024, 1, 1), date(2025, 1, 1)], None, "month", 13),
        ([date(2024, 1, 1), date(2025, 1, 1)], "year", "year", 2),
        (["2025-Q1", "2025-Q3"], None, "quarter", 3),
        (["2025-W01", "2025-W03"], None, "week", 3),
        ([date(2025, 3, 3), date(2025, 3, 10)], None, "day", 8),
        ([date(2025, 3, 3), date(2025, 3, 4), None], "month", "day", 3),
        ([date(1, 1, 2), date(9999, 1, 3)], None, "day", 2),
        (["2025-13", "2025-14"], None, None, 2),
    ],
)
def test_an_axis_of_time_gets_the_right_steps(xs, hint, grain, length):
    chart = charts.chart("line", [(x, "s", 1) for x in xs], grain=hint)
    assert (chart["grain"], len(axis(chart))) == (grain, length)


def test_the_best_days_stay_a_ranking():
    days = [date(2025, 3, day) for day in (9, 2, 30, 14, 5)]
    assert axis(charts.chart("bar", [(day, "s", -n) for n, day in enumerate(days)])) == list(map(str, days))


def test_too_many_series_are_added_up_only_in_a_stack():
    points = [("x", f"s{n}", n) for n in range(1, 13)]
    stack, lines = charts.chart("stacked_bar", points), charts.chart("line", points)
    assert sum(values[0] for values in series(stack).values()) == 78
    assert (len(series(stack)), len(series(lines)), lines["remarks"]) == (8, 8, ["The 8 largest of 12 series."])


def test_a_pie_says_what_it_cannot_show():
    pie = charts.chart("pie", [("a", "s", 5), ("b", "s", -2), ("c", "s", float("nan"))])
    assert series(pie) == {"s": [{"name": "a", "value": 5}]}
    assert "below zero" in pie["remarks"][0]


def test_highlights_find_their_period_or_say_that_they_did_not():
    points = [(date(2025, month, 1), "s", 1) for month in (1, 2, 3)]
    chart = charts.chart("bar", points, marks=["2025-03", "2025-01-15", "2024"])
    assert (chart["marked"], chart["remarks"]) == (
        ["2025-03-01", "2025-01-01"],
        ["Highlighted, but not on this chart: 2024."],
    )


def test_a_waterfall_may_cross_zero():
    bars = charts.waterfall(("Before", 10), [("Fall", -12)], ("After", -2), "money")["option"]["series"][0]["data"]
    assert [bar["value"][1:] for bar in bars] == [[0, 10], [10, -2], [0, -2]]


@pytest.mark.parametrize(("rise_is_bad", "roles"), [(False, ["good", "bad"]), (True, ["bad", "good"])])
def test_a_waterfall_knows_which_way_is_good_news(rise_is_bad, roles):
    chart = charts.waterfall(("Before", 5), [("Up", 3), ("Down", -1)], ("After", 7), "money", rise_is_bad=rise_is_bad)
    assert [bar["role"] for bar in chart["option"]["series"][0]["data"]] == ["total", *roles, "total"]


def test_text_that_pyecharts_would_take_for_javascript_stays_text():
    name = "--x_x--0_0--alert(1)--x_x--0_0--"
    assert list(series(json.loads(json.dumps(charts.chart("bar", [(name, name, 1)]))))) == [name]


def test_a_note_has_markdown_but_no_html_image_or_link():
    raw = "<script>x</script> ![a](http://example.test/a.png) [b](javascript:c)"
    (paragraph,) = notes.render(f"**bold** {raw}")
    assert [part for part in paragraph["children"] if part] == [
        {"tag": "strong", "start": None, "children": ["bold"]},
        f" {raw}",
    ]
    assert json.dumps(notes.render("*" * 4000 + "deep" + "*" * 4000)).count("deep") == 1


def test_guided_cards_agree_with_the_shops_totals(draw, shop):
    with shop.read() as db:
        measures, dimensions = recipes.offered(db)
    totals = {name: draw("kpi", recipes.CardRecipe(name).sql)["kpi"]["value"] for name in measures}
    assert totals == {
        "revenue": 200,
        "units": 6,
        "orders": 3,
        "customers": 2,
        "order_value": pytest.approx(200 / 3),
        "returns": 25,
    }
    assert "channel" not in dimensions
    for by in recipes.DIMENSIONS:
        assert sum(row[-1] for row in draw("table", recipes.CardRecipe("revenue", by).sql)["table"]["rows"]) == 200
    assert draw("table", recipes.CardRecipe("revenue", "customer").sql)["table"]["rows"][0] == ["Anna Quill", 160]
