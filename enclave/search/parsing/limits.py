"""Budgets, and bounds on ratings, lead times and measures."""

import re
from dataclasses import dataclass
from decimal import Decimal

from enclave.search.criteria import LEAD_TIME, PRICE, RATING, Limit
from enclave.search.parsing.amounts import value_of, write_figures
from enclave.search.parsing.english import UNITS, pattern
from enclave.search.parsing.limit_direction import take_remark
from enclave.search.parsing.sentence import CLAUSE_ENDS, Sentence
from enclave.search.words import NUMBER, key

# "Around $50" is $40 to $60.
_NEAR = Decimal("0.2")
# Anything larger is a barcode.
_LARGEST = 10**9
_DAYS = {"day": 1, "working day": 1, "business day": 1, "week": 7}

_FIGURE = rf"\$?(?:{NUMBER})"
_FIGURES = (
    rf"(?<= )(?:between ({_FIGURE}) and ({_FIGURE})|(?:between |from )?({_FIGURE}) (?:-|to|through) ({_FIGURE})"
    rf"|({_FIGURE}))(?= )"
)
_BEFORE = r" (?:(?P<less><less>)|(?P<high><at_most>)|(?P<low><at_least>)|(?P<more><more>))(?: <gap>)* $"
_AFTER = (
    r"(?: (?:each|apiece|a piece|per \w+|in total|total))?(?: ,(?= \w+(?: \w+)?<end>))? (?:(?P<less><or_less>)"
    r"|(?P<more><or_more>)|(?P<high><is_the_most>)|(?P<low><is_the_least>)|(?P<near><or_so>))(?= )"
    rf"(?!(?: <gap>)* {_FIGURE} )"
)
_ABOUT = r" (?P<near><about>)(?: <gap>)* $"
_STARS = r"(?: \+)? (?:(?:out of|/) 5(?: stars?)?|stars?(?: ratings?| reviews?)?|ratings?)(?= )"
_LEAD_INS = {RATING: r"(?: (?:<rated>|of|is|:))* ?$", LEAD_TIME: r"(?: <arriving>)* ?$"}


@dataclass(frozen=True)
class _Quantity:
    attribute: str
    figures: tuple[Decimal, ...]
    start: int
    end: int
    # Whether it is a limit even with no word such as "under" beside it.
    speaks_for_itself: bool


def read_limits(sentence: Sentence) -> None:
    write_figures(sentence)
    bounds: dict[str, dict[str, Decimal]] = {}
    place = 0
    while said := pattern(_FIGURES).search(sentence.text, place):
        place = said.end()
        if (quantity := _quantity(sentence, said)) and (side := _take(sentence, quantity)):
            bounds.setdefault(quantity.attribute, {}).update(_bounds(quantity.figures, side))
            place = 0
    sentence.criteria += [Limit(attribute=name, low=at.get("low"), high=at.get("high")) for name, at in bounds.items()]


def _quantity(sentence: Sentence, said: re.Match[str]) -> _Quantity | None:
    """What the figures count."""
    before, after = sentence.text[: said.start()], sentence.text[said.end() :]
    figures = tuple(sorted(value_of(figure) for figure in said.groups() if figure))
    between, bounded = said[0].startswith("between"), pattern(_BEFORE).search(before)

    def counting(attribute: str, unit: str = "", times: int = 1, *, alone: object = False) -> _Quantity:
        scaled = tuple(figure * times for figure in figures)
        return _Quantity(attribute, scaled, said.start(), said.end() + len(unit), between or bool(alone))

    if figures[-1] > _LARGEST:
        return None
    if "$" in said[0]:
        return counting(PRICE, alone=True)
    stars = pattern(_STARS).match(after)
    rated = pattern(r" <rated>(?: (?:of|is|:|no|not|<at_least>|<more>|<less>))* $").search(before)
    if figures[-1] <= 5 and (rated or (stars and (bounded or sentence.catalogue.has_ratings))):
        return counting(RATING, stars[0] if stars else "", alone=True)
    if days := re.match(rf" ({'|'.join(_DAYS)})s?(?= )", after):
        return counting(LEAD_TIME, days[0], _DAYS[days[1]], alone=before.endswith(" in "))
    following = next(iter(after.split()), ";")
    if following == "k" and bounded and not sentence.catalogue.mentioning(f"{said[0]} k"):
        return counting(PRICE, " k", 1000)
    if _is_unit(sentence, following):
        return counting(following, f" {following}")
    is_count = figures[-1] < 10 or (bounded and bounded.lastgroup in ("more", "low"))
    if is_count and sentence.is_goods(following) and not pattern(_AFTER).match(after):
        return None
    # "A table for 6" and "about 3 shelves" name no price.
    is_sum = figures[0] > 12 and following in CLAUSE_ENDS and pattern(f"{_ABOUT}| <holding> $").search(before)
    is_year = re.fullmatch(r"(19|20)\d\d", said[0]) and sentence.catalogue.mentioning(said[0])
    is_title = is_sum and (is_year or sentence.catalogue.mentioning(f"{before.split()[-1]} {said[0]}"))
    clause = f"{re.split('[,;]', before)[-1]}{re.split('[,;]', after)[0]} "
    is_money = not any(map(sentence.is_goods, clause.split())) and pattern(" <money> ").search(clause)
    return counting(
        PRICE, alone=(is_sum and not is_title) or is_money or pattern(" <priced>(?: <gap>)* $").search(before)
    )


def _is_unit(sentence: Sentence, word: str) -> bool:
    """A common unit, or a word that mostly follows a number in this catalogue, such as "sheets"."""
    if key(word) in UNITS:
        return True
    holders = sentence.catalogue.with_words(word) if sentence.is_goods(word) else ()
    counted = re.compile(rf"\d {re.escape(key(word))} ")
    return 2 * sum(bool(counted.search(sentence.catalogue.items[place].text)) for place in holders) > len(holders)


def _take(sentence: Sentence, quantity: _Quantity) -> str | None:
    """If the words around a quantity make it a limit, takes them out and says which: low, high or near."""
    text, is_price = sentence.text, quantity.attribute == PRICE
    before, after = pattern(_BEFORE).search(text, 0, quantity.start), pattern(_AFTER).match(text, quantity.end)
    about = pattern(_ABOUT).search(text, 0, quantity.start) if is_price else None
    if not (before or after or quantity.speaks_for_itself):
        return None
    cue, lead = before or after or about, before or about
    side = (cue and cue.lastgroup) or ("low" if quantity.attribute == RATING else "high")
    if not cue and is_price and text.endswith(" from ", 0, quantity.start):
        side = "more"
    start, end = lead.start() if lead else quantity.start, after.end() if after else quantity.end
    if lead_in := pattern(_LEAD_INS.get(quantity.attribute, "$")).search(text, 0, start):
        start = lead_in.start()
    return take_remark(sentence, start, end, side, is_price=is_price)


def _bounds(figures: tuple[Decimal, ...], side: str) -> dict[str, Decimal]:
    if len(figures) > 1:
        return {"low": figures[0], "high": figures[1]}
    return {"low": figures[0] * (1 - _NEAR), "high": figures[0] * (1 + _NEAR)} if side == "near" else {side: figures[0]}
