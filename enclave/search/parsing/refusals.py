"""What the buyer will not have. In doubt a word is refused or dropped: it never turns into a requirement."""

import re
from itertools import dropwhile, takewhile

from enclave.search.catalogue import Catalogue, common
from enclave.search.criteria import Refusal
from enclave.search.matching import with_most
from enclave.search.parsing.english import GRAMMAR, POSSESSIVES, PRONOUNS, pattern, words
from enclave.search.parsing.scope import CUE, Span, names_goods, thing_at, things_after, things_before, value_length
from enclave.search.parsing.sentence import BREAKS, CLAUSE_ENDS, STOP, Sentence, is_filler, joined, spoken
from enclave.search.words import key

_WRAPPED = r"<leave> ((?:[^,; ]+ ){1,6}?)<out>"
_QUALIFIES = {"with", "in", "from", "by", "that", "which", "made", "having", "containing", "featuring"}


def read_refusals(sentence: Sentence) -> None:
    sentence.rewrite(_WRAPPED, rf"{STOP} exclude \1{STOP}")
    while cue := pattern(CUE).search(sentence.text):
        _read_denial(sentence, cue)
    place = 0
    while complaint := pattern("(?<= )<complaint>(?= )").search(sentence.text, place):
        place = 0 if _read_complaint(sentence, complaint) else complaint.end()


def refusal_of(catalogue: Catalogue, phrase: str) -> Refusal:
    """With the attribute that the phrase is, or begins, for most items."""
    described = (attribute for attribute in catalogue.attributes_with(phrase) if not attribute.groups)
    holders = {attribute.name: len(attribute.holding(phrase)) for attribute in described}
    for attribute in filter(None, map(catalogue.attribute, () if holders else ("supplier", "brand"))):
        named = sum(len(attribute.holders[value]) for value in attribute.beginning_with(phrase))
        if 2 * named > len(catalogue.mentioning(phrase)):
            holders[attribute.name] = named
    name = max(holders, key=holders.__getitem__, default=None)
    spellings = (each.spellings[key(phrase)] for each in catalogue.attributes_with(phrase) if each.name == name)
    forms = catalogue.forms(key(phrase))[1:]
    return Refusal(value=next(spellings, phrase), attribute=name, forms=tuple(forms))


def _read_denial(sentence: Sentence, cue: re.Match[str]) -> None:
    before, after = sentence.text[: cue.start()].split(), sentence.text[cue.end() :].split()
    if cue["suffix"]:
        # "Snap-free belt" and "non-leather belt" go on after the refusal, as one phrase.
        spans = [before[-1:]] if before and not is_filler(before[-1]) else []
        _refuse(sentence, spans, before[: len(before) - len(spans)], after)
    elif cue[0] == "non":
        span = after[: value_length(sentence, after) or 1] if after and not is_filler(after[0]) else []
        _refuse(sentence, [span] if span else [], before, after[len(span) :])
    elif cue["verdict"] or _has_subject(sentence, before, cue[0], after):
        _refuse_before(sentence, before, after, is_verdict=True)
    elif not _refuse_after(sentence, before, cue[0], after):
        if cue[0] in ("no", "not") and set(after[:1]) <= set(BREAKS):
            _refuse_before(sentence, before, after, is_verdict=True)
        elif cue[0] not in words("denials"):
            _refuse_before(sentence, before, after, is_verdict=False)
        else:
            # Filler can be refused too, where titles have it: "no money box".
            named = [token for token in after[:1] if token not in GRAMMAR and sentence.catalogue.with_words(token)]
            sentence.criteria += [refusal_of(sentence.catalogue, token) for token in named]
            sentence.text = joined([*before, STOP, *after[len(named) :]])


def _has_subject(sentence: Sentence, before: list[str], cue: str, after: list[str]) -> bool:
    """What comes first is refused in "suede isn't my style", and what comes after in "the strap isn't suede"."""
    clause = before[_clause_start(before) :]
    is_verb = pattern("<negated_verb>|isnt|arent|aint|hasnt|havent").fullmatch(cue)
    if not (is_verb or set(clause[-1:]) & {"is", "are"}) or set(clause) & {"that", "which", "if", *PRONOUNS}:
        return False
    spans, start = things_before(sentence, clause)
    if not spans or set(clause[start + len(spans[-1]) :][-1:]) & {"and", "with"}:
        return False
    subject, following = spoken(spans[-1]), thing_at(sentence, after, 0)[0]
    elsewhere = [*before[: len(before) - len(clause)], STOP, *after[_clause_length(after) :]]
    is_wanted = _is_wanted(sentence, spans[-1], elsewhere)
    if is_wanted or sentence.catalogue.attribute(subject) or not _is_named(sentence, elsewhere):
        return False
    return sentence.is_value(subject) or not any(map(sentence.is_value, (spoken(following), *following)))


def _refuse_after(sentence: Sentence, before: list[str], cue: str, after: list[str]) -> bool:
    """Refuses the things that follow the cue, and says whether there were any."""
    is_verb = pattern("<negated_verb>").fullmatch(cue)
    goes_on = after and after[0] not in {*CLAUSE_ENDS, "and"} and thing_at(sentence, after, 1)[0]
    if is_verb and goes_on and not sentence.is_value(after[0]):
        # Whatever follows "don't" is its verb, even if some title has the word.
        after = after[1:]
    span, end = thing_at(sentence, after, 0)
    if not span:
        return False
    elsewhere = [*before, STOP, *after[_clause_length(after) :]]
    is_named = _is_named(sentence, elsewhere)
    is_the_goods = _is_wanted(sentence, span, elsewhere) if is_named else names_goods(sentence, span)
    qualities, used = things_after(sentence, after[end:], whole_clause=False)
    if is_the_goods and qualities and after[end] in _QUALIFIES and not POSSESSIVES & set(after[end : end + used]):
        # "I don't want a belt with a snap" still wants a belt.
        _refuse(sentence, qualities, [*before, STOP, *span], [STOP, *after[end + used :]])
        return True
    stands_alone = not any(map(sentence.is_goods, before[_clause_start(before) :]))
    spans, used = things_after(sentence, after, whole_clause=is_named and (stands_alone or bool(is_verb)))
    rest, last = after[used:], spans[-1]
    if not is_named and not names_goods(sentence, rest) and not sentence.is_value(spoken(last)):
        # "No snap leather belt" has only one thing to refuse.
        first = next((length for length in range(len(last), 1, -1) if sentence.is_value(spoken(last[:length]))), 1)
        if names_goods(sentence, last[first:]):
            spans[-1], rest = last[:first], [*last[first:], *rest]
    _refuse(sentence, spans, [*before, STOP], rest)
    return True


def _refuse_before(sentence: Sentence, before: list[str], after: list[str], *, is_verdict: bool) -> None:
    """Refuses the things that the cue is about, as in "snaps are out" or "snaps I can't stand"."""
    spans, start = things_before(sentence, before)
    gap = list(takewhile(is_filler, reversed(before)))
    in_clause = CLAUSE_ENDS.isdisjoint(gap)
    # It reaches into another clause only after "if it has a snap, ..." or "snaps? No."
    is_introduced = {"if", "anything", "as"} & set(before[max(_clause_start(before[:start]) - 1, 0) : start][:2])
    is_reply = is_verdict and set(gap) <= set(BREAKS)
    if not (is_introduced or is_reply or (in_clause and {"and", "that", "which"}.isdisjoint(gap))):
        spans = []
    elif spans and names_goods(sentence, spans[0]) and not _is_named(sentence, [*before[:start], *after]):
        # These words are all that was asked for, so at most the last is meant: "leather belt snaps are out".
        if not (is_verdict and in_clause):
            spans = []
        elif names_goods(sentence, spans[0][:-1]):
            spans, start = [spans[-1][-1:]], len(before) - len(gap) - 1
    if not spans:
        sentence.text = joined([*before, STOP, *after])
        return
    # The rest of the clause is comment, such as "my cup of tea", unless nothing else names the goods.
    rest = list(dropwhile(lambda token: token not in {*CLAUSE_ENDS, "and", "i", "we"}, after))
    _refuse(sentence, spans, [*before[:start], STOP], rest if _is_named(sentence, [*before[:start], *rest]) else after)


def _read_complaint(sentence: Sentence, complaint: re.Match[str]) -> bool:
    """A clause that speaks ill refuses whatever it speaks of."""
    before, after = sentence.text[: complaint.start()].split(), sentence.text[complaint.end() :].split()
    start, end = _clause_start(before), _clause_length(after)
    elsewhere = [*before[:start], STOP, *after[end:]]
    if not _is_named(sentence, elsewhere):
        return False
    clause = [*before[start:], *complaint[0].split(), *after[:end]]
    if pattern(" <purpose> $").search(joined(before[start:])) or _describes(sentence, complaint[0], clause, elsewhere):
        return False
    sentence.text = joined(elsewhere)
    for span in (before[start:], after[:end]):
        sentence.criteria += [refusal_of(sentence.catalogue, phrase) for phrase in _phrases(sentence, span)]
    return True


def _describes(sentence: Sentence, ill_word: str, clause: list[str], elsewhere: list[str]) -> bool:
    """Whether it belongs to the goods, as in "earrings, gold drop" or "I also need a bad dog card"."""
    catalogue = sentence.catalogue
    titled = catalogue.mentioning(ill_word)
    others = [
        catalogue.with_words(token) for token in clause if sentence.is_goods(token) and token not in ill_word.split()
    ]
    if not others or (len(others) > 1 and common([titled, *others])):
        return bool(titled)
    wanted = map(catalogue.with_words, (*filter(sentence.is_goods, elsewhere), *sentence.earlier_words))
    return not any(map(is_filler, clause)) and not titled.isdisjoint(with_most([*wanted, *others]))


def _refuse(sentence: Sentence, spans: list[Span], before: list[str], after: list[str]) -> None:
    sentence.text = joined([*before, *after])
    # A refusal of something that the catalogue lacks is still shown, so that the buyer sees it was heard.
    phrases = [phrase for span in spans for phrase in _phrases(sentence, span)] or map(spoken, spans[-1:])
    sentence.criteria += [refusal_of(sentence.catalogue, phrase) for phrase in phrases]


def _phrases(sentence: Sentence, span: Span) -> list[str]:
    """Cuts a span into the longest phrases that the catalogue has, without attributes' names and the goods' own."""
    catalogue = sentence.catalogue
    wanted = {*map(key, filter(sentence.is_goods, sentence.tokens)), *sentence.earlier_words}
    found, place = [], 0
    while place < len(span):
        rest = span[place:]
        length = value_length(sentence, rest)
        if not (length and sentence.is_value(spoken(rest[:length]))) and not length == len(span) > 1:
            usable = [key(token) in wanted or bool(len(span) > 1 and catalogue.attribute(token)) for token in rest] + [
                True
            ]
            sizes = range(usable.index(True), 0, -1) if not is_filler(rest[0]) else ()
            known = (size for size in sizes if size == 1 or _is_phrase(catalogue, spoken(rest[:size])))
            length = next((size for size in known if not is_filler(rest[size - 1])), 0)
        if length and catalogue.hinting_at(spoken(rest[:length])):
            found.append(spoken(rest[:length]))
        place += length or 1
    return found


def _is_named(sentence: Sentence, tokens: list[str]) -> bool:
    """Whether these tokens, or an earlier request, say what is to be bought."""
    return sentence.narrows or names_goods(sentence, tokens)


def _is_wanted(sentence: Sentence, span: Span, elsewhere: list[str]) -> bool:
    return key(span[-1]) in {*map(key, elsewhere), *sentence.earlier_words}


def _is_phrase(catalogue: Catalogue, text: str) -> bool:
    supplier = catalogue.attribute("supplier")
    return bool(catalogue.mentioning(text) or (supplier and supplier.beginning_with(text)))


def _clause_start(tokens: list[str]) -> int:
    return max((place + 1 for place, token in enumerate(tokens) if token in CLAUSE_ENDS), default=0)


def _clause_length(tokens: list[str]) -> int:
    return next((place for place, token in enumerate(tokens) if token in CLAUSE_ENDS), len(tokens))
