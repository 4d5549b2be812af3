"""The usual jobs, as prompts that an MCP client can offer. They hold nothing of any shop."""

from collections.abc import Mapping
from dataclasses import dataclass

from enclave.base.errors import EnclaveError


@dataclass(frozen=True)
class Argument:
    name: str
    description: str
    default: str


@dataclass(frozen=True)
class Prompt:
    name: str
    title: str
    description: str
    template: str
    arguments: tuple[Argument, ...] = ()


PROMPTS = (
    Prompt(
        "week_in_review",
        "The week in review",
        "Last week against the week before and last year, and what needs doing.",
        "Review last week for me. Together, call explain_change for last-week, again with the baseline last-year, "
        "find_anomalies by week since last-month, list_low_stock, and list_restock_orders for the open ones. Tell me "
        "how revenue went and what moved it, what is about to run out, and which deliveries are late. Put a chart of "
        "weekly revenue and a short note on the board. End with up to three things to do this week.",
    ),
    Prompt(
        "why_did_it_change",
        "Why did it change?",
        "Traces a change in a figure to its cause.",
        "Why did {figure} change in {period}? Start with explain_change. Say how much of it is trading days, a "
        "one-off order, a cause in some slice, or just the biggest movers, and look inside the largest cause if that "
        "would tell me more. Put a chart that shows it on the board. If stock is the cause, propose the restock.",
        (
            Argument("figure", "revenue, units, orders, margin or returns", "revenue"),
            Argument("period", "Such as last-month, last-week or 2025-03", "last-month"),
        ),
    ),
    Prompt(
        "plan_a_buy",
        "Plan a buy",
        "What to order so that the stock lasts, by supplier.",
        "Plan a buy from {supplier} that covers me until {until}. Call list_low_stock with that day as `until`; "
        "get_schema has the shop's last day. Tell me by supplier what it costs, what must be ordered first, and where "
        "an order is under the supplier's minimum. Then propose it with create_restock_order.",
        (
            Argument("until", "The day to last until, such as 31 December", "eight weeks after the newest order"),
            Argument("supplier", "One supplier, or empty for all", "all suppliers"),
        ),
    ),
)


def text(name: str, given: Mapping[str, str]) -> str:
    if not (prompt := next((each for each in PROMPTS if each.name == name), None)):
        raise EnclaveError(f"There is no prompt {name[:60]!r}.", "not_found")
    return prompt.template.format_map(
        {each.name: given.get(each.name, "").strip() or each.default for each in prompt.arguments}
    )
