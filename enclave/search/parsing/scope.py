"""Which things a refusing clause is about, whatever its word order."""

from collections.abc import Sequence

from enclave.search.parsing.clauses import OR, Clause, Run, is_verb
from enclave.search.parsing.english import ARTICLES, POSSESSIVES, PRONOUNS, words
from enclave.search.parsing.sentence import COMMA, Sentence
from enclave.search.parsing.terms import Kind, Term, tokens_in

_LISTING = {*OR, *ARTICLES, "and", "with", "in", "from", "by", "anything", "one", "ones"}
_COPULAS = {"is", "are", "was", "were", "be", "would", "will", "do", "does", ":"}


def runs_in(terms: Sequence[Term]) -> list[Run]:
    return Clause(list(terms)).runs


def likeliest(runs: Sequence[Run]) -> list[Run]:
    """The runs that most surely name things, and those listed with them. "My cup of tea" names none."""
    runs = [run for run in runs if POSSESSIVES.isdisjoint(run.led_by[-1:])] or [
        run for run in runs if run.kind == Kind.VALUE
    ]
    surest = max((run.kind for run in runs), default=Kind.GLUE)
    if surest < Kind.WORD:
        # In "I've no patience for work", any word but the last is likelier a part of the saying.
        known = [run for run in runs if any(term.holders for term in run.terms)]
        return known[-1:] or [run for run in runs if run.kind == Kind.UNKNOWN][-1:]
    first = next(run for run in runs if run.kind >= Kind.WORD)
    chosen = [run for run in runs if run.kind == surest or (run is first and run is runs[0])]
    for place, run in enumerate(runs[1:]):
        if _is_listed(run) and (run in chosen or runs[place] in chosen):
            chosen += [run, runs[place]]
    return [run for run in runs if run in chosen]


def first_list(runs: Sequence[Run]) -> list[Run]:
    """The first things that are named, and no more: "without a snap or a hook | in black"."""
    start = next((place for place, run in enumerate(runs) if run.kind > Kind.TALK), None)
    if start is None:
        return likeliest(runs)
    end = next((place for place in range(start + 1, len(runs)) if not _is_listed(runs[place])), len(runs))
    return list(runs[start:end])


def has_subject(before: Sequence[Term], cue: Term) -> bool:
    """Whether the cue says something of what precedes it: "suede isn't my style", but not "leather, not suede"."""
    runs = runs_in(before)
    if not runs:
        return False
    gap = set(tokens_in(before[before.index(runs[-1].span[-1]) + 1 :]))
    is_described = not words("describing").isdisjoint(tokens_in(before[:2])) and "anything" not in tokens_in(before)
    return cue.cue == "verdict" or (not is_described and (is_verb(cue) or bool(gap & _COPULAS)) and not gap & PRONOUNS)


def list_goes_on(sentence: Sentence, last: Term, clauses: Sequence[Clause], *, headed: bool) -> list[Clause]:
    """The clauses that only add to a list of refused things which ended in `last`."""
    bare: list[Clause] = []
    closed = False
    for clause in clauses:
        is_item = clause.is_bare and clause.terms[0].text == COMMA and clause.runs[0].kind > Kind.TALK
        if closed or not is_item or (clause.runs[0].terms[0].attribute and not last.attribute):
            break
        bare.append(clause)
        closed = not {*OR, "and"}.isdisjoint(tokens_in(term for term in clause.terms if not term.kind))
    kinds = [_attributes(sentence, term) for clause in bare for term in clause.terms if term.kind]
    if not bare or headed:
        return bare
    # "No snap, red or canvas" is one list, where "no snap, black or brown" moves on to the colour.
    moves_on = len(kinds) > 1 and set.intersection(*kinds) - _attributes(sentence, last)
    adds_one = len(kinds) == 1 and bare[0].terms[1].text == "and"
    if closed and not adds_one and (not moves_on or bare[0].terms[1].text in OR):
        return bare
    alike = (_is_alike(_attributes(sentence, last), _attributes(sentence, clause.runs[0].terms[0])) for clause in bare)
    return bare[: [*alike, False].index(False)]


def refers_back(previous: Clause, clause: Clause) -> bool:
    """As "I hated it" does to "the last one was suede", and "no thanks" to "snaps"."""
    if clause.runs or previous.cues or previous.says("<approval>|<praise>"):
        return False
    is_topic = previous.says("if|when|as for|as to|regarding|was|were|had|tried|bought")
    is_outcry = all(term.cue or term.text in words("manners") for term in clause.terms[1:])
    is_reply = clause.says("<verdict>|<complaint>") if is_outcry else clause.says("them|those|that|it")
    return is_topic or (previous.is_bare and is_reply)


def refers_forward(clause: Clause) -> bool:
    """As in "things to avoid: ..." and "what I don't want, ..."."""
    ending = (
        "(?:<dislike>|exclude|excluding|except|without|<negated_verb> (?:want|like|need))(?: these| the following| is)?"
    )
    return not clause.runs and clause.says(f"{ending}(?= $)")


def _is_listed(run: Run) -> bool:
    return not OR.isdisjoint(run.led_by) and _LISTING.issuperset(run.led_by)


def _is_alike(these: set[str], those: set[str]) -> bool:
    return bool(these & those) or not (these or those)


def _attributes(sentence: Sentence, term: Term) -> set[str]:
    return {attribute.name for attribute in sentence.catalogue.attributes_with(term.text) if not attribute.groups}
