"""Cuts the words that the other passes have left into terms, and the terms into runs."""

from dataclasses import dataclass, field

from enclave.search.catalogue import Attribute, Catalogue, Pool
from enclave.search.criteria import Refusal, of_kind
from enclave.search.parsing.english import ARTICLES, GRAMMAR, NUMBERS, POSSESSIVES, UNITS, words
from enclave.search.parsing.sentence import BREAKS, CLAUSE_ENDS, Sentence, is_filler, spoken
from enclave.search.words import key

ASKING = words("asking_for")

_LONGEST_VALUE = 8
_SOMETIMES_GOODS = words("sometimes_goods")
_JOINERS = {"and", "or", "of", "-", "/", "+"}


@dataclass
class Term:
    text: str
    holders: Pool
    # Set where the request itself says which attribute, as in "size 10".
    attribute: Attribute | None = None
    follows_or: bool = False
    # A word that may be filler, or a count: "3 monitors" are not found by their 3.
    in_passing: bool = False
    is_mended: bool = False


@dataclass(eq=False)
class Run:
    """Terms that stand side by side."""

    # All the tokens of its clause, and those of them that lead up to it from the run before.
    clause: list[str]
    lead: list[str]
    terms: list[Term] = field(default_factory=list)
    # "For my dad", "as a gift", or the "track down" of "track down a belt".
    is_context: bool = False


def runs_of(sentence: Sentence) -> list[Run]:
    tokens, place = sentence.tokens, 0
    refused = {key(refusal.value) for refusal in of_kind(Refusal, sentence.criteria)}
    runs: list[Run] = []
    clause: list[str] = []
    lead: list[str] = []
    while place < len(tokens):
        term, length = _term_at(sentence, tokens, place)
        if term is None and tokens[place] in CLAUSE_ENDS:
            clause, lead = [], [token for token in lead if token == "or"]
        clause += tokens[place : place + length]
        if term is None:
            lead.append(tokens[place])
        elif key(term.text) not in refused:
            term.is_mended = term.text in sentence.corrections.values()
            term.follows_or = "or" in lead or (lead == ["/"] and not term.text[0].isdigit())
            if not runs or runs[-1].clause is not clause or not _JOINERS.issuperset(lead):
                runs.append(_open_run(runs[-1] if runs and runs[-1].clause is clause else None, clause, lead))
                is_count = not term.attribute and (term.text.isdigit() or term.text in NUMBERS)
                term.in_passing |= is_count and any(map(sentence.is_goods, tokens[place + length :][:1]))
            runs[-1].terms.append(term)
            lead = []
        place += length
    return runs


def _open_run(previous: Run | None, clause: list[str], lead: list[str]) -> Run:
    lead = [token for token in lead if token not in BREAKS]
    if previous and ARTICLES & set(lead) and set(lead) <= {*ARTICLES, "me", "us", "up", "out"}:
        previous.is_context = True
        return Run(clause, lead)
    is_purpose = lead[:1] in (["for"], ["as"]) and set(lead[1:2]) & (ARTICLES | POSSESSIVES)
    is_reason = {"because", "since"} & set(lead) or POSSESSIVES & set(lead[-2:]) or lead[-1:] == ["to"]
    goes_on = previous and previous.is_context and len(lead) < 3 and not {*ASKING, "in", "with"} & set(lead)
    return Run(clause, lead, is_context=bool(is_purpose or is_reason or goes_on))


def _term_at(sentence: Sentence, tokens: list[str], place: int) -> tuple[Term | None, int]:
    """The term that starts at `place`, or None for filler; and its number of tokens."""
    catalogue, token = sentence.catalogue, tokens[place]
    if not key(token):
        return None, 1
    ends = (end for end in range(min(len(tokens), place + _LONGEST_VALUE), place, -1) if key(tokens[end - 1]))
    spans = [span for end in ends if set(span := tokens[place:end]).isdisjoint(BREAKS)]
    for span in spans:
        if named := _named_value(catalogue, span):
            return named, len(span)
    for span in (span for span in spans if not all(map(is_filler, span))):
        text = spoken(span)
        is_measure = len(span) == 2 and token[0].isdigit() and key(span[1]) in UNITS and catalogue.mentioning(text)
        if is_measure or sentence.is_value(text):
            return Term(text, catalogue.mentioning(text) or catalogue.hinting_at(text)), len(span)
        if tokens[place - 1 : place] in (["from"], ["by"]) and (maker := _maker(catalogue, text)):
            return maker, len(span)
    text = spoken([token])
    if catalogue.attribute(text) and not catalogue.mentioning(text):
        return None, 1
    if not is_filler(token):
        return Term(text, catalogue.mentioning(text) or catalogue.hinting_at(text)), 1
    pairs = (pair for pair in (tokens[max(place - 1, 0) : place + 1], tokens[place : place + 2]) if all(map(key, pair)))
    if token not in GRAMMAR and any(
        not all(map(is_filler, pair)) and catalogue.mentioning(spoken(pair)) for pair in pairs
    ):
        return Term(text, catalogue.mentioning(text), in_passing=token not in _SOMETIMES_GOODS), 1
    return None, 1


def _named_value(catalogue: Catalogue, span: list[str]) -> Term | None:
    """As in "size 10", "colour is black" or "snap closure"."""
    for cut in range(1, len(span)):
        readings = [(span[:cut], span[cut + 1 :] if span[cut] in ("is", "of", ":") else span[cut:])]
        readings += [] if all(map(is_filler, span[:cut])) else [(span[cut:], span[:cut])]
        for name, value in readings:
            attribute = catalogue.attribute(spoken(name))
            if attribute and (holders := attribute.holding(spoken(value))):
                return Term(spoken(value), holders, attribute)
    return None


def _maker(catalogue: Catalogue, text: str) -> Term | None:
    """The one supplier or brand whose name begins so: "from Acme" for Acme Trading Ltd."""
    attributes = filter(None, map(catalogue.attribute, ("supplier", "brand")))
    match [(attribute, value) for attribute in attributes for value in attribute.beginning_with(text)]:
        case [(attribute, value)] if 2 * len(attribute.holders[value]) >= len(catalogue.mentioning(text)):
            return Term(attribute.spellings[value], attribute.holders[value], attribute)
    return None
