"""Items side by side, and the cheaper ones that could stand in for an item."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

from enclave import search
from enclave.base import formats
from enclave.purchasing.cart import can_be_bought
from enclave.purchasing.rules import Rules
from enclave.search import Catalogue, Exclusion, Item, Search, of_kind
from enclave.search.catalogue import Pool
from enclave.search.words import key
from enclave.store import Reader

MOST_ALTERNATIVES = 6
# An alternative must be at least this share as alike as the most alike item, or it is a different kind of goods.
_ALIKE_ENOUGH = 0.5
_NOT_QUALITIES = ("category", "brand", "supplier")


@dataclass(frozen=True)
class Alternative:
    item: Item
    saves: Decimal
    gives_up: list[str]


def side_by_side(items: Sequence[Item]) -> dict[str, list[str | None]]:
    """Each attribute that any of them records, with every item's value. Those that differ come first."""
    facts = [_facts(item) for item in items]
    names = {spelling: name for each in reversed(facts) for spelling, (name, _) in each.items()}
    rows = {
        name: [", ".join(each[spelling][1]) if spelling in each else None for each in facts]
        for spelling, name in names.items()
    }
    return dict(sorted(rows.items(), key=lambda row: (not differs(row[1]), row[0])))


def differs(values: Sequence[str | None]) -> bool:
    return len({frozenset(key(value or "").split()) for value in values}) > 1


def alternatives(db: Reader, item: Item) -> list[Alternative]:
    """The most alike first. None breaks a rule, or has what the current search refused."""
    catalogue, rules = search.load_catalogue(db), db.load(Rules)
    refusals = [each for each in of_kind(Exclusion, db.load(Search).criteria) if not each.rules_out(item)]
    likeness = _likeness(catalogue, item)
    # The item's own variants do not set the bar, because they are so alike that nothing else would reach it.
    others = (alike for place, alike in likeness.items() if _model(catalogue.items[place]) != _model(item))
    least = _ALIKE_ENOUGH * max(others, default=0)
    found = []
    for place, alike in likeness.items():
        other = catalogue.items[place]
        saves = (item.price or Decimal(0)) - (other.price or 0)
        refused = rules.broken_by(other) or any(refusal.rules_out(other) for refusal in refusals)
        if alike >= least and saves > 0 and can_be_bought(other) and not refused:
            found.append((alike, Alternative(other, saves, list(_given_up(catalogue, item, other)))))

    def sort_key(pair: tuple[float, Alternative]) -> tuple[float, ...]:
        alike, each = pair
        preferred = search.order_key(rules.priority, each.item) if rules.priority else 0
        return (len(each.gives_up), -round(alike, 1), preferred, -float(each.saves))

    return [each for _, each in sorted(found, key=sort_key)[:MOST_ALTERNATIVES]]


def _likeness(catalogue: Catalogue, item: Item) -> dict[int, float]:
    """Scores the other items of the category by the title words that they share with this one.

    A word weighs more the more it is confined to the category: "desk" much, and the name of a product line little.
    """
    category = catalogue.attribute("category")
    peers: Pool = category.holding(item.category) if category and item.category else catalogue.everything
    peers = peers - {catalogue.places[item.id]}
    # A word that is an attribute's value says what the item is like, and an alternative may give that up.
    qualities = {
        word for name, values in item.facts.items() if name != "category" for word in key(" ".join(values)).split()
    }
    likeness = dict.fromkeys(sorted(peers), 0.0) if item.category else {}
    for word in dict.fromkeys(item.title.split()):
        holders = catalogue.with_words(word)
        if word.isalpha() and word not in qualities and holders:
            weight = (len(holders & peers) / len(holders)) ** 2
            for place in sorted(holders & peers):
                if f" {word} " in catalogue.items[place].title:
                    likeness[place] = likeness.get(place, 0) + weight
    return likeness


def _model(item: Item) -> str:
    """The name without its variant: "Tee" for "Tee - Red / S"."""
    return item.name.partition(" - ")[0]


def _given_up(catalogue: Catalogue, item: Item, other: Item) -> Iterator[str]:
    theirs = _facts(other)
    for spelling, (name, values) in _facts(item).items():
        attribute = catalogue.attribute(name)
        if name in _NOT_QUALITIES or not (attribute and attribute.is_choice):
            continue
        kept = theirs[spelling][1] if spelling in theirs else ()
        if lost := ", ".join(value for value in values if key(value) not in map(key, kept)):
            instead = ", ".join(value for value in kept if key(value) not in map(key, values))
            yield f"{name}: {instead}, not {lost}" if instead else f"{name}: {lost} is not listed"
    if item.rating is not None and (other.rating or 0) < item.rating:
        yield f"rated {other.rating:g}, not {item.rating:g}" if other.rating else f"no rating, against {item.rating:g}"
    if item.lead_time_days is not None and (other.lead_time_days or 0) > item.lead_time_days:
        yield f"arrives in {other.lead_time_days} days, not {item.lead_time_days}"
    if (other.pack_size or 1) > (item.pack_size or 1):
        yield f"comes in packs of {formats.number(other.pack_size)}"


def _facts(item: Item) -> dict[str, tuple[str, Sequence[str]]]:
    """Each attribute's name and values, by the name's key, so that "Colour" and "color" match."""
    return {key(name): (name, values) for name, values in item.facts.items()}
