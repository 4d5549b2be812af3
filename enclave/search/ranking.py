"""BM25F over an item's title, facts and description. Equal requests always give equal orders."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice, pairwise

from enclave.search.catalogue import Catalogue, Pool
from enclave.search.criteria import Criterion, Exclusion, Keyword, Order, Ordering, Wish, has_role, of_kind
from enclave.search.items import Item
from enclave.search.words import key, split

K1, B = 1.2, 0.75
# What one mention counts for: in the title, as a whole attribute value, in any other fact, and anywhere else.
_TITLE, _VALUE, _FACT, _ELSEWHERE = 2.0, 2.0, 1.0, 0.2
# A bonus for two words side by side in the request's order, which ranks a "desk lamp" above a "lamp desk".
_PAIR = 0.3
_ASIDE = 0.5
_SINGLES_AHEAD = 3
_IN_BULK = frozenset("pack multipack box case carton bulk dozen wholesale several some".split())


@dataclass(frozen=True)
class _Term:
    text: str
    weight: float
    # For each item that has the term, its weighted frequency outside the title.
    mentions: dict[int, float]


def rank(catalogue: Catalogue, criteria: Sequence[Criterion], pool: Pool) -> list[int]:
    scores = dict.fromkeys(pool, 0.0)
    for term in _terms(catalogue, criteria, pool):
        for place in term.mentions:
            scores[place] += _score(catalogue, term, place)
    order = next((ordering.order for ordering in of_kind(Ordering, criteria)), None)

    def sort_key(place: int) -> tuple[float, ...]:
        item = catalogue.items[place]
        return (order_key(order, item) if order else 0, -scores[place], -(item.rating or 0), place)

    return sorted(pool, key=sort_key)


def singles_first(catalogue: Catalogue, request: str, criteria: Sequence[Criterion], ranked: list[int]) -> list[int]:
    """Moves a few items that are sold singly to the front, if one item is wanted and the best comes only in packs.

    Their titles must have every word of the subject that the best item's title has.
    """
    subject = [keyword for keyword in of_kind(Keyword, criteria) if keyword.role == "subject"]
    if not ranked or not subject or _is_for_several(request, subject) or catalogue.items[ranked[0]].is_sold_singly:
        return ranked
    named = [
        words
        for each in subject
        for value in each.values
        if (words := f" {key(value)} ") in catalogue.items[ranked[0]].title
    ]
    items = ((place, catalogue.items[place]) for place in ranked)
    singles = (place for place, item in items if item.is_sold_singly and all(words in item.title for words in named))
    ahead = list(islice(singles, _SINGLES_AHEAD))
    return ahead + [place for place in ranked if place not in ahead]


def score_parts(catalogue: Catalogue, criteria: Sequence[Criterion], place: int) -> dict[str, float]:
    """What each term adds to one item's score."""
    return {term.text: _score(catalogue, term, place) for term in _terms(catalogue, criteria, {place}) if term.mentions}


def order_key(order: Order, item: Item) -> float:
    """Lowest first. An item that lacks the figure comes last."""
    figure, sign = {
        "cheapest": (item.price, 1),
        "most_expensive": (item.price, -1),
        "best_rated": (item.rating, -1),
        "fastest_delivery": (item.lead_time_days, 1),
    }[order]
    return math.inf if figure is None else sign * float(figure)


def _is_for_several(request: str, subject: Sequence[Keyword]) -> bool:
    """It names a pack, or its subject is in the plural with no "a" or "one" before it, as in "a pair of scissors"."""
    words, heads = split(request), {key(value).rpartition(" ")[2] for value in subject[-1].values}
    is_plural = any(word.endswith("s") and key(word) != word and key(word) in heads for word in words)
    return not _IN_BULK.isdisjoint(map(key, words)) or (is_plural and {"a", "an", "one", "single"}.isdisjoint(words))


def _terms(catalogue: Catalogue, criteria: Sequence[Criterion], pool: Pool) -> list[_Term]:
    wanted = [criterion for criterion in criteria if isinstance(criterion, Keyword | Wish)]
    terms: dict[str, _Term] = {}
    for criterion in wanted:
        share = _ASIDE if has_role(criterion, "aside") else 1.0
        for value in criterion.values:
            close, anywhere = catalogue.with_words(value), catalogue.hinting_at(value)
            mentions = dict.fromkeys(pool & anywhere, _ELSEWHERE) | dict.fromkeys(pool & close, _FACT)
            for attribute in catalogue.attributes_with(value):
                mentions |= dict.fromkeys(pool & attribute.holding(value), _VALUE)
            terms.setdefault(value, _Term(value, share * _rarity(catalogue, close or anywhere), mentions))
    for first, second in pairwise(list(terms.values())):
        pair = f"{first.text} {second.text}"
        phrase = f" {key(pair)} "
        together = (place for place in first.mentions if phrase in catalogue.items[place].title)
        terms.setdefault(pair, _Term(pair, _PAIR * min(first.weight, second.weight), dict.fromkeys(together, 0.0)))
    # For "no sugar", items that say "sugar free" or the like rank higher.
    for value in (refusal.value for refusal in of_kind(Exclusion, criteria)):
        for denial in (f"no {value}", f"non {value}", f"{value} free", f"without {value}"):
            if saying_so := catalogue.mentioning(denial):
                mentions = dict.fromkeys(pool & saying_so, _FACT)
                terms.setdefault(denial, _Term(denial, _ASIDE * _rarity(catalogue, saying_so), mentions))
    return list(terms.values())


def _rarity(catalogue: Catalogue, holders: Pool) -> float:
    """BM25's inverse document frequency."""
    return math.log(1 + (len(catalogue.items) - len(holders) + 0.5) / (len(holders) + 0.5))


def _score(catalogue: Catalogue, term: _Term, place: int) -> float:
    title = catalogue.items[place].title
    frequency = term.mentions[place]
    # A title that repeats a word is no better an answer, so only its first mention counts.
    if f" {key(term.text)} " in title:
        frequency += _TITLE / (1 - B + B * (title.count(" ") - 1) / catalogue.title_length)
    return term.weight * frequency * (K1 + 1) / (frequency + K1)
