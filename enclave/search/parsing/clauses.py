"""Groups terms into clauses, and finds the phrases in each that could name or describe goods."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, takewhile

from enclave.search.parsing.english import words
from enclave.search.parsing.sentence import BREAKS, STOP, Sentence
from enclave.search.parsing.terms import Kind, Term, terms_of, tokens_in

JOINERS = {"or", "nor", "and", "/", "-", "+"}

# Each starts with the break or conjunction that separates it from the one before.
Clause = list[Term]


@dataclass(frozen=True)
class Phrase:
    """Things that stand side by side or are joined by "and" or "or": "black or brown leather belt"."""

    clause: Clause
    start: int
    end: int

    @property
    def terms(self) -> list[Term]:
        return self.clause[self.start : self.end]

    @property
    def things(self) -> list[Term]:
        return [term for term in self.terms if term.is_thing]

    @property
    def before(self) -> list[Term]:
        return self.clause[: self.start]

    @property
    def after(self) -> list[Term]:
        return self.clause[self.end :]

    @property
    def lead(self) -> list[str]:
        """The filler just before it, such as "with a"."""
        return tokens_in(list(takewhile(lambda term: term.kind == Kind.FILLER, reversed(self.before)))[::-1])


def clauses_of(sentence: Sentence) -> list[Clause]:
    terms = [Term((STOP,), STOP), *terms_of(sentence, sentence.tokens)]
    clauses: list[Clause] = []
    for term, following in pairwise([*terms, terms[0]]):
        # "Leather and suede" is one clause, and "leather and it must be black" is two.
        starts_anew = term.text == "and" and not following.is_thing and following.text not in words("articles")
        if term.text in BREAKS or starts_anew or (term.text in words("conjunctions") and not term.is_in_catalogue):
            clauses.append([])
        clauses[-1].append(term)
    return clauses


def phrases_in(clause: Clause) -> list[Phrase]:
    """A phrase starts and ends with a thing. Everyday words may stand inside it, but filler ends it."""
    phrases: list[Phrase] = []
    for place, term in enumerate(clause):
        if not term.is_thing:
            continue
        if phrases and _is_inside_a_phrase(clause[phrases[-1].end : place]):
            phrases[-1] = Phrase(clause, phrases[-1].start, place + 1)
        else:
            phrases.append(Phrase(clause, place, place + 1))
    return phrases


def _is_inside_a_phrase(between: Sequence[Term]) -> bool:
    tokens = tokens_in(between)
    is_listed = tokens[:1] in (["or"], ["nor"]) and all(term.kind == Kind.FILLER for term in between[1:])
    return is_listed or JOINERS.issuperset(tokens) or all(term.kind == Kind.TALK and term.holders for term in between)
