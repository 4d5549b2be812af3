"""Finds the phrase that names the goods. The rest of a request only describes them, or is left unread."""

from collections.abc import Sequence

from enclave.search.catalogue import Pool
from enclave.search.matching import with_most
from enclave.search.parsing.clauses import Clause, Phrase, phrases_in
from enclave.search.parsing.english import words
from enclave.search.parsing.sentence import BREAKS, Sentence
from enclave.search.parsing.terms import Kind, Term

# A word states an attribute if at least this share of the items that have the word record it as that.
RECORDED_SHARE = 0.3


def find_goods(sentence: Sentence, clauses: Sequence[Clause]) -> Phrase | None:
    """None where they were named earlier, or not at all. Of equally likely phrases, the first."""
    phrases = [] if sentence.narrows else [phrase for clause in clauses for phrase in phrases_in(clause)]
    possible = [phrase for phrase in phrases if _may_name_goods(sentence, phrase, phrase is phrases[0])]
    return max(possible, key=lambda phrase: _likelihood(sentence, phrase, phrase is phrases[0]), default=None)


def items_of(phrase: Phrase) -> Pool:
    """The items that have as many of its words as any item has."""
    return with_most([term.holders for term in phrase.things])


def _may_name_goods(sentence: Sentence, phrase: Phrase, is_first: bool) -> bool:
    """Values alone, and words that no item has, name goods only where they are asked for or open the request."""
    if any(term.is_in_catalogue and not _is_quality(sentence, term) for term in phrase.things):
        return True
    is_unknown = any(term.kind == Kind.UNKNOWN for term in phrase.things)
    is_several = len(phrase.things) > 1 and "or" not in [term.text for term in phrase.terms]
    return (is_unknown or is_several) and (is_first or (_is_asked_for(phrase) and not _is_denied(phrase)))


def _likelihood(sentence: Sentence, phrase: Phrase, is_first: bool) -> float:
    """A point for each word that one item has, most of one for a category, and one for being asked for."""
    items = items_of(phrase)
    points = sum(
        0.6 if _is_quality(sentence, term) or (term.kind == Kind.UNKNOWN and not _is_an_id(term)) else 1
        for term in phrase.things
        if term.fits(items) or not items
    )
    points += 0.7 * any(each.groups for term in phrase.things for each in sentence.catalogue.attributes_with(term.text))
    if _is_denied(phrase):
        return points / 8
    stands_alone = len(phrase.clause) == len(phrase.terms) + 1
    points += _is_asked_for(phrase) or (is_first and stands_alone)
    return points / 2 if _is_addition(phrase) else points


def _is_addition(phrase: Phrase) -> bool:
    """Like the lid of "a mug with a lid", or the party of "a belt, for my wedding party"."""
    earlier = phrase.before[: len(phrase.before) - len(phrase.lead)]
    link = [token for token in phrase.lead if token not in BREAKS][:1]
    is_linked = not words("describing").isdisjoint(link) and (not earlier or earlier[-1].is_in_catalogue)
    return is_linked and not _has_asking_word(phrase)


def _is_an_id(term: Term) -> bool:
    return bool(term.holders) and not term.text.isalpha()


def _has_asking_word(phrase: Phrase) -> bool:
    return not words("asking").isdisjoint(phrase.lead)


def _is_asked_for(phrase: Phrase) -> bool:
    return _has_asking_word(phrase) or not words("indefinite").isdisjoint(phrase.lead[-2:])


def _is_denied(phrase: Phrase) -> bool:
    is_judged = any(term.kind == Kind.VERDICT and term.text != "free" for term in phrase.after)
    return is_judged or any(term.kind == Kind.DENIAL for term in phrase.before)


def _is_quality(sentence: Sentence, term: Term) -> bool:
    """Whether it only says what goods are like. Coffee may be some mug's colour, and is still mostly coffee."""
    attributes = sentence.catalogue.attributes_with(term.text)
    if term.kind != Kind.VALUE or any(attribute.groups for attribute in attributes):
        return False
    recorded = sum(len(attribute.holding(term.text)) for attribute in attributes)
    return bool(term.attribute) or not recorded or recorded >= RECORDED_SHARE * len(term.holders)
