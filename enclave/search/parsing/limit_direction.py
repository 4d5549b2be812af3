"""Which way a limit points. A denial turns it round, and a price is a ceiling unless it is plainly a floor."""

from collections.abc import Sequence
from dataclasses import replace

from enclave.search.parsing.clauses import Clause, Run, clauses_of, says
from enclave.search.parsing.english import POSSESSIVES, PRONOUNS, words
from enclave.search.parsing.goods import find_goods
from enclave.search.parsing.sentence import STOP, Sentence, joined
from enclave.search.parsing.terms import Kind, Term, tokens_in

# It stands where the limit's own words did.
_LIMIT = "$"
_SMALL_CHANGE = {"cent", "penny", "dime", "dollar", "way"}
_SUBJECTS = PRONOUNS | POSSESSIVES | {"the"}
_AUXILIARIES = words("auxiliaries")


def take_remark(sentence: Sentence, start: int, end: int, side: str, *, is_price: bool) -> str:
    """Takes out a limit with all that is said about it, and settles "less" and "more" as "high" or "low"."""
    marked = replace(sentence, text=f"{sentence.text[:start].replace(' $ ', ' ')} {_LIMIT} {sentence.text[end:]}")
    clauses = clauses_of(marked)
    goods = find_goods(marked, clauses)
    clause, limit = next((each, term) for each in clauses for term in each.terms if term.text == _LIMIT)
    at = clause.terms.index(limit)
    lead, tail = _lead(clause.terms[:at], goods), _tail(clause.terms[at + 1 :], goods)
    earlier = clause.terms[: at - len(lead)]
    # One denial may serve a limit and a thing: "nothing in suede or over $50", "nothing over $50 or in suede".
    shared = [term for term in earlier if term.cue] if says(lead, "or|nor") else []
    if side == "more":
        lead += [] if shared else _earlier_denial(earlier, goods, narrows=sentence.narrows)
        following = clauses[clauses.index(clause) + 1 :][:1]
        tail += [term for each in following if _is_objection(each) for term in each.terms]
    stop = [STOP, "not"] if any(term.cue for term in (*shared, *lead)) and sentence.goes_on_with_or(end) else [STOP]
    kept = (term for each in clauses for term in each.terms if term not in (*lead, *tail) or term is each.terms[0])
    sentence.text = joined(token for term in kept for token in (stop if term is limit else term.tokens))
    return _settled(side, [*shared, *lead], tail, is_price=is_price)


def _settled(side: str, lead: Sequence[Term], tail: Sequence[Term], *, is_price: bool) -> str:
    if side == "more":
        is_denied = any(term.cue for term in (*lead, *tail))
        return "high" if is_denied or (is_price and not _is_plain_floor(lead, tail)) else "low"
    if side == "less":
        return "low" if _is_denied_ceiling(lead, tail, is_price=is_price) else "high"
    is_all_there_is = side == "near" and says(lead, "have|got|ive|weve|only|<at_most>|spare|left")
    return "high" if is_price and (is_all_there_is or _is_judged(tail)) else side


def _lead(terms: Sequence[Term], goods: Run | None) -> list[Term]:
    """The words before the limit that belong to it: "I'd balk at anything"."""
    is_sentence = not _SUBJECTS.isdisjoint(tokens_in(terms)) or any(
        term.kind in (Kind.TALK, Kind.UNKNOWN) for term in terms
    )
    start, is_described = 0, False
    for place, term in enumerate(terms):
        # What follows the goods describes them, until a new sentence starts.
        is_described = (is_described and term.text not in PRONOUNS) or (goods is not None and term in goods.span)
        is_refused = term.kind and place and terms[place - 1].text in ("no", "without", "not", "non")
        is_named = term.kind == Kind.VALUE or (term.kind and (is_described or not is_sentence)) or is_refused
        is_verb = place and terms[place - 1].cue and not is_refused and term.kind != Kind.VALUE
        if (goods and term in goods.span) or (is_named and not is_verb and term.text not in _SMALL_CHANGE):
            start = place + 1
    return list(terms[start:])


def _tail(terms: Sequence[Term], goods: Run | None) -> list[Term]:
    """The words after the limit that belong to it: "would be a stretch"."""
    is_remark = bool(terms) and (
        terms[0].text in _AUXILIARIES or terms[0].kind == Kind.TALK or terms[0].cue == "verdict"
    )
    for run in Clause(list(terms)).runs:
        is_owned = not (POSSESSIVES | {"the"}).isdisjoint(run.led_by[-1:])
        describes = not (is_remark or is_owned) and (run.kind > Kind.TALK or run.led_by == ["for"])
        if (
            (goods and goods.span[-1] in run.span)
            or (run.kind == Kind.VALUE and not is_owned and not run.is_verb)
            or describes
        ):
            return list(terms[: terms.index(run.span[0]) - len(run.lead)])
    return list(terms)


def _earlier_denial(terms: Sequence[Term], goods: Run | None, *, narrows: bool) -> list[Term]:
    """That of "I don't want a belt over $50". In "a belt with no snap over $50" it has found its object already."""
    cue = next((term for term in terms if term.cue), None)
    if cue is None or (goods and goods.clause.terms[0] is terms[0] and cue in goods.after):
        return []
    return list(terms[terms.index(cue) :]) if narrows or not (goods and goods.span[0] in terms) else [cue]


def _is_objection(clause: Clause) -> bool:
    """As in "over $50, forget it" and "over $50 and I walk"."""
    is_consequence = clause.terms[0].text == "and" and not _SUBJECTS.isdisjoint(tokens_in(clause.terms[1:2]))
    objects = clause.says("<verdict>|<complaint>|<dislike>") or (clause.cues and not clause.runs)
    return all(run.kind < Kind.WORD for run in clause.runs) and bool(objects or is_consequence)


def _is_plain_floor(lead: Sequence[Term], tail: Sequence[Term]) -> bool:
    """Few people go out of their way to ask for a higher price, so every word must be understood."""
    is_plain = not any(term.kind for term in lead) and not says(lead, "if|when|once|too|rather|going|keep|stay")
    is_remarked_on = any(term.kind or term.text in _AUXILIARIES | PRONOUNS for term in tail)
    is_approved = says([*lead, *tail], "<approval>") or says(tail, "<praise>")
    # "Anything over $50" mostly opens or closes a complaint.
    is_sweeping = says(lead, "anything|everything") and not is_approved
    return is_plain and not is_sweeping and (not is_remarked_on or says(tail, "<praise>|<approval>"))


def _is_judged(tail: Sequence[Term]) -> bool:
    """As in "$50 and up is too much"."""
    return any(term.cue for term in tail) and (tail[0].text in _AUXILIARIES or tail[0].cue is not None)


def _is_denied_ceiling(lead: Sequence[Term], tail: Sequence[Term], *, is_price: bool) -> bool:
    """As "nothing under $20" is, and "nothing fancy under $20" is not."""
    if _is_judged(tail) or not is_price:
        return _is_judged(tail) or any(term.cue for term in lead)
    return says(lead, "(?!unless)<denial>(?: <denied_bound>)*(?= $)")
