"""Reads a request without a model, in passes. Each takes out the words that it understands, and leaves the rest.

Only the phrasings in english.toml are understood. Whatever is left after the last pass is returned as `unread`.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from enclave.search.catalogue import Catalogue
from enclave.search.criteria import Criterion, Wish, has_role
from enclave.search.parsing import filler, indifference, limits, names, orderings, refusals, spelling, wanted_words
from enclave.search.parsing.refusals import refusal_of
from enclave.search.parsing.sentence import Sentence, joined, spoken, tokens_of

__all__ = ["Parse", "Pass", "parse", "parse_rules", "refusal_of"]

_MOST_TOKENS = 200

# Limits come before refusals, because the "not" of "not over $50" refuses nothing.
_PASSES: dict[str, Callable[[Sentence], None]] = {
    "spelling": spelling.mend_spelling,
    "names": names.hold_names,
    "filler": filler.simplify,
    "no preference": indifference.read_indifference,
    "limits": limits.read_limits,
    "ordering": orderings.read_ordering,
    "refusals": refusals.read_refusals,
    "attributes and keywords": wanted_words.read_wanted,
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
    # The parts of the request that were not understood. They neither filter nor rank.
    unread: tuple[str, ...]
    passes: tuple[Pass, ...]


def parse(request: str, catalogue: Catalogue, earlier: Sequence[Criterion] = (), question: str | None = None) -> Parse:
    """With `earlier` criteria the request adds to a search, and may be an answer to its `question`."""
    narrows = any(isinstance(each, Wish) or has_role(each, "subject") for each in earlier)
    return _run(Sentence(joined(tokens_of(request)), catalogue, earlier, question, narrows))


def parse_rules(text: str, catalogue: Catalogue) -> Parse:
    """For purchasing rules, which ask for no goods: "no office chairs" refuses chairs, and does not search for them."""
    return _run(Sentence(joined(tokens_of(text)), catalogue, narrows=True))


def _run(sentence: Sentence) -> Parse:
    sentence.give_up(sentence.tokens[_MOST_TOKENS:])
    sentence.text = joined(sentence.tokens[:_MOST_TOKENS])
    passes = []
    for name, read in _PASSES.items():
        before = list(sentence.criteria)
        read(sentence)
        found = tuple(criterion for criterion in sentence.criteria if criterion not in before)
        passes.append(Pass(name, found, re.sub(r"(?: [,;])+", ",", f" {spoken(sentence.tokens)}").strip(" ,")))
    return Parse(tuple(dict.fromkeys(sentence.criteria)), sentence.corrections, tuple(sentence.unread), tuple(passes))
