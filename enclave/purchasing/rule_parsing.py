"""Reads purchasing rules from plain words. What it does not wholly understand is shown as such, and not enforced."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from enclave import search
from enclave.base.errors import EnclaveError
from enclave.purchasing import rule_coverage
from enclave.purchasing.rules import Budget, MostUnits, NoExpress, Only, Priority, Rule, Rules, Within, Without
from enclave.search import Catalogue, Exclusion, Limit, Ordering, Wish, of_kind
from enclave.search.words import key
from enclave.store import Writer

LONGEST_TEXT = 1000


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE | re.VERBOSE)


_SENTENCE_END = _pattern(r"[;\n!?] | (?<!\bmax)(?<!\bmin)(?<!\bincl)\.(?!\d)")
# The comma of 1,200 ends no clause, and nor does the "and" of "between 5 and 10" or "chairs and desks".
_CLAUSE_END = _pattern(
    r""", (?!\d|\s*incl) | (?<!\d), (?!\s*incl) | \s(?:and|but|with)\s (?=(?:only|no|nothing|never)\b|[a-z][^,\d]*\d)
    | (?<=[a-z])\s(?:and|but)\s (?=[$€£¥₹]) | (?<=\d)\s (?=no\ (?!more|higher)\w)"""
)
_EACH = _pattern(
    r"""\b(?: each | apiece | a\ piece | (?:per|an?|any|no|every|single)\ (?:one\ )?(?:item|unit|piece|product)s?
    | unit\ (?:price|cost)s? | nothing | anything | items(?=\ \D*\d) | per\ (?!month|week|year|day)\w+
    | no\ (?!spend|order|purchas|cart|going)(?:[a-z]+\ ){1,2}(?:over|above|(?:dearer|pricier)\ than) )\b"""
)
_IN_ALL = _pattern(
    r"""\b(?: total | all | altogether | overall | spend\ (?:any|no)thing | budget(?!.*\b(?:each|per)\b)
    | (?:per|each|an|any|every|no)\ (?:order|cart) )\b"""
)
_UNITS = _pattern(
    r"""\b(?: at\ most | up\ to | max(?:imum)?\.?(?:\ of)? | (?:no|not|never|don'?t)(?:\ \w+)?\ more\ than )\ (\d+)
    \ (?: units?\ )? (?: of\ (?:each|any)\w* | units?\ (?:each|per\ \w+) )"""
)
_COUNTS = _pattern(r"(?<![$€£¥₹\d.,]) \d+ \ (?:items?|lines?|units?|products?|things?|pieces?|suppliers?|orders?)\b")
_NO_EXPRESS = _pattern(
    r"""\b(?:no|not|never|avoid|don'?t)\b (?:\ \w+){0,2} \ (?:express|expedited|rush)\b (?:\ delivery|\ shipping)?
    | \bonly (?:\ \w+)? \ standard\ (?:delivery|shipping) | \bstandard\ (?:delivery|shipping)\ only"""
)
_ONLY = _pattern(r"(?<!not\ )\b(?:only|exclusively|must|always|stick\ (?:to|with))\b")


def write_rules(db: Writer, text: str) -> None:
    """Only the operator's own typing comes here. It replaces whatever was granted since the last text."""
    if len(text) > LONGEST_TEXT:
        raise EnclaveError(f"The rules can have at most {LONGEST_TEXT:,} characters.")
    db.save(read_rules(text, search.load_catalogue(db)))


def read_rules(text: str, catalogue: Catalogue) -> Rules:
    read = [each for sentence in _sentences(text) for each in _read_sentence(sentence, catalogue)]
    every = [rule for _, rules in read for rule in rules]
    doubtful = {each for rule in every for general in rule_coverage.loosens(rule, every) for each in (rule, general)}
    rules = [rule for _, found in read if doubtful.isdisjoint(found) for rule in found]
    unread = [words for words, found in read if not found or not doubtful.isdisjoint(found)]
    budgets = sorted((rule for rule in rules if isinstance(rule, Budget)), key=lambda budget: budget.amount)
    kept = dict.fromkeys(budgets[:1] + [rule for rule in rules if not isinstance(rule, Budget)])
    return Rules(text=text.strip(), rules=tuple(kept), unread=tuple(unread), is_read_whole=True)


def _sentences(text: str) -> list[str]:
    """A sentence that starts with "unless" or the like is joined to the one before."""
    sentences: list[str] = []
    for sentence in filter(key, map(str.strip, _SENTENCE_END.split(text.replace("’", "'")))):
        if sentences and rule_coverage.is_exception(sentence) and "," not in sentence:
            sentences[-1] += f", {sentence}"
        else:
            sentences.append(sentence)
    return sentences


def _read_sentence(sentence: str, catalogue: Catalogue) -> list[tuple[str, list[Rule]]]:
    """Each clause with its rules. A clause that is not wholly understood has none."""
    # A refusal can run on over commas, as in "no monitors, chairs or desks", so it is read from the whole.
    refusals = of_kind(Exclusion, search.parse_rules(sentence, catalogue).criteria)
    parts = []
    for clause in filter(key, map(str.strip, _CLAUSE_END.split(sentence))):
        rules = list(_read_clause(clause, refusals, catalogue))
        is_whole = rule_coverage.is_whole(clause, rules)
        only_qualifies = not is_whole and (not rules or clause.lower().startswith("but "))
        if rule_coverage.is_exception(clause) or (only_qualifies and rule_coverage.may_be_scope(clause)):
            return [(sentence, [])]
        parts.append((clause, rules if is_whole else []))
    return parts


def _read_clause(clause: str, refusals: Sequence[Exclusion], catalogue: Catalogue) -> Iterator[Rule]:
    yield from (MostUnits(units=Decimal(units)) for units in _UNITS.findall(clause))
    yield from (NoExpress() for _ in _NO_EXPRESS.findall(clause))
    # "No more than 5 items" is no budget of $5.
    for counted in (_UNITS, _NO_EXPRESS, _COUNTS):
        clause = counted.sub(" ; ", clause)
    criteria = search.parse_rules(clause, catalogue).criteria
    yield from _limits(clause, of_kind(Limit, criteria), catalogue)
    refused = [*of_kind(Exclusion, criteria), *(each for each in refusals if _says(clause, each.value))]
    yield from (Without(refusal=each, known=bool(catalogue.hinting_at(each.value))) for each in refused)
    yield from (Priority(order=each.order) for each in of_kind(Ordering, criteria))
    if _ONLY.search(clause) and not refused and not of_kind(Limit, criteria):
        yield from _required(clause, of_kind(Wish, criteria), catalogue)


def _limits(clause: str, limits: Sequence[Limit], catalogue: Catalogue) -> Iterator[Rule]:
    """A price that could be for one unit or for the order is taken for the order's budget, which is stricter."""
    for limit in limits:
        if limit.attribute != search.PRICE or (_EACH.search(clause) and not _IN_ALL.search(clause)):
            categories = _named("category", clause, catalogue) or (None,)
            yield from (Within(limit=limit, category=category) for category in categories)
        elif limit.high is not None:
            yield Budget(amount=limit.high)


def _required(clause: str, wishes: Sequence[Wish], catalogue: Catalogue) -> Iterator[Only]:
    if suppliers := _named("supplier", clause, catalogue, by_first_word=_says(clause, "from")):
        yield Only(attribute="supplier", values=suppliers)
    elif wishes:
        yield from (Only(attribute=wish.attribute, values=wish.values) for wish in wishes)
    elif categories := _named("category", clause, catalogue):
        yield Only(attribute="category", values=categories)


def _named(name: str, clause: str, catalogue: Catalogue, *, by_first_word: bool = False) -> tuple[str, ...]:
    """The attribute's values that the clause names. People say "Fairholt" for Fairholt Wholesale."""
    attribute = catalogue.attribute(name)
    return tuple(
        spelling
        for value, spelling in sorted(attribute.spellings.items() if attribute else ())
        if _says(clause, value.removeprefix("the ").split()[0] if by_first_word else value)
    )


def _says(clause: str, phrase: str) -> bool:
    return f" {key(phrase)} " in f" {key(clause)} "
