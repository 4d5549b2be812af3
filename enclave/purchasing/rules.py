"""The operator's purchasing rules, and what goes against them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from enclave import search
from enclave.base import formats
from enclave.purchasing.delivery import Speed
from enclave.purchasing.rules_text import RulesText
from enclave.search import Exclusion, Item, Limit, Order
from enclave.search.words import key
from enclave.store import Profile, Reader
from enclave.store.bulk import ONE_OF, as_json


class _Rule(BaseModel, frozen=True, defer_build=True):
    def admits(self, item: Item, quantity: Decimal) -> bool:
        return True


class Budget(_Rule, frozen=True):
    kind: Literal["budget"] = "budget"
    amount: Decimal

    def label(self, currency: str | None) -> str:
        return f"budget {formats.money(self.amount, currency)} with delivery"


class Without(_Rule, frozen=True):
    kind: Literal["without"] = "without"
    refusal: Exclusion
    # Whether some item had the refused word when the rule was read.
    known: bool = True

    def label(self, currency: str | None) -> str:
        return self.refusal.label(currency)

    def admits(self, item: Item, quantity: Decimal) -> bool:
        return not self.refusal.rules_out(item)


class Only(_Rule, frozen=True):
    kind: Literal["only"] = "only"
    attribute: str
    values: tuple[str, ...]

    def label(self, currency: str | None) -> str:
        return f"only {self.attribute}: {' or '.join(self.values)}"

    def admits(self, item: Item, quantity: Decimal) -> bool:
        recorded = (values for name, values in item.facts.items() if key(name) == key(self.attribute))
        return not set(map(key, self.values)).isdisjoint(key(value) for values in recorded for value in values)


class Within(_Rule, frozen=True):
    """A limit on each item's price, rating or lead time."""

    kind: Literal["within"] = "within"
    limit: Limit
    # The one category that it is about, as in "chairs under $200 each".
    category: str | None = None

    def label(self, currency: str | None) -> str:
        each = " each" if self.limit.attribute == search.PRICE else ""
        return f"{f'{self.category}: ' if self.category else ''}{self.limit.label(currency)}{each}"

    def admits(self, item: Item, quantity: Decimal) -> bool:
        return self.limit.admits(item) or (self.category is not None and key(self.category) != key(item.category or ""))


class MostUnits(_Rule, frozen=True):
    kind: Literal["most_units"] = "most_units"
    units: Decimal

    def label(self, currency: str | None) -> str:
        return f"at most {formats.number(self.units)} of any item"

    def admits(self, item: Item, quantity: Decimal) -> bool:
        return quantity <= self.units


class NoExpress(_Rule, frozen=True):
    kind: Literal["no_express"] = "no_express"

    def label(self, currency: str | None) -> str:
        return "standard delivery only"


class Priority(_Rule, frozen=True):
    """Guides the choice, and forbids nothing."""

    kind: Literal["priority"] = "priority"
    order: Order

    def label(self, currency: str | None) -> str:
        return f"prefer {self.order.replace('_', ' ')}"


Rule = Annotated[Budget | Without | Only | Within | MostUnits | NoExpress | Priority, Field(discriminator="kind")]


@dataclass(frozen=True)
class Breach:
    rule: Rule
    text: str
    # None where it is the order as a whole that breaks the rule.
    item_id: str | None = None


class Rules(RulesText, frozen=True):
    rules: tuple[Rule, ...] = ()
    # The parts of the text from which no rule could be read. Like the text, they never reach an agent.
    unread: tuple[str, ...] = ()

    @property
    def budget(self) -> Budget | None:
        return next((rule for rule in self.rules if isinstance(rule, Budget)), None)

    @property
    def priority(self) -> Order | None:
        return next((rule.order for rule in self.rules if isinstance(rule, Priority)), None)

    @property
    def shown_to_agents(self) -> list[Rule]:
        """All but the refusals that matched nothing in the catalogue, since those may quote private words."""
        return [rule for rule in self.rules if not isinstance(rule, Without) or rule.known]

    def broken_by(self, item: Item, quantity: Decimal = Decimal(0)) -> list[Rule]:
        return [rule for rule in self.rules if not rule.admits(item, quantity)]

    def breaches(
        self, lines: Sequence[tuple[Item, Decimal]], total: Decimal, speed: Speed, currency: str | None
    ) -> list[Breach]:
        found = []
        if (budget := self.budget) and total > budget.amount:
            cost, allowed, over = (formats.money(n, currency) for n in (total, budget.amount, total - budget.amount))
            found.append(Breach(budget, f"{cost} is {over} over the {allowed} budget."))
        if speed == "express" and NoExpress() in self.rules:
            found.append(Breach(NoExpress(), "Express delivery goes against the rule “standard delivery only”."))
        return found + [
            Breach(rule, f"{item.name[:80]} goes against the rule “{rule.label(currency)}”.", item.id)
            for item, quantity in lines
            for rule in self.broken_by(item, quantity)
        ]


def objections(db: Reader, lines: Mapping[str, Decimal]) -> tuple[str, ...]:
    """Warnings for a restock of these quantities by product id, which would otherwise be a way round the rules."""
    rules = db.load(Rules)
    if not rules.rules:
        return ()
    items = search.find_items(db, lines)
    # A product whose name is withheld is not in the catalogue, and costs money all the same.
    costs = dict(db.rows(f"SELECT product_id, unit_cost FROM products WHERE product_id {ONE_OF}", [as_json(lines)]))
    costs |= {product_id: item.price for product_id, item in items.items()}
    total = sum(((cost or 0) * lines[product_id] for product_id, cost in costs.items()), Decimal(0))
    wanted = [(item, lines[product_id]) for product_id, item in items.items()]
    breaches = rules.breaches(wanted, total, "standard", db.load(Profile).currency)
    return tuple(f"Against the purchasing rules: {breach.text}" for breach in breaches)
