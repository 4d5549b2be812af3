"""Tools that find what changed, and why."""

from typing import Annotated

from pydantic import BeforeValidator, Field

from enclave.analysis import disclosure
from enclave.analysis.anomalies import Direction, survey
from enclave.analysis.explanation import explain
from enclave.analysis.history import SearchGrain
from enclave.analysis.metrics import MetricName
from enclave.analysis.slices import Lens
from enclave.periods import FORMS, rolling
from enclave.privacy.replies import Answer
from enclave.store import Reader
from enclave.tools.arguments import Name
from enclave.tools.definition import read_tool

Metric = Annotated[MetricName, Field(description="margin is profit in money: revenue less cost.")]
SliceLabel = Annotated[
    dict[Name, Name | None] | None,
    Field(
        max_length=6,
        description='Look only inside this, like {"region": "EMEA"}. Keys: region, country, channel, source, '
        "category, supplier, product, product_id, segment, or another shared column.",
    ),
]
_DIRECTIONS = {"down": "fall", "up": "rise"}
AnyDirection = Annotated[Direction | None, BeforeValidator(lambda word: _DIRECTIONS.get(str(word), word))]


@read_tool("Find anomalies")
def find_anomalies(
    db: Reader,
    metric: Metric = "revenue",
    grain: SearchGrain | None = None,
    since: Annotated[Name | None, Field(description="A day or a period, like last-month.")] = None,
    direction: AnyDirection = None,
) -> Answer:
    """Start an investigation here. Lists the periods and slices that stand out, strongest first. Steady growth, seasons
    and noise do not, and an unfinished last period is judged on the days that it has.

    kind is fall, rise, new (a launch) or one_off (one order). change_pct is against what was expected, and an empty
    slice is the whole shop. The grain is month unless the shop is too young. Follow up with explain_change.
    For "is anything wrong?", try margin and returns too. A steady loss is no anomaly: find that with run_sql.
    """
    lens = Lens.of_agent(db)
    measure = disclosure.shared_metric(db, lens, metric)
    found = survey(db, lens, measure, grain, disclosure.first_day(db, since), direction)
    return disclosure.survey_reply(db, lens, measure, found)


@read_tool("Explain a change")
def explain_change(
    db: Reader,
    period: Annotated[Name, Field(description=f"Like {FORMS}. Or, from the newest order: {rolling.FORMS}.")],
    baseline: Annotated[Name | None, Field(description="A period, or last-year. Default: the one before.")] = None,
    metric: Metric = "revenue",
    slice: SliceLabel = None,  # noqa: A002
) -> Answer:
    """Says why a figure changed, in one call: searches every dimension and pair of dimensions for the slices that moved
    differently from the rest, strongest first, and names their products that are out of stock.

    With no causes, look at trading_days, one_off (one order makes a third of it) and movers (the plain biggest moves,
    which may overlap). left_behind did not follow the rest. volume, price and mix add up to the change.
    """
    lens = Lens.of_agent(db)
    measure = disclosure.shared_metric(db, lens, metric)
    after, before = disclosure.allowed_periods(db, lens, period, baseline)
    found = explain(db, lens, measure, after, before, lens.resolve(db, slice or {}))
    return disclosure.explanation_reply(db, lens, found)
