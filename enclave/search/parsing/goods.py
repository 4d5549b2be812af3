"""Finds the words that name the goods. The rest of a request is read by where it stands to them."""

import math
from collections.abc import Sequence

from enclave.search.catalogue import Catalogue, Pool
from enclave.search.matching import with_most
from enclave.search.parsing.clauses import Clause, Run, is_verb, says
from enclave.search.parsing.english import words
from enclave.search.parsing.sentence import Sentence
from enclave.search.parsing.terms import Kind, Term, tokens_in

# A word states an attribute if this share of the items that have the word record it as that.
RECORDED_SHARE = 0.3

_ASKING, _DESCRIBING, _INDEFINITE = words("asking_for"), words("describing"), words("indefinite")
_DOUBTS = words("doubts")


def find_goods(sentence: Sentence, clauses: Sequence[Clause]) -> Run | None:
    """None where they were named earlier, or not at all."""
    runs = [] if sentence.narrows else [run for clause in clauses for run in clause.runs]
    return max(runs, key=lambda run: _weight(sentence.catalogue, run, runs), default=None)


def items_of(run: Run) -> Pool:
    """The items that bear out most of its words. Talk counts only where there is nothing else."""
    return with_most([term.holders for term in run.terms if term.is_sure] or [term.holders for term in run.terms])


def is_kind_of_goods(catalogue: Catalogue, term: Term) -> bool:
    return any(attribute.groups for attribute in catalogue.attributes_with(term.text))


def _weight(catalogue: Catalogue, run: Run, runs: Sequence[Run]) -> float:
    """Chiefly, how much of the request one item bears out; then, whether it stands where goods do."""
    items = items_of(run)
    others = [other for other in runs if other is not run and not _is_denied(other)]
    agreeing = [other for other in others for term in other.terms if term.is_sure and term.fits(items)]
    support = _support(catalogue, run, items, agreeing)
    if _is_denied(run):
        return 0.25 * support
    earlier = [other for other in runs[: runs.index(run)] if other in others and _is_rival(catalogue, other)]
    beside = [other for other in earlier if other.clause is run.clause]
    follows = any(other in agreeing and not other.is_context for other in beside)
    signs = (
        (0.8, _is_asked_for(run)),
        (0.5, beside == earlier),
        (0.4, not _INDEFINITE.isdisjoint(run.led_by[-2:]) and not follows),
        (-0.3, run.is_context and _INDEFINITE.isdisjoint(run.led_by)),
        (-0.5, "the" in run.led_by[-2:] and not _is_asked_for(run)),
        (-0.7, run.is_verb),
        (-0.9, run.is_context and len(run.lead) == 2 and says(run.before, "gifts?|presents?|something|anything")),
    )
    is_detail = not _DESCRIBING.isdisjoint(run.led_by[-2:]) and not _is_asked_for(run)
    is_addition = is_detail or run.is_context or run.led_by[:1] == ["for"]
    discounts = (
        # "A belt for my big wedding party" is about the belt, unless the party has far more words on its side.
        (0.5, is_addition and (follows or any(map(_is_asked_for, beside)))),
        (0.5, run.kind == Kind.TALK or (run.kind == Kind.UNKNOWN and says(run.after[:1], "on|of|about"))),
        (0.6, says(run.lead[-2:], "is|are|thats") and says(run.after[:1], "of|on|for|to")),
        (0.6, not _DOUBTS.isdisjoint(tokens_in(run.after)) or says(run.before, "why|who|used")),
        (0.6, not _is_asked_for(run) and any(_is_asked_for(other) for other in earlier if other not in beside)),
        (0.3, not _DOUBTS.isdisjoint(run.led_by[-1:])),
        (0.1, _is_only_the_contrast(run, [other for other in runs if other is not run and other not in others])),
        (0.2 if is_detail else 0.65, not _can_name(catalogue, run)),
    )
    weight = support + sum(weight for weight, holds in signs if holds)
    return weight * math.prod(share for share, holds in discounts if holds)


def _support(catalogue: Catalogue, run: Run, items: Pool, agreeing: Sequence[Run]) -> float:
    borne_out = [term for term in run.terms if not items or term.fits(items)]
    near = sum(other.clause is run.clause for other in agreeing)
    return (
        sum(_trust(catalogue, term) for term in borne_out)
        + 0.7 * any(is_kind_of_goods(catalogue, term) for term in borne_out)
        + 0.3 * min(near, 3)
        + 0.2 * (len(agreeing) > near)
    )


def _is_asked_for(run: Run) -> bool:
    return not _ASKING.isdisjoint(run.led_by) and run.led_by[-1] != "to"


def _is_only_the_contrast(run: Run, denied: Sequence[Run]) -> bool:
    """In "I don't want suede boots, I want leather", the goods are among the words refused."""
    is_a_value = len(run.terms) == 1 and run.kind == Kind.VALUE
    described = (other for other in denied if (other.terms[0].kind, other.terms[-1].kind) == (Kind.VALUE, Kind.WORD))
    return is_a_value and any(other.terms[-1].fits(run.terms[0].holders) for other in described)


def _is_rival(catalogue: Catalogue, run: Run) -> bool:
    return run.kind > Kind.TALK and (len(run.terms) > 1 or _can_name(catalogue, run))


def _trust(catalogue: Catalogue, term: Term) -> float:
    if term.kind == Kind.TALK or (term.text.isdigit() and len(term.text) < 4):
        return 0.25 if term.holders else 0.0
    is_id = term.holders and not term.text.isalpha()
    if term.is_mended or (term.kind == Kind.UNKNOWN and not is_id) or _is_stated(catalogue, term):
        return 0.6
    return len(term.text.split())


def _can_name(catalogue: Catalogue, run: Run) -> bool:
    """Whether it could say what the goods are, beyond what they are like."""
    if any(term.is_sure and not _is_stated(catalogue, term) for term in run.terms):
        return True
    is_one = run.led_by[-1:] in (["a"], ["an"]) and not run.is_context and _DESCRIBING.isdisjoint(run.led_by)
    is_more_than_a_value = sum(term.is_sure for term in run.terms) > 1 or run.terms[-1].kind == Kind.UNKNOWN
    is_introduced = not (_ASKING | _INDEFINITE).isdisjoint(run.led_by)
    return (is_one and run.kind > Kind.TALK) or (is_introduced and is_more_than_a_value)


def _is_stated(catalogue: Catalogue, term: Term) -> bool:
    """Coffee may be some mug's colour, and is still mostly coffee."""
    if term.kind != Kind.VALUE or is_kind_of_goods(catalogue, term):
        return False
    recorded = sum(len(attribute.holding(term.text)) for attribute in catalogue.attributes_with(term.text))
    return bool(term.attribute) or not recorded or recorded >= RECORDED_SHARE * len(term.holders)


def _is_denied(run: Run) -> bool:
    cue = next((term for term in run.after if term.cue), None)
    is_sought = says(run.before, "find|finding|found|locate|able")
    is_led_by_one = (any(term.cue for term in run.before) and not is_sought) or run.clause.carries_on_refusal
    is_about_it = cue and (cue.cue != "denial" or is_verb(cue) or run is run.clause.runs[-1])
    return bool(is_about_it and not _is_asked_for(run)) or is_led_by_one
