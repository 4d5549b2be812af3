"""Which items meet the criteria, and what lifting each requirement would leave."""

import re
from collections import Counter
from collections.abc import Sequence

from enclave.search.catalogue import NOTHING, Catalogue, Pool, common
from enclave.search.criteria import Criterion, Exclusion, Keyword, Limit, Ordering, Wish, has_role, of_kind
from enclave.search.words import key

# How many items an answer brings.
ANSWER_SIZE = 10
# "27 inch", "usb c" and "non stick" mean nothing apart, while "navy blue" may be written "blue, navy".
_PIECES = re.compile(r"(?:(?:no|non|not|\w|\d\S*) )*\S+(?: free\b| (?:\w\w?|\d\S*)$)?")


def candidates(catalogue: Catalogue, criteria: Sequence[Criterion]) -> Pool:
    """No word of the subject is ever given up to meet a limit or a refusal: that is for the buyer to decide."""
    pool = _described(catalogue, criteria)
    for limit in of_kind(Limit, criteria):
        pool = {place for place in pool if limit.admits(catalogue.items[place])}
    for refusal in of_kind(Exclusion, criteria):
        suspects = set().union(*(catalogue.hinting_at(phrase) for phrase in (refusal.value, *refusal.forms)))
        pool = pool - {place for place in pool & suspects if refusal.rules_out(catalogue.items[place])}
    details = [keyword for keyword in of_kind(Keyword, criteria) if keyword.role == "detail"]
    pool = with_most([pool & _detailed(catalogue, detail) for detail in details]) or pool
    # Answers come last, so that each leaves just as many items as its option said.
    return common([pool, *(having(catalogue, wish) for wish in of_kind(Wish, criteria) if wish.exact)])


def relaxations(catalogue: Catalogue, criteria: Sequence[Criterion]) -> list[tuple[Criterion, int]]:
    """Each requirement with the number of items there would be without it, the most helpful first."""
    lifted = [
        (criterion, len(candidates(catalogue, [other for other in criteria if other != criterion])))
        for criterion in criteria
        if isinstance(criterion, Wish | Exclusion | Limit) or has_role(criterion, "subject")
    ]
    # Giving up what was asked for always leaves the most, and is the last thing that a buyer wants.
    return sorted(lifted, key=lambda pair: (pair[1] == 0, has_role(pair[0], "subject"), -pair[1]))


def having(catalogue: Catalogue, wanted: Keyword | Wish, *, loosely: bool = False) -> Pool:
    pools = [_having_value(catalogue, wanted, value, loosely) for value in wanted.values]
    return pools[0] if len(pools) == 1 else set().union(*pools)


def _having_value(catalogue: Catalogue, wanted: Keyword | Wish, value: str, loosely: bool) -> Pool:
    pieces = _PIECES.findall(key(value))
    said = common(map(catalogue.mentioning, pieces))
    hinted = catalogue.hinting_at(value) if loosely and pieces == key(value).split() else NOTHING
    if isinstance(wanted, Keyword):
        return said | hinted if hinted else said
    if not (attribute := catalogue.attribute(wanted.attribute)):
        return NOTHING if wanted.exact else said
    return attribute.holding(value) if wanted.exact else attribute.holding(value) | said | (hinted - attribute.recorded)


def _detailed(catalogue: Catalogue, detail: Keyword) -> Pool:
    """Descriptions do not count, as some of them would have any stray word of a request."""
    forms = tuple(form for value in detail.values for form in catalogue.forms(key(value)))
    return having(catalogue, Keyword(values=forms))


def _described(catalogue: Catalogue, criteria: Sequence[Criterion]) -> Pool:
    """The items with every word; failing those, the items with the stated attributes and most words of the subject."""
    subject = [keyword for keyword in of_kind(Keyword, criteria) if keyword.role == "subject"]
    stated = [wish for wish in of_kind(Wish, criteria) if not wish.exact]
    wanted: list[Keyword | Wish] = [*subject, *stated]
    if not wanted:
        return catalogue.everything
    close = common(having(catalogue, each) for each in wanted)
    # Relevance puts a passing mention last, where an ordering by price might put it first.
    if len(close) >= (1 if of_kind(Ordering, criteria) else ANSWER_SIZE):
        return close
    pools = [having(catalogue, wish, loosely=True) for wish in stated]
    if subject:
        pools.append(with_most([having(catalogue, keyword, loosely=True) for keyword in subject]))
    return common(pools)


def with_most(pools: Sequence[Pool]) -> Pool:
    """The items that are in as many of the pools as any item is."""
    if everywhere := common(pools):
        return everywhere
    counts = Counter(place for pool in pools for place in pool)
    most = max(counts.values(), default=0)
    return {place for place, count in counts.items() if count == most}
