"""Writes every amount one way: "fifty bucks", "50 USD" and "$ 50" all become the single word "$50"."""

import re
from decimal import Decimal

from enclave.search.parsing.english import NUMBERS
from enclave.search.parsing.sentence import Sentence, phrases
from enclave.search.words import NUMBER, plain_number

_CODES = phrases("usd, eur, gbp, cad, aud, nzd, chf, jpy, inr, sek, nok, dkk")
_CURRENCY = phrases(rf"dollars?, us dollars?, bucks?, euros?, quid, yen, rupees?, francs?, kron(?:or|er), {_CODES}")
_COUNT = phrases(", ".join((*NUMBERS, "hundred", "thousand", "grand")))
_SPELT = rf"(?:an? |\d+ (?=hundred|thousand|grand))?{_COUNT}(?:(?:(?<=hundred) and)? {_COUNT})*"
_AFTER_A_LIMIT = re.compile(
    r" (?:under|below|over|above|than|to|most|least|max|maximum|within|is|of|between|and|exceed|past|beyond|spend|pay|at|budget) $"
)
_COUNTED = re.compile(rf" (?:{_CURRENCY}|\$|pounds?|stars?|days?|weeks?|tops|max|or less) ")


def write_figures(sentence: Sentence) -> None:
    sentence.rewrite(_SPELT, _in_digits)
    sentence.rewrite(r"(?<=in )a(?= (?:day|week) )|(?<=under )a(?= (?:day|week|dollar|buck|euro|pound) )", "1")
    if "weigh" not in sentence.text:
        sentence.rewrite(rf"({NUMBER}) pounds?", r"\1 $")
    sentence.rewrite(r"(\d+) (?:cents?|pence)", lambda said: f"$ {Decimal(said[1]) / 100}")
    sentence.rewrite(rf"(?:\$|{_CODES}) (\d{{1,3}} 000|{NUMBER})( k)?(?: {_CURRENCY})?", _amount)
    sentence.rewrite(rf"((?<!\d )\d{{1,2}} [05]00|{NUMBER})( k)?(?: ish)? (?:\$|{_CURRENCY})", _amount)


def value_of(figure: str) -> Decimal:
    return Decimal(plain_number(figure.removeprefix("$")))


def _amount(said: re.Match[str]) -> str:
    written = said[1].replace(" ", "")
    # No price has three decimals, so "1.200 €" is twelve hundred.
    if re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", written):
        written = written.replace(".", "")
    return f"${value_of(written) * (1000 if said[2] else 1):f}"


def _in_digits(said: re.Match[str]) -> str:
    """Only where it counts something that can be limited: "the cheapest one" holds no figure."""
    total = group = 0
    for word in said[0].split():
        if word == "hundred":
            group = (group or 1) * 100
        elif word in ("thousand", "grand"):
            total, group = total + (group or 1) * 1000, 0
        else:
            group += int(word) if word.isdigit() else NUMBERS.get(word, 0)
    total += group
    after_limit = _AFTER_A_LIMIT.search(said.string, 0, said.start()) and total >= 10 and said[0] != "grand"
    return str(total) if after_limit or _COUNTED.match(said.string, said.end()) else said[0]
