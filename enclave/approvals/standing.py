"""Standing approvals: rules by which the operator approves low-risk changes in advance.

A rule counts all that it has approved so far, so many small requests cannot add up past it.
"""

import secrets
from datetime import datetime
from decimal import Decimal
from typing import ClassVar, Self

from pydantic import BaseModel, Field, model_validator

from enclave.approvals.changes import Line, Preview, Scope
from enclave.base import clock, formats
from enclave.store import Document, Reader, Writer

RESTOCKS = Scope("restock", "Restock orders", "amount")
PRICES = Scope("price", "Price changes", "percent")
# All that the operator can approve in advance.
SCOPES = {scope.key: scope for scope in (RESTOCKS, PRICES)}


class Rule(BaseModel, frozen=True, defer_build=True):
    id: str = Field(default_factory=lambda: f"SA-{secrets.token_hex(3)}")
    # Its scope's key.
    subject: str
    supplier: str | None = None
    until: datetime | None = None
    # The most that its changes may cost together.
    amount: Decimal | None = Field(default=None, gt=0)
    # How far each price may move from what it was before this rule first changed it.
    percent: Decimal | None = Field(default=None, gt=0, le=100)

    # What the rule has approved so far.
    uses: int = 0
    spent: Decimal = Decimal(0)
    starting_prices: dict[str, Decimal] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _has_a_limit(self) -> Self:
        if not (self.supplier or self.until or getattr(self, self.scope.limit)):
            raise ValueError("a standing approval needs at least one limit")
        return self

    @property
    def scope(self) -> Scope:
        return SCOPES[self.subject]

    @property
    def lapsed(self) -> bool:
        return self.until is not None and clock.now() >= self.until

    def describe(self, currency: str | None) -> str:
        words = [self.scope.title]
        if self.supplier:
            words.append(f"for {self.supplier}")
        if self.amount:
            words.append(f"up to {formats.money(self.amount, currency)} in all")
        if self.percent:
            words.append(f"within {formats.number(self.percent)}%")
        if self.until:
            words.append(f"until {formats.moment(self.until)}")
        return " ".join(words)

    def covers(self, preview: Preview) -> bool:
        """Whether the rule approves this change. One with any warning always goes to the operator."""
        if self.lapsed or preview.scope != self.scope or preview.warnings or not preview.lines:
            return False
        effects = [line.effect(line.value) for line in preview.lines]
        if any(effect.warnings for effect in effects):
            return False
        if self.supplier and any(line.supplier != self.supplier for line in preview.lines):
            return False
        is_affordable = self.amount is None or (
            all(e.cost for e in effects) and self.spent + _cost(preview) <= self.amount
        )
        return is_affordable and all(map(self._within_percent, preview.lines))

    def after(self, preview: Preview) -> Self:
        """The rule with this change counted against its limits."""
        prices = {line.key: line.current_price for line in preview.lines if line.current_price}
        return self.model_copy(
            update={
                "uses": self.uses + 1,
                "spent": self.spent + _cost(preview),
                "starting_prices": prices | self.starting_prices,
            }
        )

    def _within_percent(self, line: Line) -> bool:
        if self.percent is None:
            return True
        # The current price counts too, so that the rule cannot undo a large change that the operator has made since.
        anchors = (self.starting_prices.get(line.key, line.current_price), line.current_price)
        return all(price and abs(line.value - price) * 100 <= price * self.percent for price in anchors)


class StandingRules(Document, frozen=True):
    key: ClassVar[str] = "standing_approvals"

    rules: tuple[Rule, ...] = ()


def in_force(db: Reader) -> list[Rule]:
    return [rule for rule in db.load(StandingRules).rules if not rule.lapsed]


def add(db: Writer, rule: Rule) -> None:
    db.save(StandingRules(rules=(*in_force(db), rule)))


def withdraw(db: Writer, rule_id: str) -> None:
    db.save(StandingRules(rules=tuple(rule for rule in in_force(db) if rule.id != rule_id)))


def use(db: Writer, preview: Preview) -> Rule | None:
    """Counts a change against the first rule that covers it, and returns that rule, if there is one."""
    rules = in_force(db)
    used = next((rule for rule in rules if rule.covers(preview)), None)
    if used:
        db.save(StandingRules(rules=tuple(rule.after(preview) if rule is used else rule for rule in rules)))
    return used


def _cost(preview: Preview) -> Decimal:
    return sum((line.effect(line.value).cost or Decimal(0) for line in preview.lines), Decimal(0))
