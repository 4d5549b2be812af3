"""Which items should come first."""

from typing import get_args

from enclave.search.criteria import Order, Ordering
from enclave.search.parsing.english import pattern
from enclave.search.parsing.sentence import STOP, Sentence, joined


def read_ordering(sentence: Sentence) -> None:
    """Of several, the first wins. Of two readings of the same words, the longer does: "price, high to low"."""
    orders: list[Order] = []
    while said := _first_ordering(sentence.text):
        start, end, order = said
        # "Not the cheapest" asks for no order at all.
        denied = pattern(" <order_denied> $").search(sentence.text, 0, start)
        start = denied.start() if denied else start
        # The "nothing" of "nothing expensive or in suede" holds for both.
        is_shared = sentence.goes_on_with_or(end) and pattern(r"\b<denial> ").search(sentence.text, start, end)
        sentence.text = joined(
            [*sentence.text[:start].split(), STOP, *["not"] * bool(is_shared), *sentence.text[end:].split()]
        )
        orders += [] if denied else [order]
    if not orders and sentence.catalogue.has_ratings and pattern(r" the best \w").search(sentence.text):
        orders.append("best_rated")
    if orders:
        sentence.rewrite("sorted|ordered|ranked|starting|start|beginning", "")
        sentence.criteria.append(Ordering(order=orders[0]))


def _first_ordering(text: str) -> tuple[int, int, Order] | None:
    found = [
        (said.start(), said.end(), order)
        for order in get_args(Order)
        if (
            said := pattern(rf"(?<= )<{order}>(?: (?:ones? |options? )?(?:first|at the top|on top))?(?= )").search(text)
        )
    ]
    return min(found, key=lambda span: (span[0], -span[1]), default=None)
