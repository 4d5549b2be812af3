"""Cuts a sentence into terms, and says of each how surely it speaks of goods."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import IntEnum

from enclave.search.catalogue import NOTHING, Attribute, Catalogue, Pool
from enclave.search.parsing.english import GRAMMAR, UNITS, is_talk, pattern, words
from enclave.search.parsing.sentence import BREAKS, STOP, Sentence, is_filler, joined, spoken
from enclave.search.words import key

_LONGEST_VALUE = 8
_INTRODUCING = words("indefinite", "asking_for") - {"any"}
_CUE = r" (?:(?P<verdict><verdict>)|(?P<denial><denial>)|(?P<complaint><complaint>))(?= )"


class Kind(IntEnum):
    # Grammar, and the words of asking and refusing.
    GLUE = 0
    # Ordinary English, which a title may happen to have.
    TALK = 1
    # Neither ordinary English nor in any title.
    UNKNOWN = 2
    WORD = 3
    # A whole value of an attribute that says what goods are like.
    VALUE = 4


@dataclass(frozen=True, eq=False)
class Term:
    # As they stand in the sentence. `text` may be fewer: the "10" of "size 10".
    tokens: tuple[str, ...]
    text: str
    kind: Kind = Kind.GLUE
    holders: Pool = NOTHING
    # Set where the request itself says which attribute.
    attribute: Attribute | None = None
    # A denial stands before the thing refused, a verdict after it, and a complaint anywhere in its clause.
    cue: str | None = None
    is_mended: bool = False

    @property
    def is_sure(self) -> bool:
        return self.kind >= Kind.WORD

    def fits(self, items: Pool) -> bool:
        return not self.holders.isdisjoint(items)


def tokens_in(terms: Iterable[Term]) -> list[str]:
    return [token for term in terms for token in term.tokens]


def text_of(terms: Iterable[Term]) -> str:
    return joined(tokens_in(terms))


def terms_of(sentence: Sentence) -> list[Term]:
    tokens, place, terms = sentence.tokens, 0, []
    while place < len(tokens):
        term = _term_at(sentence, tokens, place)
        terms.append(replace(term, is_mended=term.text in sentence.corrections.values()))
        place += len(term.tokens)
    return terms


def _term_at(sentence: Sentence, tokens: list[str], place: int) -> Term:
    token = tokens[place]
    if not key(token) or token.startswith("$"):
        return Term((token,), token)
    said = pattern(_CUE).match(joined(tokens), len(" ".join(["", *tokens[:place]])))
    cue = tuple(said[0].split()) if said else ()
    value = _value_at(sentence, tokens, place)
    if value and len(value.tokens) >= len(cue) + (len(cue) == 1):
        return value
    if said and (len(cue) > 1 or not said["complaint"]):
        return Term(cue, " ".join(cue), cue=said.lastgroup)
    return _word_at(sentence, tokens, place, complaint=bool(cue))


def _word_at(sentence: Sentence, tokens: list[str], place: int, *, complaint: bool) -> Term:
    catalogue, token = sentence.catalogue, tokens[place]
    text = spoken([token])
    holders = catalogue.mentioning(text)
    # "Waterproof: yes" is asked for by its name, where "colour" only introduces a value.
    names_attribute = (attribute := catalogue.attribute(text)) and not {"yes", "no"}.issuperset(attribute.holders)
    if not (holders and token in sentence.proper_names):
        if (is_filler(token) or names_attribute) and not _is_in_a_title(catalogue, tokens, place):
            return Term((token,), text, holders=holders)
        if complaint or names_attribute or is_talk(token):
            is_cue = complaint and not _describes(sentence, tokens, place)
            return Term((token,), text, Kind.TALK, holders, cue="complaint" if is_cue else None)
    if not holders:
        return Term((token,), text, Kind.UNKNOWN, catalogue.hinting_at(text))
    return Term((token,), text, Kind.VALUE if sentence.is_value(text) else Kind.WORD, holders)


def _is_in_a_title(catalogue: Catalogue, tokens: list[str], place: int) -> bool:
    """Together with the word before or after it."""
    pairs = (pair for pair in (tokens[max(place - 1, 0) : place + 1], tokens[place : place + 2]) if len(pair) == 2)
    return tokens[place] not in GRAMMAR and any(
        all(map(key, pair)) and not all(map(is_filler, pair)) and catalogue.mentioning(spoken(pair)) for pair in pairs
    )


def _describes(sentence: Sentence, tokens: list[str], place: int) -> bool:
    """Whether an ill word belongs to the goods, as in "drop earrings" and "a block sandal", but not "drop suede"."""
    previous, word, following, beyond = [STOP, *tokens, STOP, STOP][place : place + 4]
    if previous in BREAKS and sentence.is_value(following) and not sentence.is_goods(beyond):
        return False
    is_inside = (previous in _INTRODUCING or sentence.is_goods(previous)) and sentence.is_goods(following)
    goes_on = sentence.is_goods(previous) and not is_filler(following)
    neighbour = following if is_inside else previous if goes_on else None
    catalogue = sentence.catalogue
    return _is_in_a_title(catalogue, tokens, place) or bool(neighbour and catalogue.with_words(f"{word} {neighbour}"))


def _value_at(sentence: Sentence, tokens: list[str], place: int) -> Term | None:
    """The longest value of an attribute that starts here."""
    catalogue = sentence.catalogue
    ends = (end for end in range(min(len(tokens), place + _LONGEST_VALUE), place, -1) if key(tokens[end - 1]))
    spans = [span for end in ends if set(span := tuple(tokens[place:end])).isdisjoint((*BREAKS, *words("denials")))]
    if named := next(filter(None, (_named_value(catalogue, span) for span in spans)), None):
        return named
    follows_maker = tokens[place - 1 : place] in (["from"], ["by"])
    for span in spans:
        text = spoken(span)
        if all(map(is_filler, span)) and not sentence.proper_names.intersection(span):
            continue
        if span[0] == "a" and sentence.is_value(spoken(span[1:])):
            # Marketplaces have colours such as "A-black".
            continue
        is_measure = len(span) == 2 and span[0][0].isdigit() and key(span[1]) in UNITS and catalogue.mentioning(text)
        if is_measure or (sentence.is_value(text) and not catalogue.attribute(text)):
            is_plain = all(map(is_talk, span)) and not follows_maker and sentence.proper_names.isdisjoint(span)
            kind = Kind.TALK if is_plain and len(span) == 1 else Kind.VALUE
            return Term(span, text, kind, catalogue.mentioning(text) or catalogue.hinting_at(text))
        if follows_maker and (maker := _maker(catalogue, span)):
            return maker
    return None


def _named_value(catalogue: Catalogue, span: tuple[str, ...]) -> Term | None:
    """As in "size 10", "colour is black" or "snap closure"."""
    if catalogue.attribute_words.isdisjoint(key(f"{span[0]} {span[-1]}").split()):
        return None
    for cut in range(1, len(span)):
        readings = [(span[:cut], span[cut + 1 :] if span[cut] in ("is", "of", ":") else span[cut:])]
        readings += [] if all(map(is_filler, span[:cut])) else [(span[cut:], span[:cut])]
        for name, value in readings:
            attribute = catalogue.attribute(spoken(name))
            # Some item's colour may be "Need", but not in "the colour needs to be red".
            is_said = ":" in span or not all(word in GRAMMAR or (len(word) > 2 and is_filler(word)) for word in value)
            if attribute and (is_said or value == ("yes",)) and (holders := attribute.holding(spoken(value))):
                return Term(span, spoken(value), Kind.VALUE, holders, attribute)
    return None


def _maker(catalogue: Catalogue, span: tuple[str, ...]) -> Term | None:
    """The one supplier or brand whose name begins so: "from Acme" for Acme Trading Ltd."""
    attributes, text = filter(None, map(catalogue.attribute, ("supplier", "brand"))), spoken(span)
    match [(attribute, value) for attribute in attributes for value in attribute.beginning_with(text)]:
        case [(attribute, value)] if 2 * len(attribute.holders[value]) >= len(catalogue.mentioning(text)):
            return Term(span, attribute.spellings[value], Kind.VALUE, attribute.holders[value], attribute)
    return None
