"""Which items meet the criteria, and what lifting each requirement would leave."""

import re
from collections import Counter
from collections.abc import Sequence

from enclave.search.catalogue import NOTHING, Catalogue, Pool, common
from enclave.search.criteria import Criterion, Exclusion, Keyword, Limit, Ordering, Wish, has_role, of_kind
from enclave.search.words import key

# How many items an answer brings.
ANSWER_SIZE = 10
# Cuts a value into the pieces that may match separately: "navy blue" also matches "blue, navy". The words of "27 inch",
# "usb c" and "non stick" must stay together.
_PIECES = re.compile(r"(?:(?:no|non|not|\w|\d\S*) )*\S+(?: free\b| (?:\w\w?|\d\S*)$)?")


def candidates(catalogue: Catalogue, criteria: Sequence[Criterion]) -> Pool:
    """The items that meet the criteria. No word of the subject is dropped to meet a limit or a refusal."""
    pool = _described(catalogue, criteria)
    for limit in of_kind(Limit, criteria):
        pool = {place for place in pool if limit.admits(catalogue.items[place])}
    for refusal in of_kind(Exclusion, criteria):
        suspects = set().union(*(catalogue.hinting_at(phrase) for phrase in (refusal.value, *refusal.forms)))
        pool = pool - {place for place in pool & suspects if refusal.rules_out(catalogue.items[place])}
    details = [keyword for keyword in of_kind(Keyword, criteria) if keyword.role == "detail"]
    pool = with_most([pool & _detailed(catalogue, detail) for detail in details]) or pool
    # Answers to questions are applied last, so that each leaves exactly the count that its option showed.
    return common([pool, *(having(catalogue, wish) for wish in of_kind(Wish, criteria) if wish.exact)])


def relaxations(catalogue: Catalogue, criteria: Sequence[Criterion]) -> list[tuple[Criterion, int]]:
    """Each requirement with the number of items there would be without it, the most helpful first."""
    lifted = [
        (criterion, len(candidates(catalogue, [other for other in criteria if other != criterion])))
        for criterion in criteria
        if isinstance(criterion, Wish | Exclusion | Limit) or has_role(criterion, "subject")
    ]
    # Dropping the subject always leaves the most items but is the least useful, so it goes after the others.
    return sorted(lifted, key=lambda pair: (pair[1] == 0, has_role(pair[0], "subject"), -pair[1]))


def having(catalogue: Catalogue, wanted: Keyword | Wish, *, loosely: bool = False) -> Pool:
    """The items that have any of the values. `loosely` also accepts a mention in a description, id or supplier."""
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
    """The items with a detail. Descriptions do not count, because they are long enough to have any stray word."""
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
    # Too few matches are topped up from descriptions. Not under an ordering, which could put such weak matches first.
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
