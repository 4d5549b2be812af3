"""Refusals within a phrase, which goes on after them: "non-leather belt", "snap-free belt"."""

from collections.abc import Sequence

from enclave.search.catalogue import Catalogue
from enclave.search.parsing.exclusions import refusal_of
from enclave.search.parsing.goods import is_kind_of_goods
from enclave.search.parsing.sentence import Sentence
from enclave.search.parsing.terms import Kind, Term, terms_of, text_of


def read_affixes(sentence: Sentence) -> None:
    terms, catalogue = terms_of(sentence), sentence.catalogue
    taken: set[Term] = set()
    for place, term in enumerate(terms):
        before, after = terms[:place], terms[place + 1 :]
        if term.text == "non":
            things = _after_non(catalogue, before, after)
        else:
            things = _before_free(catalogue, before, after) if term.text == "free" else []
        if things:
            sentence.criteria.append(refusal_of(catalogue, " ".join(thing.text for thing in things)))
            taken |= {term, *things}
    sentence.text = text_of(term for term in terms if term not in taken)


def _after_non(catalogue: Catalogue, before: Sequence[Term], after: Sequence[Term]) -> Sequence[Term]:
    """One term, or two that mostly go together and leave the goods named: "non-steel toe boots"."""
    pair = after[:2]
    if [term.kind for term in pair] == [Kind.WORD, Kind.WORD] and not is_kind_of_goods(catalogue, pair[1]):
        is_usual = 4 * len(catalogue.mentioning(text_of(pair))) > len(pair[1].holders)
        if is_usual and any(term.kind == Kind.WORD for term in (*before, *after[2:])):
            return pair
    return [term for term in after[:1] if term.kind or term.holders]


def _before_free(catalogue: Catalogue, before: Sequence[Term], after: Sequence[Term]) -> Sequence[Term]:
    """Nothing, where the word belongs to what follows: "free size", "free delivery"."""
    things = [term for term in before[-1:] if term.kind]
    if things and after:
        opens = len(catalogue.mentioning(f"free {after[0].text}")) if after[0].kind else 0
        closes = len(catalogue.mentioning(f"{things[0].text} free"))
        if opens > closes or after[0].text in ("shipping", "delivery", "to"):
            return []
    return things
