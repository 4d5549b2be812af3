"""Criteria that are given as arguments rather than in a sentence, and how newer criteria replace older ones."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from enclave.base.errors import EnclaveError
from enclave.base.spelling import did_you_mean
from enclave.search.catalogue import Attribute, Catalogue
from enclave.search.criteria import (
    PRICE,
    RATING,
    Criterion,
    Keyword,
    Limit,
    NoPreference,
    Order,
    Ordering,
    Wish,
    has_role,
    of_kind,
    values_of,
)
from enclave.search.parsing import refusal_of
from enclave.search.words import key

_NAMES_SHOWN = 30
# A new criterion of one of these kinds replaces an older one about the same attribute.
_ONE_PER_ATTRIBUTE = (Limit, Wish, NoPreference)


@dataclass(frozen=True)
class Filters:
    """Structured arguments. They win over whatever the sentence says."""

    min_price: Decimal | None = None
    max_price: Decimal | None = None
    min_rating: Decimal | None = None
    attributes: Mapping[str, Sequence[str]] = field(default_factory=dict)
    exclude: Sequence[str] = ()
    no_preference: Sequence[str] = ()
    sort: Order | None = None
    ask: bool = True

    def criteria(self, catalogue: Catalogue) -> list[Criterion]:
        if self.min_price is not None and self.max_price is not None and self.min_price > self.max_price:
            raise EnclaveError("`min_price` is above `max_price`, so nothing could be found.")
        criteria: list[Criterion] = [
            wish_for(get_attribute(catalogue, name), values) for name, values in self.attributes.items()
        ]
        criteria += [refusal_of(catalogue, value) for value in self.exclude if key(value)]
        criteria += [NoPreference(attribute=get_attribute(catalogue, name).name) for name in self.no_preference]
        if self.min_price is not None or self.max_price is not None:
            criteria.append(Limit(attribute=PRICE, low=self.min_price, high=self.max_price))
        if self.min_rating is not None:
            criteria.append(Limit(attribute=RATING, low=self.min_rating))
        if self.sort:
            criteria.append(Ordering(order=self.sort))
        return criteria if self.ask else [*criteria, NoPreference()]


def get_attribute(catalogue: Catalogue, name: str) -> Attribute:
    if attribute := catalogue.attribute(name):
        return attribute
    names = [attribute.name for attribute in sorted(catalogue.attributes, key=lambda each: -len(each.recorded))]
    hint = did_you_mean(name, names)
    raise EnclaveError(
        f"No item records an attribute {name[:60]!r}.{hint}", "not_found", attributes=names[:_NAMES_SHOWN]
    )


def wish_for(attribute: Attribute, values: Sequence[str]) -> Wish:
    """A value that no item records stands for the values that contain it, as "oak" does for "solid oak"."""
    spelt: list[str] = []
    for value in values:
        if same := attribute.spellings.get(key(value)):
            spelt.append(same)
        else:
            containing = [full for known, full in attribute.spellings.items() if f" {key(value)} " in f" {known} "]
            spelt += containing or [value]
    return Wish(attribute=attribute.name, values=tuple(dict.fromkeys(spelt)), exact=True)


def merged(older: Sequence[Criterion], newer: Sequence[Criterion]) -> list[Criterion]:
    """Both, except that the newer wins wherever the two speak of the same thing."""
    limits = {old.attribute: old for old in of_kind(Limit, older)}
    newer = [_within(limits.get(new.attribute), new) if isinstance(new, Limit) else new for new in newer]
    for new in newer:
        older = [left for old in older if (left := _left_of(old, new))]
    # Naming the goods again, as in "a brown belt", must not make a mere detail of them.
    named = [old.values for old in of_kind(Keyword, older) if old.role == "subject"]
    return list(
        dict.fromkeys([*older, *(new for new in newer if not (isinstance(new, Keyword) and new.values in named))])
    )


def without_value(criterion: Criterion, value: str) -> Criterion | None:
    """The criterion with one value removed, or None if that was its only value."""
    rest = tuple(other for other in values_of(criterion) if key(other) != key(value))
    if rest == values_of(criterion):
        return criterion
    return criterion.model_copy(update={"values": rest}) if rest else None


def _left_of(old: Criterion, new: Criterion) -> Criterion | None:
    """What remains of an older criterion once a newer one is added."""
    if isinstance(old, Ordering) and isinstance(new, Ordering):
        return None
    if isinstance(old, _ONE_PER_ATTRIBUTE) and isinstance(new, _ONE_PER_ATTRIBUTE):
        return None if key(old.attribute or "") == key(new.attribute or "") else old
    if (isinstance(old, Keyword) and isinstance(new, Keyword)) or has_role(new, "aside"):
        return old
    left: Criterion | None = old
    for value in values_of(new):
        left = left and without_value(left, value)
    return left


def _within(old: Limit | None, new: Limit) -> Limit:
    """A new upper bound keeps the old lower one, and the other way round, unless nothing would lie between them."""
    if old is None:
        return new
    low, high = (old.low if new.low is None else new.low), (old.high if new.high is None else new.high)
    return (
        new
        if low is not None and high is not None and low > high
        else Limit(attribute=new.attribute, low=low, high=high)
    )
