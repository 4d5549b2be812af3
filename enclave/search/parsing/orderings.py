"""Which items should come first: "cheapest", "top rated", "by price, high to low"."""

import re
from typing import get_args

from enclave.search.criteria import Order, Ordering
from enclave.search.parsing.english import pattern, says
from enclave.search.parsing.sentence import Sentence, is_filler

# "Not the cheapest" asks for no ordering, and "suede looks cheap" is about suede.
_DENIED = r"<denial>(?: (?:want|need|be|the|an?|anything|<very>))*(?= $)"
_JUDGED = r" (\w+) (?:is|are|looks?|feels?|seems?)(?: <very>)* $"


def read_ordering(sentence: Sentence) -> None:
    """The first ordering wins, and a different one after it is unread."""
    first: Order | None = None
    while found := _next_ordering(sentence.text):
        said, order = found
        first = first or order
        if order != first:
            sentence.give_up(said[0].split())
        sentence.take_out(sentence.text[: said.start()].split(), said[0].split(), sentence.text[said.end() :].split())
    if not first and sentence.catalogue.has_ratings and says(sentence.tokens, r"the best \w+"):
        first = "best_rated"
    sentence.criteria += [Ordering(order=first)] if first else []


def _next_ordering(text: str) -> tuple[re.Match[str], Order] | None:
    """Of two that start at the same word, the longer."""
    found = [
        (said, order)
        for order in get_args(Order)
        for said in pattern(rf"(?<= )<{order}>(?: (?:ones? |options? )?first)?(?= )").finditer(text)
        if not says(text[: said.start()].split(), _DENIED)
        if not (judged := pattern(_JUDGED).search(text, 0, said.start())) or is_filler(judged[1])
    ]
    return min(found, key=lambda pair: (pair[0].start(), -pair[0].end()), default=None)
