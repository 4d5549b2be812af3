"""The Overview's two charts.

Each comes with what a click should explain: `questions` by series and x value, and `whole` by x value alone.
"""

from collections.abc import Mapping

from enclave.analysis import figures, trends
from enclave.analysis.metrics import METRICS
from enclave.analysis.slices import Lens
from enclave.base import formats
from enclave.board import charts, plots
from enclave.board.charts import ChartPoint
from enclave.periods import Period, like_for_like, rolling
from enclave.store import Profile, Reader

_MOST_LINES = 6


def years(db: Reader, span: Period, year: int) -> Mapping[str, object]:
    """Revenue by month, in one year and the year before."""
    revenue = trends.two_years(db, span, year)
    places = {month: ChartPoint(x=f"{month.first:%b}", series=str(month.first.year)) for month in revenue}
    known = {(month.first.year, month.first.month): value for month, value in revenue.items()}
    months = {number: f"{span.first.replace(month=number, day=1):%b}" for number in range(1, 13)}
    points = [(x, str(each), known.get((each, number))) for each in (year, year - 1) for number, x in months.items()]
    chart = charts.chart("line", points, "money")
    partial = [
        month for month in revenue if span.last < month.last or (span.first - month.first).days > month.days // 4
    ]
    remarks = [_remark(db, span, month) for month in partial]
    questions: dict[str | None, dict[str, object]] = {}
    for month, place in places.items():
        against = rolling.LAST_YEAR if rolling.year_before(month).days_within(span) else None
        questions.setdefault(place["series"], {})[place["x"]] = {"period": month.name, "against": against}
    return {
        "kind": "years",
        "title": f"Revenue in {year} against {year - 1}",
        "chart": {**chart, "unfinished": [places[month] for month in partial], "remarks": remarks},
        "questions": questions,
        "whole": questions[str(year)],
    }


def parts(db: Reader, span: Period) -> Mapping[str, object]:
    """Recent revenue, split by one dimension such as region."""
    found = trends.revenue_trend(db, span)
    last = found.periods[-1]
    points = [(day, value if found.by else "Revenue", revenue) for day, value, revenue in found.points]
    is_tangled = len({series for _, series, _ in points}) > _MOST_LINES
    chart = charts.chart("stacked_bar" if is_tangled else "line", points, "money")
    if span.last < last.last:
        chart["remarks"].append(f"The last {last.grain} runs only to {formats.day(span.last)}.")
        chart["unfinished"] = [ChartPoint(x=str(last.first), series=None)]
    whole = {str(period.first): {"period": period.name} for period in found.periods}
    values = {value for _, value, _ in found.points if found.by}
    return {
        "kind": "parts",
        "title": f"Revenue by {f'{found.by} and ' if found.by else ''}{last.grain}",
        "chart": chart,
        "questions": {
            plots.label(value): {x: {**question, "scope": {found.by: value}} for x, question in whole.items()}
            for value in values
        },
        "whole": whole,
    }


def _remark(db: Reader, span: Period, month: Period) -> str:
    if span.last >= month.last:
        return f"{month.title} counts only from {formats.day(span.first)}."
    said = f"{month.title} runs only to {formats.day(span.last)}"
    both = like_for_like(month, span, rolling.year_before(month))
    if both[1].first < span.first:
        return f"{said}."
    lens = Lens.of_operator(db)
    totals = [figures.total(db, lens, METRICS["revenue"], each, ()) for each in both]
    if not all(totals):
        return f"{said}."
    now, then = (formats.round_money(total, db.load(Profile).currency) for total in totals)
    return f"{said}: {now} so far, against {then} on the same days a year earlier."
