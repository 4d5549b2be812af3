"""Turns the words that were refused into refusals, in the catalogue's own phrases."""

from collections.abc import Iterator, Sequence

from enclave.search.catalogue import Catalogue
from enclave.search.criteria import Exclusion
from enclave.search.parsing.clauses import Run
from enclave.search.parsing.goods import is_kind_of_goods
from enclave.search.parsing.sentence import is_filler, spoken
from enclave.search.parsing.terms import Kind, Term, tokens_in
from enclave.search.words import key


def refusal_of(catalogue: Catalogue, phrase: str) -> Exclusion:
    """With the attribute that the phrase is, or begins, for most items."""
    described = (attribute for attribute in catalogue.attributes_with(phrase) if not attribute.groups)
    holders = {attribute.name: len(attribute.holding(phrase)) for attribute in described}
    for attribute in filter(None, map(catalogue.attribute, () if holders else ("supplier", "brand"))):
        named = sum(len(attribute.holders[value]) for value in attribute.beginning_with(phrase))
        if 2 * named > len(catalogue.mentioning(phrase)):
            holders[attribute.name] = named
    name = max(holders, key=holders.__getitem__, default=None)
    spellings = (each.spellings[key(phrase)] for each in catalogue.attributes_with(phrase) if each.name == name)
    forms = catalogue.forms(key(phrase))[1:]
    return Exclusion(value=next(spellings, phrase), attribute=name, forms=tuple(forms))


def refusals_of(catalogue: Catalogue, runs: Sequence[Run], wanted: set[str]) -> list[Exclusion]:
    """`wanted` has the keys of the goods' own words. Talk is refused only where nothing else is named."""
    found = [phrase for run in runs for phrase in _phrases(catalogue, run.span, wanted)]
    is_all_talk = all(kind == Kind.TALK for kind, _ in found)
    # A refusal of something that the catalogue lacks is still shown, so that the buyer sees it was heard.
    phrases = [said for kind, said in found if kind > Kind.TALK or (is_all_talk and catalogue.with_words(said))]
    # "Not a belt with snaps" and "no faux leather" still want a leather belt.
    return [refusal_of(catalogue, said) for said in [said for said in phrases if key(said) not in wanted] or phrases]


def _phrases(catalogue: Catalogue, span: list[Term], wanted: set[str]) -> Iterator[tuple[Kind, str]]:
    """Cuts a run into the longest phrases that the catalogue has. "No dress belts" refuses whatever says "dress"."""
    if len(span) > 1 and span[-1].kind == Kind.WORD and key(span[-1].text) in wanted:
        span = span[:-1]
    while span:
        size = next((size for size in range(len(span), 1, -1) if _is_phrase(catalogue, span[:size])), 1)
        is_minor = span[0].kind == Kind.UNKNOWN and size == 1 and len(span) > 1 and span[1].is_sure
        if span[0].kind and not is_minor:
            yield Kind.WORD if size > 1 else span[0].kind, _name(span[:size])
        span = span[size:]


def _name(terms: Sequence[Term]) -> str:
    """A maker's name as it was said, and "snap closure" without its attribute."""
    is_maker = terms[0].attribute and terms[0].attribute.name in ("brand", "supplier")
    said = spoken(tokens_in(terms))
    return said if is_maker and key(terms[0].text).startswith(key(said)) else " ".join(term.text for term in terms)


def _is_phrase(catalogue: Catalogue, terms: Sequence[Term]) -> bool:
    """Two values are two things, even if some title has them side by side."""
    text, supplier = " ".join(term.text for term in terms), catalogue.attribute("supplier")
    values = sum(term.kind == Kind.VALUE for term in terms)
    if not terms[0].kind or is_filler(terms[-1].text) or values > 1:
        return False
    if values and (terms[0].kind == Kind.TALK or is_kind_of_goods(catalogue, terms[-1])):
        return False
    return bool(catalogue.mentioning(text) or (supplier and (supplier.beginning_with(text) or supplier.holding(text))))
