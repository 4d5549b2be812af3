"""Finds the words that name the goods. The rest of a request is read by where it stands to them."""

from collections.abc import Sequence

from enclave.search.catalogue import Catalogue, Pool
from enclave.search.matching import with_most
from enclave.search.parsing.clauses import Clause, Run, is_verb
from enclave.search.parsing.english import words
from enclave.search.parsing.sentence import Sentence
from enclave.search.parsing.terms import Kind, Term, tokens_in

# A word states an attribute if this share of the items that have the word record it as that.
RECORDED_SHARE = 0.3

_ASKING, _DESCRIBING, _INDEFINITE = words("asking_for"), words("describing"), words("indefinite")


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
    borne_out = [term for term in run.terms if not items or not term.holders.isdisjoint(items)]
    others = [other for other in runs if other is not run and not _is_denied(other)]
    agreeing = [
        other for other in others for term in other.terms if term.is_sure and not items.isdisjoint(term.holders)
    ]
    near = sum(other.clause is run.clause for other in agreeing)
    support = sum(_trust(catalogue, term) for term in borne_out) + 0.3 * min(near, 3) + 0.2 * (len(agreeing) > near)
    support += 0.4 * any(is_kind_of_goods(catalogue, term) for term in borne_out)
    if _is_denied(run):
        return 0.25 * support
    earlier = [other for other in runs[: runs.index(run)] if other in others and other.kind > Kind.TALK]
    earlier = [other for other in earlier if len(other.terms) > 1 or _can_name(catalogue, other)]
    follows = any(other.clause is run.clause and other in agreeing and not other.is_context for other in earlier)
    is_detail = not _DESCRIBING.isdisjoint(run.led_by[-2:]) and _ASKING.isdisjoint(run.led_by)
    signs = (
        (0.8, not _ASKING.isdisjoint(run.led_by)),
        (0.5, all(other.clause is run.clause for other in earlier)),
        (0.4, not _INDEFINITE.isdisjoint(run.led_by[-2:]) and not follows),
        (-0.7, run.is_verb),
        (-0.3, run.is_context and _INDEFINITE.isdisjoint(run.led_by)),
        (-0.5, "the" in run.led_by[-2:] and _ASKING.isdisjoint(run.led_by)),
    )
    weight = support + sum(weight for weight, holds in signs if holds)
    # "A belt for my big wedding party" is about the belt, unless the party has far more words on its side.
    comes_after = follows or any(
        other.clause is run.clause and not _ASKING.isdisjoint(other.led_by) for other in earlier
    )
    weight *= 0.5 if comes_after and (is_detail or run.is_context or run.led_by[:1] == ["for"]) else 1
    only_leads_up = run.kind == Kind.UNKNOWN and tokens_in(run.after[:1]) in (["on"], ["of"], ["about"])
    if only_leads_up or run.kind == Kind.TALK:
        weight *= 0.5
    return weight if _can_name(catalogue, run) else weight * (0.2 if is_detail else 0.65)


def _trust(catalogue: Catalogue, term: Term) -> float:
    if term.kind == Kind.TALK or (term.text.isdigit() and len(term.text) < 4):
        return 0.25 if term.holders else 0.0
    is_id = term.holders and not term.text.isalpha()
    if term.is_mended or (term.kind == Kind.UNKNOWN and not is_id) or _is_stated(catalogue, term):
        return 0.6
    return len(term.text.split())


def _can_name(catalogue: Catalogue, run: Run) -> bool:
    """Whether it could say what the goods are, beyond what they are like."""
    named = [term for term in run.terms if term.is_sure and not _is_stated(catalogue, term)]
    is_asked_for = not (_ASKING | _INDEFINITE).isdisjoint(run.led_by)
    is_several = sum(term.is_sure for term in run.terms) > 1
    is_one = not run.is_context and run.led_by[-1:] in (["a"], ["an"]) and _DESCRIBING.isdisjoint(run.led_by)
    return (
        bool(named)
        or (is_asked_for and (is_several or run.terms[-1].kind == Kind.UNKNOWN))
        or (is_one and run.kind > Kind.TALK)
    )


def _is_stated(catalogue: Catalogue, term: Term) -> bool:
    """Coffee may be some mug's colour, and is still mostly coffee."""
    if term.kind != Kind.VALUE or is_kind_of_goods(catalogue, term):
        return False
    recorded = sum(len(attribute.holding(term.text)) for attribute in catalogue.attributes_with(term.text))
    return bool(term.attribute) or not recorded or recorded >= RECORDED_SHARE * len(term.holders)


def _is_denied(run: Run) -> bool:
    cue = next((term for term in run.after if term.cue), None)
    is_about_it = cue and (cue.cue != "denial" or is_verb(cue) or run is run.clause.runs[-1])
    return bool(is_about_it and _ASKING.isdisjoint(run.led_by)) or any(term.cue for term in run.before)
