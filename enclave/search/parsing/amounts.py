"""Writes every amount one way: "fifty bucks", "50 USD" and "$ 50" all become the single word "$50"."""

import re
from decimal import Decimal

from enclave.search.parsing.english import NUMBERS, pattern
from enclave.search.parsing.sentence import Sentence
from enclave.search.words import NUMBER, plain_number

_COUNT = rf"(?:{'|'.join(NUMBERS)}|hundred|thousand|grand)(?= )"
_SPELT = (
    rf"(?:an? (?=hundred|thousand|grand)|\d+ (?=hundred|thousand|grand))?{_COUNT}(?:(?:(?<=hundred) and)? {_COUNT})*"
)


def write_figures(sentence: Sentence) -> None:
    sentence.rewrite(_SPELT, _in_digits)
    sentence.rewrite(r"(within|in|under|than) a (day|week|dollar|buck|euro|pound)", r"\1 1 \2")
    if "weigh" not in sentence.text:
        sentence.rewrite(rf"({NUMBER}) pounds?", r"\1 $")
    sentence.rewrite(r"(\d+) (?:cents?|pence)", lambda said: f"$ {Decimal(said[1]) / 100}")
    sentence.rewrite(rf"(?:\$|<currency_code>) (\d{{1,3}} 000|{NUMBER})( k)?(?: <currency>)?", _amount)
    sentence.rewrite(rf"(\d{{1,2}} 000|{NUMBER})( k)? (?:\$|<currency>)", _amount)


def value_of(figure: str) -> Decimal:
    return Decimal(plain_number(figure.removeprefix("$")))


def _amount(said: re.Match[str]) -> str:
    written = said[1].replace(" ", "")
    # Hardly any price has three decimals, so "1.200 €" is twelve hundred.
    if re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", written):
        written = written.replace(".", "")
    return f"${value_of(written) * (1000 if said[2] else 1):f}"


def _in_digits(said: re.Match[str]) -> str:
    """Converts a spelt number only next to a limit's words, so that "the cheapest one" keeps its "one"."""
    total = group = 0
    for word in said[0].split():
        if word == "hundred":
            group = (group or 1) * 100
        elif word in ("thousand", "grand"):
            total, group = total + (group or 1) * 1000, 0
        else:
            group += int(word) if word.isdigit() else NUMBERS.get(word, 0)
    total += group
    is_bound = total >= 10 and pattern(" <before_amount> $").search(said.string, 0, said.start())
    is_counted = pattern(" <after_amount> ").match(said.string, said.end())
    return str(total) if (is_bound or is_counted) and said[0] != "grand" else said[0]
