"""Whether words that stand apart from the goods are asked for. It takes evidence: no refusal may pass for a wish."""

from collections.abc import Sequence
from itertools import takewhile

from enclave.search.catalogue import Pool, common
from enclave.search.parsing.clauses import Run, says
from enclave.search.parsing.english import PRONOUNS, words
from enclave.search.parsing.terms import Kind, Term, tokens_in

_LINKS = words("describing") | {"for", "to", "as", "at", "on", "of"}
_BARE = _LINKS | words("articles", "manners", "hedges", "placeholders") | {"and", "or", "also", "/", "-", "+", ":"}


def is_asked_for(run: Run, goods: Run | None, items: Pool) -> bool:
    """`items` are those that the goods could be."""
    if goods and goods.span[-1] in run.before:
        return run.kind < Kind.VALUE or not _has_doubt(run.lead)
    if goods and goods.span[0] in run.after:
        return _opens_description(run, run.after[: run.after.index(goods.span[0])], items)
    if run.kind == Kind.TALK:
        stands_alone = not run.after and (len(run.terms) == 1 or not _LINKS.isdisjoint(run.led_by))
        return stands_alone and _is_plain(run.before, items) and not says(run.before, "an?|any|the|my|our|your|you|me")
    # "Cut the suede" is an order, and of "suede is over $50" another pass has taken the end.
    is_order = (
        run.clause.runs[0].is_verb and run is not run.clause.runs[0] and not run.clause.says("<approval>|<praise>")
    )
    is_cut_short = says(run.after[-1:], "is|are|be|has|have|does|looks?|costs?|gets?|makes?|gives?")
    if is_order or is_cut_short or _has_doubt(run.clause.terms) or _may_open_with_a_verb(run, items):
        return False
    return (run.kind == Kind.VALUE and run.clause.says("<praise>")) or _is_plainly_asked_for(run, items)


def _opens_description(run: Run, between: Sequence[Term], items: Pool) -> bool:
    """As in "gloves for winter cycling", which has its weight at the end. "Quotes on a belt" only leads up to one."""
    if _LINKS.issuperset(tokens_in(term for term in between if not term.kind)):
        return not run.is_verb and any(term.is_sure and term.fits(items) for term in run.terms)
    is_alone = not any(term.kind for term in (*run.before, *between))
    return run.kind == Kind.VALUE and is_alone and not run.is_verb and not _has_doubt(run.before)


def _may_open_with_a_verb(run: Run, items: Pool) -> bool:
    """Who knows what "bin suede" or "I rue suede" means? "Soft suede" is told from them by an item that is both."""
    first = run.terms[0]
    if run.kind < Kind.WORD or len(run.terms) == 1 or first.kind == Kind.VALUE or says([first], "<approval>|<praise>"):
        return False
    if not first.is_sure and not PRONOUNS.isdisjoint(run.led_by[-2:]):
        return True
    is_introduced = says(run.lead[-1:], "an?|in|with|of|from|be") or run.span[1].kind == Kind.GLUE
    return not is_introduced and not common([items, first.holders, run.terms[1].holders])


def _is_plainly_asked_for(run: Run, items: Pool) -> bool:
    before, after = run.before, run.after
    start = max((place for place, term in enumerate(before) if term.kind and not term.is_sure), default=0)
    is_approved = says([*before[start:], *run.terms[:1]], "<approval>") or says(before[-3:], "<approval>")
    # Any word may stand in some title: "that covers it" asks for no cover.
    is_bare = _BARE.issuperset(tokens_in(term for term in run.clause.terms[1:] if not term.kind))
    is_fitting_value = run.kind == Kind.VALUE and not run.is_verb and run.terms[-1].fits(items)
    # What follows "for" or "to" is a purpose, unless the sentence goes on: "snaps to me are grim".
    goes_on = not words("auxiliaries").isdisjoint(tokens_in(after)) or run.kind == Kind.UNKNOWN
    comment = after if goes_on else list(takewhile(lambda term: term.text not in _LINKS, after))
    return (
        (is_bare or is_fitting_value or run.clause.says("<approval>|<praise>"))
        and (is_approved or _is_plain(before, items))
        and (_is_plain(comment, items) or says(comment, "<praise>"))
        and _is_one_thing(run, is_introduced=is_approved or not _LINKS.isdisjoint(run.led_by))
    )


def _has_doubt(terms: Sequence[Term]) -> bool:
    doubts = words("doubts").intersection(tokens_in(term for term in terms if not term.is_sure))
    has_it = says(terms, "<owning>") and not says(terms, "<approval>")
    return bool(doubts) or has_it or any(term.cue for term in terms)


def _is_plain(terms: Sequence[Term], items: Pool) -> bool:
    """Whether every word is understood, as grammar or as something that the goods have."""
    return all(not term.kind or term.kind == Kind.VALUE or (term.is_sure and term.fits(items)) for term in terms)


def _is_one_thing(run: Run, *, is_introduced: bool) -> bool:
    """As "soft suede" is, and "suede scuffs" is not."""
    last = run.terms[-1]
    if len(run.terms) == 1 or last.kind == Kind.VALUE or len(run.span) > len(run.terms):
        return True
    if is_introduced and last.kind != Kind.TALK:
        return True
    return run.kind < Kind.WORD or bool(common(term.holders for term in run.terms)) or says([last], "<praise>")
