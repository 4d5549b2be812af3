"""What the dialog "Why did it change?" asks of Python."""

from collections.abc import Mapping
from dataclasses import asdict
from decimal import Decimal

from enclave import inventory
from enclave.analysis import explanation, one_offs, summary, wording
from enclave.analysis.explanation import Explanation
from enclave.analysis.metrics import METRICS, MetricName, is_recorded, recorded_metric
from enclave.analysis.one_offs import Particulars
from enclave.analysis.slices import PRODUCT, Lens, Slice
from enclave.board import charts
from enclave.board.cards import Format
from enclave.customers.names import shown_names
from enclave.periods import latest, require_trading_span, rolling
from enclave.store import Profile, Reader
from enclave.ui.page.actions import Actions

actions = Actions("why")

Fields = Mapping[str, object]
Label = dict[str, str | None]


@actions.read
def choices(db: Reader, period: str, against: str | None = None) -> Fields:
    """What the form offers, each a name and its title. The question's own periods are among them."""
    span = require_trading_span(db)
    fixed = [*latest(span, "month", 24)[::-1], *latest(span, "quarter", 8)[::-1]]
    periods = {choice.name: choice.title for choice in rolling.choices(span)} | {
        each.name: each.title for each in fixed
    }
    baselines = {"": "The period before", rolling.LAST_YEAR: "A year earlier"} | {
        each.name: each.title for each in fixed
    }
    for offered, name in ((periods, period), (baselines, against or "")):
        if name not in offered:
            title = rolling.resolve(name, span.last).title
            offered[name] = title[0].upper() + title[1:]
    return {
        "metrics": [(name, name.capitalize()) for name in METRICS if is_recorded(db, name)],
        "periods": list(periods.items()),
        "baselines": list(baselines.items()),
    }


@actions.read
def explain(
    db: Reader,
    period: str,
    against: str | None = None,
    metric: MetricName = "revenue",
    scope: Label | None = None,
    focus: Label | None = None,
) -> Fields:
    """`focus` is an alert's slice. If it is not a cause of the whole change, its own change is explained instead."""
    lens, measure = Lens.of_operator(db), recorded_metric(db, metric)
    periods = summary.compared(require_trading_span(db), period, against)
    found = explanation.explain(db, lens, measure, *periods, lens.resolve(db, scope or {}))
    if focus and focus not in (dict(cause.part) for cause in found.causes):
        found = explanation.explain(db, lens, measure, *periods, lens.resolve(db, focus))
    currency, causes = db.load(Profile).currency, [cause.part for cause in found.causes]
    titles = {part: _title(db, lens, part) for part in (*causes, *found.movers, *found.left_behind)}
    last_year = wording.last_year(found, explanation.change_a_year_earlier(db, lens, found))
    # Only an unusually large order is named: in a small change, even an ordinary one can make up a third.
    one_off = found.one_off
    order = one_offs.look_up(db, one_off.order, found.metric) if one_off and one_off.is_outsized else None
    return {
        "scope": [
            {"dimension": name, "value": value, "title": _title(db, lens, ((name, value),))}
            for name, value in found.scope
        ],
        "headline": wording.headline(found, currency),
        "periods": wording.comparison(found),
        "verdict": wording.verdict(found, titles, order, currency) + last_year,
        "format": _format(found),
        "where": _where(found, titles, order),
        "how": None if order else _how(found),
        "order": order and {**asdict(order), "customer": _customer(db, order)},
        "causes": [_row(found, part, titles[part]) for part in causes],
        "movers": [_row(found, part, titles[part]) for part in found.in_order(found.movers)],
        "out_of_stock": _out_of_stock(db, found),
    }


def _title(db: Reader, lens: Lens, part: Slice) -> str:
    """A slice's title, with a product's name in place of its id, even if another product has the same name."""
    names = {name: lens.product(db, value)[1] or value if name == PRODUCT and value else value for name, value in part}
    return wording.slice_title({name.removesuffix("_id"): value for name, value in names.items()})


def _customer(db: Reader, order: Particulars) -> str | None:
    return order.customer_id and shown_names(db, [order.customer_id])[order.customer_id]


def _format(found: Explanation) -> Format:
    return "money" if found.metric.is_money else "number"


def _row(found: Explanation, part: Slice, title: str) -> Fields:
    change = found.ledger.change(part)
    figures = {"before": change.before.value, "after": change.after.value, "difference": change.difference}
    return {
        "title": title,
        "dimensions": " and ".join(name.removesuffix("_id").replace("_", " ") for name, _ in part),
        "slice": dict(part),
        "bad": wording.is_bad(found.metric, change.difference),
        **figures,
    }


def _where(found: Explanation, titles: Mapping[Slice, str], order: Particulars | None) -> charts.Chart | None:
    steps = [(f"One {order.noun}", found.one_off.step)] if found.one_off and order else []
    steps += [(titles[cause.part], cause.step) for cause in found.causes]
    steps += [("Trading days" if found.days.is_regular else "Number of days", found.days.step)] * found.days_matter
    rest = found.change.difference - sum(step for _, step in steps)
    return _waterfall(found, [*steps, ("Everything else", rest)]) if steps else None


def _how(found: Explanation) -> charts.Chart | None:
    split = found.change.split()
    steps = [("Volume", split.volume), ("Price", split.price), ("Mix", split.mix)]
    return _waterfall(found, steps) if found.metric.is_money and split.volume != found.change.difference else None


def _waterfall(found: Explanation, steps: list[tuple[str, Decimal]]) -> charts.Chart:
    before, after = ("Before", found.change.before.value), ("After", found.change.after.value)
    return charts.waterfall(before, steps, after, _format(found), rise_is_bad=wording.is_bad(found.metric, Decimal(1)))


def _out_of_stock(db: Reader, found: Explanation) -> list[Fields]:
    changes = [cause.change for cause in found.causes] or [found.change]
    ids = dict.fromkeys(product for change in changes for product in found.out_of_stock_in(change))
    positions = inventory.positions(db, ids)
    return [{"product_id": each, "name": positions[each].name, "on_order": positions[each].on_order} for each in ids]
