"""Budgets, and bounds on ratings, lead times and measures. A denial turns a bound round: "not over" is "up to"."""

import re
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from enclave.search.criteria import LEAD_TIME, PRICE, RATING, Limit
from enclave.search.parsing.english import UNITS
from enclave.search.parsing.figures import value_of, write_figures
from enclave.search.parsing.refusals import DENIAL, VERDICT
from enclave.search.parsing.sentence import Sentence, is_filler, phrases
from enclave.search.words import NUMBER, key

Side = Literal["low", "high", "near"]

# "Around $50" is $40 to $60.
_NEAR = Decimal("0.2")

_FIGURE = rf"\$?(?:{NUMBER})"
_QUANTITY = re.compile(rf"(?<= )(?:(?P<first>{_FIGURE}) (?P<link>-|to|and|through) )?(?P<figure>{_FIGURE})(?= )")
_LESS = phrases(
    """
    under, below, beneath, underneath, sub, south of, shy of, short of,
    (?:less|cheaper|lower|fewer|smaller|shorter|lighter|narrower|worse|less expensive) th[ae]n
    """
)
_MORE = phrases(
    """
    over, above, beyond, past, north of, upwards? of, in excess of, exceed(?:s|ing)?, surpass(?:es|ing)?, topping,
    (?:more|greater|higher|bigger|larger|longer|wider|heavier|better|pricier|dearer|costlier|more expensive) th[ae]n
    """
)
_AT_MOST = phrases(
    """
    up to, upto, up until, at (?:the )?(?:very )?most, max, maximum, within, inside, budget, limit, limited, capped, afford,
    (?:price|budget|spending|hard|my|our|a) (?:cap|ceiling)(?! (?:for|at) ), (?<=[,;] )(?:cap|ceiling), cap(?= (?:it|the|of|is) ),
    (?:top|tops|topping|max|maxes|maxing) out, stretch, (?:the )?most (?:i|we|id|ill)(?: can| could| will| would| want)?,
    top (?:price|end), upper (?:limit|bound|end), draw the line, cutoff, cut off, stop at
    """
)
_AT_LEAST = phrases(
    "at (?:the )?(?:very )?least, atleast, min, minimum, starting, starts?, lower (?:limit|bound), price floor"
)
_ABOUT = phrases(
    "around, about, roughly, approximately, approx, circa, near, close to, more or less, in the region of, ballpark"
)
_PRICED = phrases("prices?, priced, costs?, costing, spend, spending, pay, paying")
_RATED = phrases("ratings?, rated, reviews?, reviewed, scores?, scored, scoring, stars")
_GAP = rf"(?: (?:of|is|at|to|be|it|the|a|my|our|say|like|just|only|would|should|set|from|go|things|total|range|:|budget|{_ABOUT}|{_PRICED}|{_RATED}))*"
_BEFORE = re.compile(
    rf" (?:(?P<less>{_LESS})|(?P<high>{_AT_MOST})|(?P<low>{_AT_LEAST}|from(?= \$))|(?P<more>{_MORE})){_GAP} $"
)
_CEILING = phrases("max, maximum, tops, cap, ceiling, limit, budget, most")
_AFTER = re.compile(
    rf"(?: (?:each|apiece|a piece|per \w+|in total|total))?(?: ,)? (?:"
    rf"(?P<less>(?:or|and) (?:less|under|below|lower|cheaper|fewer|smaller|shorter|sooner|down))"
    rf"|(?P<more>(?:or|and) (?:more|over|above|up|upwards?|higher|better|greater|larger|bigger|longer))"
    rf"|(?P<high>(?:(?:is|as|at) (?:(?:my|our|the|a) )?(?:\w+ )?)?{_CEILING}|to spend|to spare|is all)"
    rf"|(?P<low>\+|plus(?= [,;]| $)|(?:is (?:my|our|the) )?(?:min|minimum)|at (?:the )?(?:very )?least|upwards?)"
    rf"|(?P<near>ish|or so|give or take|or thereabouts)"
    rf")(?= )(?!{_GAP} {_FIGURE} )"
)
_TOO_FAR = re.compile(
    rf"(?: (?:each|and|thats|its|it|is|are|would|be|just|simply|way|far))* "
    rf"(?:too \w+|over budget|out of (?:my |our |the )?(?:range|budget|reach|question)|{VERDICT}|{DENIAL}(?: \w+){{0,3}}(?= [,;]| $))(?= )"
)
_DAYS = {"day": 1, "working day": 1, "business day": 1, "week": 7}
_ARRIVING = r"(?: (?:that|which|can|must|be|it|delivered|delivery|arrives?|arriving|ships?|shipped|shipping|here|lead time|of))*"


@dataclass(frozen=True)
class _Quantity:
    attribute: str
    figures: tuple[Decimal, ...]
    start: int
    end: int
    # Whether it is a limit even with no word such as "under" beside it.
    plain: bool


def read_limits(sentence: Sentence) -> None:
    write_figures(sentence)
    bounds: dict[str, dict[str, Decimal]] = {}
    place = 0
    while said := _QUANTITY.search(sentence.text, place):
        place = said.end("first") if said["first"] else said.end()
        if (quantity := _quantity(sentence, said)) and (read := _bounds(sentence, quantity)):
            bounds.setdefault(quantity.attribute, {}).update(read)
            place = 0
    sentence.criteria += [
        Limit(attribute=name, low=read.get("low"), high=read.get("high")) for name, read in bounds.items()
    ]


def _quantity(sentence: Sentence, said: re.Match[str]) -> _Quantity | None:
    """What the figure counts."""
    before, after = sentence.text[: said.start()], sentence.text[said.end() :]
    between = before.endswith(" between ")
    written = [figure for figure in (said["first"], said["figure"]) if figure]
    if said["link"] == "and" and not between:
        return None if not written[0].startswith("$") and not _BEFORE.search(before) else _first_alone(sentence, said)
    figures = tuple(sorted(map(value_of, written)))
    start = said.start() - (len("between ") if between else 0)
    if any(figure.startswith("$") for figure in written):
        return _Quantity(PRICE, figures, start, said.end(), plain=True)
    stars = re.match(r"(?: \+)? (?:(?:out of|/) 5(?: stars?)?|stars?(?: ratings?| reviews?)?|ratings?)(?= )", after)
    rated = re.search(rf" {_RATED}(?: (?:of|is|:|{_AT_LEAST}|{_MORE}|{_LESS}|no|not))* $", before)
    if figures[-1] <= 5 and (stars or rated) and (sentence.catalogue.has_ratings or rated or _BEFORE.search(before)):
        return _Quantity(RATING, figures, start, said.end() + (stars.end() if stars else 0), plain=True)
    if days := re.match(rf" ({'|'.join(_DAYS)})s?(?= )", after):
        in_days = tuple(figure * _DAYS[days[1]] for figure in figures)
        return _Quantity(LEAD_TIME, in_days, start, said.end() + days.end(), plain=before.endswith(" in "))
    following = next(iter(after.split()), ";")
    if following == "k" and _BEFORE.search(before) and not sentence.catalogue.mentioning(f"{written[-1]} k"):
        return _Quantity(PRICE, tuple(figure * 1000 for figure in figures), start, said.end() + 2, plain=False)
    if _is_unit(sentence, following):
        return _Quantity(following, figures, start, said.end() + len(following) + 1, plain=between)
    if figures[-1] < 10 and sentence.is_goods(following) and not _AFTER.match(after):
        return None
    priced = between or bool(re.search(rf" {_PRICED}{_GAP} $", before))
    return _Quantity(PRICE, figures, start, said.end(), plain=priced)


def _first_alone(sentence: Sentence, said: re.Match[str]) -> _Quantity | None:
    """In "under $50 and 4 stars" the two figures are no range."""
    alone = _QUANTITY.match(sentence.text[: said.end("first") + 1], said.start())
    return alone and _quantity(sentence, alone)


def _is_unit(sentence: Sentence, word: str) -> bool:
    """A common unit, or a word that mostly follows a number in this catalogue, such as "sheets"."""
    if key(word) in UNITS:
        return True
    holders = sentence.catalogue.with_words(word) if sentence.is_goods(word) else ()
    counted = re.compile(rf"\d {re.escape(key(word))} ")
    return 2 * sum(bool(counted.search(sentence.catalogue.items[place].text)) for place in holders) > len(holders)


def _bounds(sentence: Sentence, quantity: _Quantity) -> dict[str, Decimal]:
    """Reads the words around a quantity, and takes them and it out of the sentence if they make it a limit."""
    text = sentence.text
    before, after = _BEFORE.search(text, 0, quantity.start), _AFTER.match(text, quantity.end)
    about = re.search(rf" {_ABOUT}{_GAP} $", text[: quantity.start]) if quantity.attribute == PRICE else None
    from_ = re.search(r" from $", text[: quantity.start]) if quantity.plain and quantity.attribute == PRICE else None
    cue = before or after
    if not (cue or quantity.plain or (about and quantity.figures[0] >= 10)):
        return {}
    start, end = (before or about or from_ or _Start(quantity.start)).start(), after.end() if after else quantity.end
    said = cue.lastgroup if cue else "near" if about else "low" if from_ or quantity.attribute == RATING else "high"
    kept = ""
    if said in ("less", "more"):
        start, kept, denied = _denial(sentence, start, said)
        too_far = _TOO_FAR.match(text, end)
        end = too_far.end() if too_far else end
        said = "high" if (said == "less") != (denied or bool(too_far)) else "low"
    lead_in = {PRICE: "", RATING: rf"(?: {_RATED}| of| is| :)*", LEAD_TIME: _ARRIVING}.get(quantity.attribute, "")
    lead = re.search(rf"{lead_in} ?$", text[:start])
    sentence.cut(lead.start() if lead else start, end, kept)
    lowest, highest = quantity.figures[0], quantity.figures[-1]
    if len(quantity.figures) > 1:
        return {"low": lowest, "high": highest}
    if said == "near":
        return {"low": lowest * (1 - _NEAR), "high": lowest * (1 + _NEAR)}
    return {str(said): lowest}


@dataclass(frozen=True)
class _Start:
    place: int

    def start(self) -> int:
        return self.place


def _denial(sentence: Sentence, cue: int, said: str) -> tuple[int, str, bool]:
    """Where the limit's words start, which of them still describe the goods, and whether they deny the bound."""
    text = sentence.text[:cue].rstrip() + " "
    clause = max(text.rfind(f" {word} ") for word in (",", ";", "and", "but"))
    denials = list(re.finditer(rf"(?<= ){DENIAL}(?= )", text[max(clause, 0) :]))
    if not denials:
        return cue, "", False
    start, between = max(clause, 0) + denials[-1].start(), text[max(clause, 0) + denials[-1].end() :].split()
    words = [word for word in between if not is_filler(word)]
    if not words:
        return start, "", True
    # In "a belt with no snap under $50" the denial has found its object already.
    goods = [word for word in words if sentence.is_goods(word) and word not in ("cent", "penny", "dime", "dollar")]
    named = sentence.narrows or any(map(sentence.is_goods, text[:start].split()))
    verbal = denials[-1][0].endswith("nt") and denials[-1][0] not in ("isnt", "arent")
    spending = bool(re.search(rf" (?:{_PRICED}|go|going) $", text))
    if (said == "less" and not spending) or (goods and named and not (verbal and (spending or len(between) == 1))):
        return cue, "", False
    return start, "" if named else " ".join(between), True
