"""What the buyer will not have: "no suede", "not from Acme", "suede is out", "nothing in red, brown or black"."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from enclave.search.catalogue import Catalogue
from enclave.search.criteria import Exclusion
from enclave.search.parsing.clauses import JOINERS, Clause, Phrase, clauses_of, phrases_in
from enclave.search.parsing.english import says, words
from enclave.search.parsing.goods import find_goods
from enclave.search.parsing.sentence import COMMA, STOP, Sentence, joined, spoken
from enclave.search.parsing.terms import Kind, Term, tokens_in
from enclave.search.words import key


def refusal_of(catalogue: Catalogue, phrase: str) -> Exclusion:
    """Also notes the attribute of which the phrase is a value for most items, or the start of a maker's name."""
    described = (attribute for attribute in catalogue.attributes_with(phrase) if not attribute.groups)
    holders = {attribute.name: len(attribute.holding(phrase)) for attribute in described}
    for attribute in filter(None, map(catalogue.attribute, () if holders else ("supplier", "brand"))):
        named = sum(len(attribute.holders[value]) for value in attribute.beginning_with(phrase))
        if 2 * named > len(catalogue.mentioning(phrase)):
            holders[attribute.name] = named
    name = max(holders, key=holders.__getitem__, default=None)
    spellings = (each.spellings[key(phrase)] for each in catalogue.attributes_with(phrase) if each.name == name)
    forms = catalogue.forms(key(phrase))[1:]
    return Exclusion(value=next(spellings, phrase), attribute=name, forms=tuple(forms))


def read_refusals(sentence: Sentence) -> None:
    """A denial or a verdict whose object is not clear stays in the sentence, so that its clause is left unread."""
    clauses = clauses_of(sentence)
    goods = find_goods(sentence, clauses)
    taken: set[Term] = set()
    for number, clause in enumerate(clauses):
        for place, cue in enumerate(clause):
            if not _has_denial([cue]) or not (refused := _refused_by(sentence, clause, place, goods, taken)):
                continue
            taken.update([cue], refused)
            if cue.kind == Kind.DENIAL and refused[-1] is clause[-1]:
                listed, doubtful = _rest_of_list(sentence, clause[place:], clauses[number + 1 :], goods)
                sentence.give_up(tokens_in(doubtful))
                refused += listed
                taken.update(listed, doubtful)
            wanted = {key(term.text) for term in (goods.things if goods else ()) if term not in taken}
            sentence.criteria += _refusals(sentence.catalogue, refused, {*wanted, *sentence.earlier_words})
    kept = ((STOP,) if term in taken else term.tokens for clause in clauses for term in clause)
    sentence.text = joined(token for tokens in kept for token in tokens)


def _refused_by(sentence: Sentence, clause: Clause, place: int, goods: Phrase | None, taken: set[Term]) -> list[Term]:
    """What the denial or the verdict at `place` refuses, or nothing if that is not clear."""
    cue, before = clause[place], list(takewhile(lambda term: term not in taken, reversed(clause[:place])))[::-1]
    # In "no leather except black" the second cue is an exception to the first.
    if _has_denial(before) or (cue.text == "except" and not taken.isdisjoint(clause)):
        return []
    if cue.kind == Kind.VERDICT:
        return _judged(clause, place, goods)
    return _denied(sentence, clause, place, goods) if _may_deny(before, cue, goods) else []


def _has_denial(terms: Sequence[Term]) -> bool:
    return any(term.kind in (Kind.DENIAL, Kind.VERDICT) for term in terms)


def _may_deny(before: list[Term], denial: Term, goods: Phrase | None) -> bool:
    """Not where the denial says something about the thing before it, as in "suede isn't my style"."""
    subject = next((term for term in reversed(before) if term.is_in_catalogue), None)
    if subject is None:
        return True
    between = [*tokens_in(before[before.index(subject) + 1 :]), *denial.tokens]
    has_verb = says(between, "<negated_verb>|<negated_be>") or not words("auxiliaries").isdisjoint(between)
    is_goods = goods is not None and subject in goods.terms and subject.kind != Kind.VALUE
    return is_goods or says(between[:1], "that|which|thats") or not has_verb


def _judged(clause: Clause, place: int, goods: Phrase | None) -> list[Term]:
    """What the verdict at `place` refuses: the phrase before it, or only the last word in "black snap-free belt"."""
    phrase = next((each for each in reversed(phrases_in(clause)) if each.end <= place), None)
    if phrase is None or any(term.kind != Kind.FILLER for term in clause[phrase.end : place]):
        return []
    if clause[place].text == "free":
        return phrase.terms[-1:] if phrase.end == place else []
    if any(term.kind != Kind.FILLER for term in clause[place + 1 :]):
        return []
    return phrase.terms[-1:] if phrase == goods and phrase.things[-1].kind == Kind.VALUE else phrase.terms


def _denied(sentence: Sentence, clause: Clause, place: int, goods: Phrase | None) -> list[Term]:
    """What the denial at `place` refuses: the next phrase, if only filler stands between."""
    denial, after = clause[place], clause[place + 1 :]
    gap = list(takewhile(lambda term: term.kind == Kind.FILLER, after))
    if not gap and says(denial.tokens, "<negated_verb>(?= $)"):
        # The word after "don't" is a verb, even if some title has it.
        return []
    phrases = [each for each in phrases_in(clause) if each.start > place]
    if not phrases or phrases[0].start != place + 1 + len(gap):
        # "Nothing fancy" refuses an everyday word, if that is all it says and some title has the word.
        rest = [term for term in after if term.kind != Kind.FILLER]
        return after if len(rest) == 1 and rest[0].kind == Kind.TALK and rest[0].holders else []

    phrase, *later = phrases
    wanted = {*sentence.earlier_words, *(key(term.text) for term in (goods.things if goods else ()))}
    is_goods_again = (
        wanted.issuperset(key(term.text) for term in phrase.things) and phrase.things[-1].kind != Kind.VALUE
    )
    if is_goods_again and later and later[0].start == phrase.end + len(later[0].lead):
        # "I don't want a belt with a snap" refuses the snap.
        return later[0].terms if not words("describing").isdisjoint(later[0].lead) else []
    if phrase == goods or denial.text == "non":
        return [*gap, *_first_thing(sentence.catalogue, phrase.terms)]
    rest = list(takewhile(lambda term: term.kind != Kind.DENIAL, phrase.after))
    if not any(term.is_in_catalogue for term in rest) or (goods and goods.terms[0] in rest):
        return [*gap, *phrase.terms]
    # The request goes on in "no snap in black". In "no liking for suede" it is not clear what is refused.
    is_clear = phrase.things[-1].kind == Kind.VALUE or (goods and goods.clause is clause and phrase.things[-1].holders)
    return [*gap, *phrase.terms] if is_clear and rest[0].text in ("in", "for", "with") else []


def _first_thing(catalogue: Catalogue, terms: list[Term]) -> list[Term]:
    """The snap of "no snap leather belt", both colours of "no red or black belt", and all of "no polka dots"."""
    size = _longest_phrase(catalogue, terms)
    while size + 1 < len(terms) and terms[size].text in JOINERS:
        size += 1 + _longest_phrase(catalogue, terms[size + 1 :])
    return terms[:size]


def _rest_of_list(
    sentence: Sentence, refusal: list[Term], later: Sequence[Clause], goods: Phrase | None
) -> tuple[list[Term], list[Term]]:
    """The terms of the next clauses that carry on a refusal's list, and those of which that is not clear."""
    has_heading = ":" in tokens_in(refusal[:3])
    listed: list[Term] = []
    for clause in later:
        names_goods = goods is not None and goods.clause is clause and goods.things[-1].kind != Kind.VALUE
        is_bare = all(term.is_thing or term.text in JOINERS | words("articles") for term in clause[1:])
        if not is_bare or (clause[0].text != COMMA and not has_heading) or (names_goods and not has_heading):
            break
        if any(term.attribute for term in clause) and not refusal[-1].attribute:
            break
        listed += clause
        if says(tokens_in(clause), "or|nor|and"):
            break
    attributes = [_attributes(sentence, term) for term in listed if term.is_thing]
    if not attributes or has_heading:
        return (listed, []) if STOP not in tokens_in(listed) else ([], listed)
    last = _attributes(sentence, refusal[-1])
    # "No snap, red or canvas" is one list, where "no snap, black or brown" moves on to the colour.
    if says(tokens_in(listed), "or|nor|and"):
        return ([] if set.intersection(*attributes) - last else listed), []
    # "No red, brown" may refuse brown or ask for it. "No red, leather" asks for leather.
    return [], (listed if last & attributes[0] or not (last or attributes[0]) else [])


def _attributes(sentence: Sentence, term: Term) -> set[str]:
    return {attribute.name for attribute in sentence.catalogue.attributes_with(term.text) if not attribute.groups}


def _refusals(catalogue: Catalogue, terms: list[Term], wanted: set[str]) -> list[Exclusion]:
    """Spares the goods' own words where others are refused: "no faux leather" still wants a leather belt."""
    phrases = list(_catalogue_phrases(catalogue, terms, wanted))
    return [refusal_of(catalogue, each) for each in [each for each in phrases if key(each) not in wanted] or phrases]


def _catalogue_phrases(catalogue: Catalogue, terms: list[Term], wanted: set[str]) -> Iterator[str]:
    """Cuts the refused terms into the longest phrases that the catalogue has, less a last word that is wanted."""
    if len(terms) > 1 and terms[-2].is_thing and terms[-1].kind == Kind.WORD and key(terms[-1].text) in wanted:
        terms = terms[:-1]
    while terms:
        size = _longest_phrase(catalogue, terms)
        if terms[0].kind != Kind.FILLER:
            # A maker's name is kept as it was said, because "Acme" also refuses Acme's other companies.
            is_maker = terms[0].attribute and key(terms[0].text).startswith(key(spoken(terms[0].tokens)))
            yield spoken(tokens_in(terms[:size])) if is_maker else " ".join(term.text for term in terms[:size])
        terms = terms[size:]


def _longest_phrase(catalogue: Catalogue, terms: Sequence[Term]) -> int:
    """How many of the first terms stand together in some title or supplier's name. Two values are two things."""
    supplier = catalogue.attribute("supplier")
    for size in range(len(terms), 1, -1):
        span, text = terms[:size], " ".join(term.text for term in terms[:size])
        values = sum(term.kind == Kind.VALUE for term in span)
        names_a_kind = any(attribute.groups for attribute in catalogue.attributes_with(span[-1].text))
        is_one = span[0].is_thing and span[-1].is_thing and values + (values and names_a_kind) < 2
        if is_one and (catalogue.mentioning(text) or (supplier and supplier.beginning_with(text))):
            return size
    return 1
