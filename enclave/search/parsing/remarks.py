"""Whether words that stand apart from the goods are asked for. It takes evidence: no refusal may pass for a wish."""

from collections.abc import Sequence

from enclave.search.catalogue import Pool, common
from enclave.search.parsing.clauses import Run, says
from enclave.search.parsing.english import PRONOUNS, words
from enclave.search.parsing.terms import Kind, Term, tokens_in

_LINKS = words("describing") | {"for", "to", "as", "at", "on", "of"}
_BARE = _LINKS | words("articles", "manners", "hedges", "placeholders") | {"and", "or", "also", "/", "-", "+", ":"}
_OWNING = "(?:i|we|they|she|he)(?: \\w+ly)? (?:have|has|got|own)(?! to| got to)|ive(?! got to)|weve(?! got to)|(?<!if )you can"


def is_asked_for(run: Run, goods: Run | None, items: Pool) -> bool:
    before, after = run.before, run.after
    if goods and goods.span[-1] in before:
        return not _has_doubt(run.lead) or run.kind < Kind.VALUE
    if goods and goods.span[0] in after:
        after = after[: after.index(goods.span[0])]
        # "Gloves for winter cycling" may have its weight at the end, where "quotes on a belt" only leads up to it.
        if run.is_verb:
            return False
        if _LINKS.issuperset(tokens_in(term for term in after if not term.kind)):
            return any(term.is_sure and not items.isdisjoint(term.holders) for term in run.terms)
        return run.kind == Kind.VALUE and not any(term.kind for term in (*before, *after)) and not _has_doubt(before)
    if run.kind == Kind.TALK:
        return _is_plain(before, items) and not after and not says(before, "a|an|any|the|my|our|your|you|me")
    if _has_doubt([*before, *after]) and not run.clause.says("in mind"):
        return False
    # Who knows what "I rue suede" means, or "I doubt suede would be good"?
    has_verb_ahead = not run.terms[0].is_sure and not PRONOUNS.isdisjoint(run.led_by[-2:])
    if has_verb_ahead and not says(run.terms[:1], "<approval>|<praise>"):
        return False
    if run.kind == Kind.VALUE and run.clause.says("<praise>"):
        return True
    # What follows "for" or "to" is a purpose, unless the sentence goes on: "snaps to me are grim".
    has_verb = not words("auxiliaries").isdisjoint(tokens_in(after)) or run.kind == Kind.UNKNOWN
    comment = after[: next((at for at, term in enumerate(after) if term.text in _LINKS and not has_verb), None)]
    start = max((place for place, term in enumerate(before) if term.kind and not term.is_sure), default=0)
    is_approved = says([*before[start:], *run.terms[:1]], "<approval>") or says(before[-3:], "<approval>")
    is_bare = _BARE.issuperset(tokens_in(term for term in run.clause.terms[1:] if not term.kind))
    could_be_meant = run.kind == Kind.VALUE and not run.is_verb and not items.isdisjoint(run.terms[-1].holders)
    if not (is_approved or is_bare or could_be_meant or run.clause.says("<approval>|<praise>")):
        # Any word may stand in some title: "that covers it" asks for no cover.
        return False
    return (
        (is_approved or _is_plain(before, items))
        and (_is_plain(comment, items) or says(comment, "<praise>"))
        and _is_one_thing(run, is_introduced=is_approved or not _LINKS.isdisjoint(run.led_by))
    )


def _has_doubt(terms: Sequence[Term]) -> bool:
    doubtful = words("doubts").intersection(tokens_in(term for term in terms if not term.is_sure))
    return bool(doubtful) or any(term.cue for term in terms) or (says(terms, _OWNING) and not says(terms, "<approval>"))


def _is_plain(terms: Sequence[Term], items: Pool) -> bool:
    """Whether every word is understood, as grammar or as something that the goods have."""
    return all(
        not term.kind or term.kind == Kind.VALUE or (term.is_sure and not items.isdisjoint(term.holders))
        for term in terms
    )


def _is_one_thing(run: Run, *, is_introduced: bool) -> bool:
    """As "soft suede" is, and "suede scuffs" is not."""
    last = run.terms[-1]
    if len(run.terms) == 1 or last.kind == Kind.VALUE or len(run.span) > len(run.terms):
        return is_introduced or all(term.kind != Kind.TALK or term.holders for term in run.terms)
    if is_introduced and last.kind != Kind.TALK:
        return True
    return run.kind < Kind.WORD or bool(common(term.holders for term in run.terms)) or says([last], "<praise>")
