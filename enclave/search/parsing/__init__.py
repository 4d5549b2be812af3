"""Reads a request without a model, in passes. Each takes the words that it understands, and leaves the rest."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from enclave.search.catalogue import Catalogue
from enclave.search.criteria import Criterion, Wish, has_role
from enclave.search.parsing import idioms, indifference, limits, names, orderings, refusals, spelling, wanted_words
from enclave.search.parsing.exclusions import refusal_of
from enclave.search.parsing.sentence import Sentence, joined, proper_names, spoken, tokens_of

__all__ = ["Parse", "Pass", "parse", "parse_rules", "refusal_of"]

_LONGEST_REQUEST = 200

# Limits come before refusals, because the "not" of "not over $50" refuses nothing.
_PASSES: dict[str, Callable[[Sentence], None]] = {
    "spelling": spelling.mend_spelling,
    "names": names.hold_names,
    "filler": idioms.drop_idioms,
    "no preference": indifference.read_indifference,
    "limits": limits.read_limits,
    "ordering": orderings.read_ordering,
    "refusals": refusals.read_refusals,
    "attributes and keywords": wanted_words.read_wishes,
}


@dataclass(frozen=True)
class Pass:
    name: str
    found: tuple[Criterion, ...]
    left: str


@dataclass(frozen=True)
class Parse:
    criteria: tuple[Criterion, ...]
    corrections: dict[str, str]
    # Remarks that might have asked for something or refused it.
    unread: tuple[str, ...]
    passes: tuple[Pass, ...]


def parse(request: str, catalogue: Catalogue, earlier: Sequence[Criterion] = (), question: str | None = None) -> Parse:
    """With `earlier` criteria the request adds to a search, and may be an answer to its `question`."""
    narrows = any(isinstance(each, Wish) or has_role(each, "subject") for each in earlier)
    return _run(Sentence(_tokenised(request), catalogue, earlier, question, narrows, proper_names(request)))


def parse_rules(text: str, catalogue: Catalogue) -> Parse:
    """For words that hold whatever is bought, so that "no office chairs" is one refusal and asks for no chair."""
    return _run(Sentence(_tokenised(text), catalogue, narrows=True, proper_names=proper_names(text)))


def _tokenised(text: str) -> str:
    return joined(tokens_of(text)[:_LONGEST_REQUEST])


def _run(sentence: Sentence) -> Parse:
    passes = []
    for name, read in _PASSES.items():
        before = list(sentence.criteria)
        read(sentence)
        found = tuple(criterion for criterion in sentence.criteria if criterion not in before)
        passes.append(Pass(name, found, re.sub(r"(?: [,;])+", ",", f" {spoken(sentence.tokens)}").strip(" ,")))
    return Parse(tuple(dict.fromkeys(sentence.criteria)), sentence.corrections, tuple(sentence.unread), tuple(passes))
