"""Which things a refusing clause is about, whatever its word order."""

from collections.abc import Sequence
from itertools import pairwise

from enclave.search.parsing.clauses import OR, Clause, Run, is_verb, says
from enclave.search.parsing.english import POSSESSIVES, PRONOUNS, words
from enclave.search.parsing.sentence import COMMA, Sentence
from enclave.search.parsing.terms import Kind, Term, tokens_in

_PAST = "was|were|had|tried|bought|used to|liked|loved"
_VERBS = words("auxiliaries") | {"gets", "makes", "gives", "brings", "offers", "goes", "looks", "comes", "can", ":"}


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
        named = (run for run in runs if not says(run.lead[-1:], "a|the|other"))
        known = [run for run in named if any(term.holders for term in run.terms)]
        return known[-1:] or [run for run in runs if run.kind == Kind.UNKNOWN][-1:]
    # The stripes of "no stripes from Acme" count, and the comfort of "not comfortable with suede" does not.
    first_counts = runs[0].kind == Kind.WORD and not says(runs[0].after[:1], "with|about|on|of")
    chosen = [run for run in runs if run.kind == surest or (run is runs[0] and first_counts)]
    for place, run in enumerate(runs[1:]):
        if _is_listed(run) and (run in chosen or runs[place] in chosen):
            chosen += [run, runs[place]]
    return [run for run in runs if run in chosen]


def reach(after: list[Term]) -> list[Term]:
    """The terms after a denial, up to where they go back to describing: "without a snap or a hook | in black"."""
    runs = runs_in(after)
    for previous, run in pairwise(runs):
        if previous.kind >= Kind.WORD and (run.led_by[:1] in (["in"], ["for"]) or run.terms[0].attribute):
            is_found = previous.kind == Kind.VALUE or previous is runs[0]
            if is_found and not _is_listed(run):
                return after[: after.index(previous.span[-1]) + 1]
    return after


def subjects(before: Sequence[Term], cue: Term, after: Sequence[Term]) -> list[Run]:
    """What comes first is refused in "suede isn't my style", and what comes after in "the strap isn't suede"."""
    found = likeliest(runs_in(before))
    rival = max((run.kind for run in likeliest(runs_in(after)) if not run.is_context), default=Kind.GLUE)
    if not found or cue.cue == "verdict":
        return found
    if not has_subject(before, cue):
        # "Suede holds no appeal" has a verb of its own.
        has_verb = len(found[-1].terms) > 1 and before[-1].kind in (Kind.TALK, Kind.UNKNOWN)
        return found if has_verb and rival <= Kind.TALK else []
    is_named = found[-1].kind == Kind.VALUE or (rival <= Kind.TALK and "the" not in found[-1].led_by)
    return found if is_named or found[-1].kind > rival else []


def has_subject(before: Sequence[Term], cue: Term) -> bool:
    """Whether the cue says something of what precedes it: "suede isn't my style", but not "leather, not suede"."""
    runs = runs_in(before)
    if not runs:
        return False
    gap = set(tokens_in(before[before.index(runs[-1].span[-1]) + 1 :]))
    is_described = not words("describing").isdisjoint(tokens_in(before[:2])) and "anything" not in tokens_in(before)
    has_verb = is_verb(cue) or bool(gap & _VERBS)
    return cue.cue == "verdict" or (not is_described and has_verb and not gap & PRONOUNS)


def only_misses(goods: Run, cue: Term, lead: Sequence[Term]) -> bool:
    """Whoever hasn't got a belt, can't find one or can't cope without one, wants one."""
    if sum(bool(term.cue) for term in goods.before) > 1 and not any(term.is_sure for term in goods.before):
        return True
    if says([cue], "<dislike>|without|.* (?:of|than)"):
        return False
    if says([cue, *lead], "<seeking>"):
        return True
    is_one = not words("indefinite").isdisjoint(tokens_in(lead[-1:])) and says(goods.before, "i|ive|im|we|weve|were")
    return is_one and cue.text != "not" and not says(lead, "<approval>|with")


def reached_after(sentence: Sentence, clause: Clause, refused: Sequence[Run], later: list[Clause]) -> list[Clause]:
    """Those of the clauses after a refusing one that only carry it on."""
    if later and later[0].carries_on_refusal:
        return [later[0], *_listed(sentence, later[0].terms[-1], later[1:], headed=False)]
    if not refused and later and later[0].is_bare and _refers_forward(clause):
        return [later[0], *_listed(sentence, later[0].terms[-1], later[1:], headed=True)]
    if refused and refused[-1].span[-1] is clause.terms[-1]:
        return _listed(sentence, clause.terms[-1], later, headed=":" in tokens_in(clause.terms))
    return []


def _listed(sentence: Sentence, last: Term, clauses: Sequence[Clause], *, headed: bool) -> list[Clause]:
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
    if closed and not adds_one and not moves_on:
        return bare
    alike = (_is_alike(_attributes(sentence, last), _attributes(sentence, clause.runs[0].terms[0])) for clause in bare)
    return bare[: [*alike, False].index(False)]


def refers_back(previous: Clause, clause: Clause) -> bool:
    """As "I hated it" does to "the last one was suede", and "no thanks" to "snaps"."""
    if previous.cues or any(run.kind > Kind.TALK for run in clause.runs):
        return False
    takes_back = clause.says("<retraction>") and (clause.says("but") or previous.says(_PAST))
    if takes_back or previous.says("when it comes to|as for|as to|regarding"):
        return True
    if clause.runs or previous.says("<approval>|<praise>"):
        return False
    is_topic = previous.says(f"if|when|{_PAST}")
    is_outcry = all(term.cue or term.text in words("manners") for term in clause.terms[1:])
    is_reply = clause.says("<verdict>|<complaint>|no|never") if is_outcry else clause.says("them|those|that|it")
    return is_topic or (previous.is_bare and is_reply)


def _refers_forward(clause: Clause) -> bool:
    """As in "things to avoid: ..." and "what I don't want, ..."."""
    ending = (
        "(?:<dislike>|exclude|excluding|except|without|<negated_verb> (?:want|like|need))(?: these| the following| is)?"
    )
    return not clause.runs and clause.says(f"{ending}(?= $)")


def _is_listed(run: Run) -> bool:
    return not OR.isdisjoint(run.led_by[:1])


def _is_alike(these: set[str], those: set[str]) -> bool:
    return bool(these & those) or not (these or those)


def _attributes(sentence: Sentence, term: Term) -> set[str]:
    return {attribute.name for attribute in sentence.catalogue.attributes_with(term.text) if not attribute.groups}
