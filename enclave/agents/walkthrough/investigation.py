"""Finds what stands out, traces its cause, puts it on the board, and proposes the restock."""

from dataclasses import dataclass
from datetime import date, timedelta

from enclave.agents.walkthrough import narration
from enclave.agents.walkthrough.narration import Slice
from enclave.agents.walkthrough.script import Body, Script, Walkthrough, escaped, listed
from enclave.base.formats import counted, money, number
from enclave.board.recipes import MEASURES
from enclave.periods import Period
from enclave.store import literal, quote

_GOODS = {"supplier", "category", "product", "product_id"}
# The share of some goods' revenue above which one region is their main market.
_MAIN_SHARE = 0.75
_RECENT = timedelta(60)
_PERIODS_CHARTED = 12
_LONGEST_NAME = 40


@dataclass(frozen=True)
class Finding:
    period: Period
    scope: Slice
    cause: Slice
    # The ids of the cause's products that have run out.
    out_of_stock: list[str]
    markdown: str
    metric: str


async def _investigate(script: Script) -> None:
    await script.say("First I ask what this shop records, and what stands out in its sales.")
    schema = await script.attempt("get_schema")
    currency = schema.get("currency")
    finding = await _find(script, schema) or await _look_at_last_month(script, schema)
    if finding:
        await script.say("I'll put that on your board. You see the cards' data, and I don't.")
        await _put_on_board(script, finding)
    await _restock(script, finding, currency)


async def _find(script: Script, schema: Body) -> Finding | None:
    """Looks for a fall in revenue in the last two months, or else a rise in returns, and explains it."""
    newest, currency = schema.get("last_day"), schema.get("currency")
    since = newest and str(date.fromisoformat(newest) - _RECENT)
    survey = await script.attempt("find_anomalies", since=since, direction="fall")
    if not survey.get("anomalies"):
        await script.say(escaped(survey.get("error") or "Nothing stands out as a recent fall in revenue."))
        return await _find_returns(script, since, currency) if survey["ok"] else None
    anomaly = survey["anomalies"][0]
    period, scope, change = Period.parse(anomaly["period"]), anomaly["slice"], anomaly["change_pct"]
    distance = f"{number(abs(change), 0)}% {'below' if change < 0 else 'above'}" if change else "far from"
    what = f"In {period.title}, revenue from **{escaped(narration.name(scope))}** was **{distance}** what was expected."
    await script.say(what)
    if region := await _main_region(script, period, scope):
        await script.say(f"Most of that is sold in **{escaped(region)}**, so I look at what happened there.")
        scope = {"region": region}
    return await _explain(script, period, scope, what, currency)


async def _find_returns(script: Script, since: str | None, currency: str | None) -> Finding | None:
    survey = await script.attempt("find_anomalies", metric="returns", since=since, direction="rise")
    if not (anomaly := next(iter(survey.get("anomalies", ())), None)):
        return None
    period, scope = Period.parse(anomaly["period"]), anomaly["slice"]
    what = f"In {period.title}, **returns** from {escaped(narration.name(scope))} were well above what was expected."
    await script.say(what)
    return await _explain(script, period, scope, what, currency, "returns")


async def _look_at_last_month(script: Script, schema: Body) -> Finding | None:
    """For a shop in which nothing stands out, if it has two whole months to compare."""
    if not schema.get("last_day"):
        return None
    first, last = (date.fromisoformat(schema[day]) for day in ("first_day", "last_day"))
    month = Period.around(last + timedelta(days=1), "month").previous()
    if month.previous().first < first:
        return None
    what = f"{month.title} is the last whole month."
    await script.say(f"{what} I compare it with the one before.")
    return await _explain(script, month, {}, what, schema["currency"])


async def _explain(
    script: Script, period: Period, scope: Slice, what: str, currency: str | None, metric: str | None = None
) -> Finding:
    explanation = await script.attempt("explain_change", period=period.name, metric=metric, slice=scope or None)
    cause: Body = next((each for each in explanation.get("causes", ()) if not each.get("against_change")), {})
    why = (
        narration.explained(explanation, scope, cause, currency) if explanation["ok"] else escaped(explanation["error"])
    )
    if sold_out := (cause or explanation).get("out_of_stock", []):
        why += (
            f" {listed([escaped(each['name']) for each in sold_out])} {'are' if sold_out[1:] else 'is'} out of stock."
        )
    await script.say(why)
    return Finding(
        period,
        scope,
        cause.get("slice", {}),
        [each["product_id"] for each in sold_out],
        f"{what}\n\n{why}",
        metric or "revenue",
    )


async def _main_region(script: Script, period: Period, goods: Slice) -> str | None:
    """The region that buys most of some goods, if one does."""
    if not goods or not goods.keys() <= _GOODS:
        return None
    days = Period.spanning([period.previous(), period])
    cells = (
        f"SELECT region, date_trunc('{period.grain}', order_date), sum(revenue) AS revenue FROM orders "
        f"WHERE {_condition(goods)} AND {days.sql} GROUP BY ALL"
    )
    sql = f"SELECT region, sum(revenue) / sum(sum(revenue)) OVER () AS share FROM ({cells}) GROUP BY region"
    shares = (await script.attempt("run_sql", sql=sql)).get("rows", ())
    return next((region for region, share in shares if (share or 0) > _MAIN_SHARE), None)


async def _put_on_board(script: Script, finding: Finding) -> None:
    await script.use("open_view", view="analytics")
    titles = {card.get("title") for card in (await script.use("read_dashboard"))["cards"]}
    grain, name = finding.period.grain or "month", narration.name(finding.scope)[:_LONGEST_NAME]
    if (title := f"{finding.metric.capitalize()} from {name}, to {finding.period.title}") not in titles:
        drawing = {
            "chart_type": "stacked_bar",
            "x": grain,
            "y": finding.metric,
            "series": "part" if finding.cause else None,
        }
        chart = await script.attempt("add_chart", title=title, sql=_chart_sql(finding, grain), span=7, **drawing)
        if chart["ok"]:
            await script.attempt("highlight_points", id=chart["id"], values=[str(finding.period.first)])
    if (title := f"What happened in {finding.period.title}") not in titles:
        await script.attempt("add_note", title=title, markdown=finding.markdown, span=5)


async def _restock(script: Script, finding: Finding | None, currency: str | None) -> None:
    await script.say("Now for the stock.")
    supplier = {**finding.scope, **finding.cause}.get("supplier") if finding and finding.out_of_stock else None
    stock = await script.use("list_low_stock", supplier=supplier)
    low = [product for product in stock["products"] if product["suggested_quantity"]]
    if not low:
        note = stock.get("note", "").replace("The operator", "You")  # it is written for an agent to read
        await script.say(escaped(note or "Nothing needs ordering, so I have no change to propose."))
        return
    culprits = [product for product in low if finding and (supplier or product["product_id"] in finding.out_of_stock)]
    if finding and culprits:
        reason = f"Running out of these cost revenue from {narration.name(finding.scope)} in {finding.period.title}."
    else:
        reason = "These are below their reorder levels."
    lines = [{"product_id": each["product_id"], "quantity": each["suggested_quantity"]} for each in culprits or low]
    await script.say(f"I propose to restock {counted(len(lines), 'product')}. Nothing changes unless you approve.")
    if done := await script.propose("create_restock_order", lines=lines, reason=reason):
        cost = "" if done.get("total_cost") is None else f", for {money(done['total_cost'], currency)}"
        await script.say(f"Raised {listed([order['id'] for order in done['orders']])}{cost}. See Restock orders.")


def _chart_sql(finding: Finding, grain: str) -> str:
    first = finding.period
    for _ in range(_PERIODS_CHARTED - 1):
        first = first.previous()
    figure = f"{MEASURES[finding.metric].sql} AS {finding.metric}"
    cause = literal(narration.name(finding.cause))
    part = f"CASE WHEN {_condition(finding.cause)} THEN {cause} ELSE 'The rest' END AS part, " if finding.cause else ""
    return (
        f"SELECT date_trunc('{grain}', order_date) AS {grain}, {part}{figure}\n"
        "FROM orders\n"
        f"WHERE {_condition(finding.scope)} AND order_date BETWEEN '{first.first}' AND '{finding.period.last}'\n"
        "GROUP BY ALL"
    )


def _condition(part: Slice) -> str:
    def test(key: str, value: str | None) -> str:
        equals = f"{quote(key)} IS NULL" if value is None else f"{quote(key)} = {literal(value)}"
        return f"customer_id IN (SELECT customer_id FROM customers WHERE {equals})" if key == "segment" else equals

    return " AND ".join(test(key, value) for key, value in part.items()) or "true"


INVESTIGATION = Walkthrough("A scripted investigation", "Watch an investigation", _investigate)
