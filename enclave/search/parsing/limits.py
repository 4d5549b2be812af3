"""Budgets, and bounds on ratings, lead times and measures."""

import re
from dataclasses import dataclass
from decimal import Decimal

from enclave.search.criteria import LEAD_TIME, PRICE, RATING, Limit
from enclave.search.parsing.amounts import value_of, write_figures
from enclave.search.parsing.english import UNITS, pattern, says
from enclave.search.parsing.limit_direction import is_limit_talk, take_limit
from enclave.search.parsing.sentence import BREAKS, Sentence
from enclave.search.words import NUMBER, key

# "Around $50" is $40 to $60.
_NEAR = Decimal("0.2")
# Anything larger is a barcode.
_LARGEST = 10**9
_DAYS = {"day": 1, "working day": 1, "business day": 1, "week": 7}

_FIGURE = rf"\$?(?:{NUMBER})"
_FIGURES = rf"(?<= )(?:between ({_FIGURE}) and |(?:between |from )?({_FIGURE}) (?:-|to|through) )?({_FIGURE})(?= )"
# The words before and after a figure that make it a limit. The name of the group that matches is the limit's side.
_BEFORE = r" (?:(?P<less><less>)|(?P<high><at_most>)|(?P<low><at_least>)|(?P<more><more>))(?: <gap>)* $"
_AFTER = (
    r"(?: (?:each|apiece|per \w+|in total|total))?(?: ,(?= \w+(?: \w+)?<end>))? (?:(?P<less><or_less>)"
    r"|(?P<more><or_more>)|(?P<high><is_the_most>)|(?P<low><is_the_least>)|(?P<near><or_so>))(?= )"
    rf"(?!(?: <gap>)* {_FIGURE} )"
)
_BEFORE_A_PRICE = r" (?:(?P<high>(?:have|got)(?: <about>)?)|(?P<near><about>)|(?P<more>from)) $"
# "Shipping under $10" is no limit on the price, unlike "fast shipping under $10".
_OTHER_SUMS = r"(?:(?:(?<=[,;] )|(?<=and ))(?:shipping|delivery)(?: costs?| fees?)?|min(?:imum)? order)(?= $)"
_STARS = r"(?: \+)? (?:(?:out of|/) 5(?: stars?)?|stars?(?: ratings?| reviews?)?|ratings?)(?= )"
_RATED = r" <rated>(?: (?:of|is|:|no|not|<at_least>|<more>|<less>))* $"


@dataclass(frozen=True)
class _Measure:
    """What a figure counts."""

    attribute: str
    # The words after the figure that say so, with the space before them.
    unit: str = ""
    scale: int = 1
    # Whether the figure is a limit even with no word such as "under" beside it.
    needs_no_cue: bool = False


def read_limits(sentence: Sentence) -> None:
    write_figures(sentence)
    bounds: dict[str, dict[str, Decimal]] = {}
    place = 0
    while said := pattern(_FIGURES).search(sentence.text, place):
        text, figures = sentence.text, sorted(value_of(figure) for figure in said.groups() if figure)
        measure = _measure(sentence, said, figures[-1])
        if measure and (side := _side(sentence, said, measure)):
            bounds.setdefault(measure.attribute, {}).update(_bounds([each * measure.scale for each in figures], side))
        place = said.end() if sentence.text == text else 0
    sentence.criteria += [Limit(attribute=name, low=at.get("low"), high=at.get("high")) for name, at in bounds.items()]
    sentence.rewrite("<quantity>", "some")


def _measure(sentence: Sentence, said: re.Match[str], figure: Decimal) -> _Measure | None:
    before, after = sentence.text[: said.start()], sentence.text[said.end() :]
    cue, following = pattern(_BEFORE).search(before), next(iter(after.split()), ";")
    if figure > _LARGEST:
        return None
    is_other_sum = says(before[: cue.start() if cue else None].split(), _OTHER_SUMS)
    if "$" in said[0]:
        return None if is_other_sum else _Measure(PRICE, needs_no_cue=True)
    stars = pattern(_STARS).match(after)
    if figure <= 5 and (pattern(_RATED).search(before) or (stars and (cue or sentence.catalogue.has_ratings))):
        return _Measure(RATING, stars[0] if stars else "", needs_no_cue=True)
    if days := re.match(rf" ({'|'.join(_DAYS)})s?(?= )", after):
        return _Measure(LEAD_TIME, days[0], _DAYS[days[1]], says(before.split(), "(?:in|<arriving>(?: <gap>)*)(?= $)"))
    if following == "k" and cue and not sentence.catalogue.mentioning(f"{said[0]} k"):
        return _Measure(PRICE, " k", 1000)
    if _is_unit(sentence, following):
        return _Measure(following, f" {following}")
    # A bare figure is a price unless it counts what follows ("at least 3 shelves") or precedes ("MOQ under 10").
    previous = next(reversed(before[: cue.start()].split()), ";") if cue else ";"
    if sentence.is_goods(following):
        counts = not pattern(_AFTER).match(after) and (figure < 10 or not cue or cue.lastgroup in ("more", "low"))
    else:
        counts = says([following], "units?|pieces|pcs|items?|of|per|percent")
    is_of_goods = sentence.is_goods(previous) or is_limit_talk(previous) or says([previous], "<denial>")
    if counts or is_other_sum or not is_of_goods or (previous != "price" and sentence.catalogue.attribute(previous)):
        return None
    is_estimate = figure > 12 and following in BREAKS and says(before.split(), "<about>(?= $)")
    return _Measure(PRICE, needs_no_cue=is_estimate or says(before.split(), "<priced>(?: <gap>)*(?= $)"))


def _is_unit(sentence: Sentence, word: str) -> bool:
    """A common unit, or a word that mostly follows a number in this catalogue, such as "sheets"."""
    holders = sentence.catalogue.with_words(word) if sentence.is_goods(word) else ()
    counted = re.compile(rf"\d {re.escape(key(word))} ")
    after_a_number = sum(bool(counted.search(sentence.catalogue.items[place].text)) for place in holders)
    return key(word) in UNITS or 2 * after_a_number > len(holders)


def _side(sentence: Sentence, said: re.Match[str], measure: _Measure) -> str | None:
    """Takes a limit out of the sentence and returns its side: low, high or near. None if it is no limit, or unread."""
    text, end = sentence.text, said.end() + len(measure.unit)
    prefix, suffix = pattern(_BEFORE).search(text, 0, said.start()), pattern(_AFTER).match(text, end)
    if not (prefix or suffix or measure.needs_no_cue or said[0].startswith("between")):
        return None
    cue = prefix or suffix
    if not prefix and measure.attribute == PRICE:
        prefix = pattern(_BEFORE_A_PRICE).search(text, 0, said.start())
    cue = cue or prefix
    side = (cue and cue.lastgroup) or ("low" if measure.attribute == RATING else "high")
    start, end = prefix.start() if prefix else said.start(), suffix.end() if suffix else end
    return take_limit(sentence, text[:start].split(), text[start:end].split(), text[end:].split(), side)


def _bounds(figures: list[Decimal], side: str) -> dict[str, Decimal]:
    if len(figures) > 1:
        return {"low": figures[0], "high": figures[1]}
    return {"low": figures[0] * (1 - _NEAR), "high": figures[0] * (1 + _NEAR)} if side == "near" else {side: figures[0]}
