"""Puts a reply of explain_change into words."""

from collections.abc import Mapping

from enclave.agents.walkthrough.script import Body, escaped
from enclave.base.formats import money, number

Slice = Mapping[str, str | None]


def explained(explanation: Body, scope: Slice, cause: Body, currency: str | None) -> str:
    sentences = [
        f"{explanation['metric'].capitalize()} from {escaped(name(scope))} {_movement(explanation, currency)}."
    ]
    if explanation.get("one_off") and not cause:
        sentences.append(
            "**A single order or credit** makes a third or more of that. I can't see it, but Overview shows you."
        )
    if cause:
        role = "The main cause is" if _is_most(cause, explanation) else "What stands out is"
        sentences.append(f"{role} **{escaped(name(cause['slice']))}**, which {_movement(cause, currency)}.")
    elif mover := next(iter(explanation["movers"]), None):
        sentences.append(
            f"The biggest mover is **{escaped(name(mover['slice']))}**, which {_movement(mover, currency)}."
        )
    if not cause and (days := explanation.get("trading_days")) and days["before"] != days["after"]:
        sentences.append(f"There were {days['after']} days with orders, against {days['before']}.")
    return " ".join(sentences)


def _is_most(cause: Body, whole: Body) -> bool:
    """Whether the cause accounts for at least half of the whole change."""
    if cause["before"] is None or cause["after"] is None:
        return False
    return bool(2 * abs(cause["after"] - cause["before"]) >= abs(whole["after"] - whole["before"]))


def _movement(figures: Body, currency: str | None) -> str:
    before, after, change = figures["before"], figures["after"], figures.get("change_pct")
    if before is None or after is None:
        return "changed by an amount that covers too few customers for me to see"
    how = f"**{'fell' if change < 0 else 'rose'} {number(abs(change), 0)}%**," if change and after else "went"
    return f"{how} from {money(before, currency)} to {money(after, currency)}"


def name(part: Slice) -> str:
    return ", ".join(value or f"orders with no {key}" for key, value in part.items()) or "the whole shop"
