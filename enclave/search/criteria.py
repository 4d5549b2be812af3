"""The criteria of a search. Each is one chip on the page, and can be removed by itself."""

import re
from collections.abc import Iterable
from decimal import Decimal
from typing import Annotated, Literal, TypeVar

from pydantic import BaseModel, Field

from enclave.base import formats
from enclave.search.items import Item
from enclave.search.words import key

Order = Literal["cheapest", "most_expensive", "best_rated", "fastest_delivery"]
# A subject names the goods and is required. A detail filters only if some candidate has it. An aside only ranks.
Role = Literal["subject", "detail", "aside"]

PRICE, RATING, LEAD_TIME = "price", "rating", "lead_time_days"


class Keyword(BaseModel, frozen=True, defer_build=True):
    """Words that the item should have, or any one of several."""

    kind: Literal["keyword"] = "keyword"
    values: tuple[str, ...]
    role: Role = "subject"

    def label(self, currency: str | None) -> str:
        return " or ".join(self.values)


class Wish(BaseModel, frozen=True, defer_build=True):
    """A stated attribute, with the values that would do."""

    kind: Literal["attribute"] = "attribute"
    attribute: str
    values: tuple[str, ...]
    # Whether the item must record the value as this attribute. Otherwise a mention in its title is enough.
    exact: bool = False

    def label(self, currency: str | None) -> str:
        return f"{self.attribute}: {' or '.join(self.values)}"


class Exclusion(BaseModel, frozen=True, defer_build=True):
    kind: Literal["refusal"] = "refusal"
    value: str
    # The attribute that usually has this value. The value is refused in titles and other attributes too.
    attribute: str | None = None
    # Other forms of the word, such as "striped" for "stripes".
    forms: tuple[str, ...] = ()

    def label(self, currency: str | None) -> str:
        return f"not from {self.value}" if self.attribute == "supplier" else f"no {self.value}"

    def rules_out(self, item: Item) -> bool:
        supplier = key(item.supplier or "")
        if supplier == key(self.value) or (self.attribute == "supplier" and f" {key(self.value)} " in f" {supplier} "):
            return True
        # A description may list every colour that there is, so it counts only where the attribute is not recorded.
        recorded = item.prose and key(self.attribute or "") in map(key, item.facts)
        text = item.text if recorded else item.text + item.prose
        return any(_affirms(text, phrase) for phrase in (key(self.value), *self.forms))


class Limit(BaseModel, frozen=True, defer_build=True):
    """Bounds, both inclusive, on the price, the rating, the lead time, or a measure in some unit such as "inch"."""

    kind: Literal["limit"] = "limit"
    attribute: str
    low: Decimal | None = None
    high: Decimal | None = None

    def label(self, currency: str | None) -> str:
        low, high = (
            formats.money(bound, currency) if self.attribute == PRICE else formats.number(bound)
            for bound in (self.low, self.high)
        )
        span = f"up to {high}" if self.low is None else f"at least {low}" if self.high is None else f"{low} to {high}"
        wordings = {PRICE: span, RATING: f"rated {span}", LEAD_TIME: f"arrives in {span} days"}
        return wordings.get(self.attribute, f"{span} {self.attribute}")

    def admits(self, item: Item) -> bool:
        """An item that lacks the figure is outside the limit."""
        if self.attribute in (PRICE, RATING, LEAD_TIME):
            figures = [] if (figure := getattr(item, self.attribute)) is None else [str(figure)]
        else:
            figures = re.findall(rf" (\d+(?:\.\d+)?) {re.escape(key(self.attribute))}(?= )", item.text)
        return any(
            (self.low is None or figure >= self.low) and (self.high is None or figure <= self.high)
            for figure in map(Decimal, figures)
        )


class Ordering(BaseModel, frozen=True, defer_build=True):
    kind: Literal["ordering"] = "ordering"
    order: Order

    def label(self, currency: str | None) -> str:
        return f"{self.order.replace('_', ' ')} first"


class NoPreference(BaseModel, frozen=True, defer_build=True):
    kind: Literal["no_preference"] = "no_preference"
    # None stands for every attribute, and so for no questions at all.
    attribute: str | None = None

    def label(self, currency: str | None) -> str:
        return f"any {self.attribute}" if self.attribute else "no other preference"


Criterion = Annotated[Keyword | Wish | Exclusion | Limit | Ordering | NoPreference, Field(discriminator="kind")]

C = TypeVar("C", bound=Criterion)


def of_kind(kind: type[C], criteria: Iterable[Criterion]) -> list[C]:
    return [criterion for criterion in criteria if isinstance(criterion, kind)]


def has_role(criterion: Criterion, role: Role) -> bool:
    return isinstance(criterion, Keyword) and criterion.role == role


def values_of(criterion: Criterion) -> tuple[str, ...]:
    match criterion:
        case Keyword(values=values) | Wish(values=values):
            return values
        case Exclusion(value=value) | Ordering(order=value):
            return (value,)
    return ()


def attribute_of(criterion: Criterion) -> str | None:
    return None if isinstance(criterion, Keyword | Ordering) else criterion.attribute


def _affirms(text: str, phrase: str) -> bool:
    """Whether the text has the phrase other than to deny it: "sugar free" is just what "no sugar" asks for."""
    return f" {phrase} " in text and bool(
        re.search(rf"(?<! no)(?<! non)(?<! not)(?<! without) {re.escape(phrase)} (?!free )", text)
    )
