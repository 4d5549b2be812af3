"""Cuts tokens into terms. A term is a word, an attribute's value or a phrase of refusing, with its kind."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from enclave.search.catalogue import NOTHING, Attribute, Catalogue, Pool
from enclave.search.parsing.english import GRAMMAR, UNITS, is_talk, pattern, words
from enclave.search.parsing.sentence import COMMA, STOP, Sentence, is_filler, joined, spoken
from enclave.search.words import key

_LONGEST_VALUE = 8
_CUE = r" (?:(?P<VERDICT><verdict>)|(?P<TALK><indifferent>)|(?P<DENIAL><denial>))(?= )"


class Kind(Enum):
    FILLER = auto()
    # A denial stands before the thing refused ("no suede"), and a verdict after it ("suede is out").
    DENIAL = auto()
    VERDICT = auto()
    # An everyday word that the parser does not understand, though some title may have it.
    TALK = auto()
    # Neither an everyday word nor in any title: goods that the catalogue lacks, an id, or a word of a description.
    UNKNOWN = auto()
    WORD = auto()
    # A whole value of an attribute that says what goods are like.
    VALUE = auto()


@dataclass(frozen=True, eq=False)
class Term:
    # As they stand in the sentence. `text` may be fewer: the "10" of "size 10".
    tokens: tuple[str, ...]
    text: str
    kind: Kind = Kind.FILLER
    # The items that have it.
    holders: Pool = NOTHING
    # Set where the request itself says which attribute.
    attribute: Attribute | None = None

    @property
    def is_in_catalogue(self) -> bool:
        return self.kind in (Kind.WORD, Kind.VALUE)

    @property
    def is_thing(self) -> bool:
        """Whether it could name or describe goods."""
        return self.is_in_catalogue or self.kind == Kind.UNKNOWN

    def fits(self, items: Pool) -> bool:
        return not self.holders.isdisjoint(items)


def tokens_in(terms: Iterable[Term]) -> list[str]:
    return [token for term in terms for token in term.tokens]


def terms_of(sentence: Sentence, tokens: Sequence[str]) -> list[Term]:
    place, terms = 0, []
    while place < len(tokens):
        terms.append(_term_at(sentence, tokens, place))
        place += len(terms[-1].tokens)
    return terms


def _term_at(sentence: Sentence, tokens: Sequence[str], place: int) -> Term:
    catalogue, token = sentence.catalogue, tokens[place]
    said = pattern(_CUE).match(joined(tokens[place:]))
    cue = tuple(said[0].split()) if said else ()
    if (value := _value_at(sentence, tokens, place)) and len(value.tokens) > len(cue):
        return value
    if said and said.lastgroup:
        return Term(cue, " ".join(cue), Kind[said.lastgroup])
    text = spoken([token])
    holders = catalogue.mentioning(text)
    if not _is_in_a_title(catalogue, tokens, place):
        # An attribute's name only introduces a value, as in "the colour must be red", unless it is goods too.
        is_introduction = not holders or pattern(" (?:is|should|must|:|wise|<denial>) ").match(
            joined(tokens[place + 1 :])
        )
        if (
            is_filler(token)
            or key(text) in words("usual_attributes")
            or (catalogue.attribute(text) and is_introduction)
        ):
            return Term((token,), text)
        if is_talk(token):
            return Term((token,), text, Kind.TALK, holders)
    if not holders:
        return Term((token,), text, Kind.UNKNOWN, catalogue.hinting_at(text))
    return Term((token,), text, Kind.WORD, holders)


def _is_in_a_title(catalogue: Catalogue, tokens: Sequence[str], place: int) -> bool:
    """Whether some item has the word together with the one before or after it, as "can opener" has "can"."""
    pairs = (pair for pair in (tokens[max(place - 1, 0) : place + 1], tokens[place : place + 2]) if len(pair) == 2)
    return tokens[place] not in GRAMMAR and any(
        all(map(key, pair)) and not all(map(is_talk, pair)) and catalogue.mentioning(spoken(pair)) for pair in pairs
    )


def _value_at(sentence: Sentence, tokens: Sequence[str], place: int) -> Term | None:
    """The longest value of an attribute that starts here."""
    catalogue = sentence.catalogue
    ends = (end for end in range(min(len(tokens), place + _LONGEST_VALUE), place, -1) if key(tokens[end - 1]))
    spans = [span for end in ends if key(tokens[place]) and STOP not in (span := tuple(tokens[place:end]))]
    if named := next(filter(None, (_named_value(catalogue, span) for span in spans if COMMA not in span)), None):
        return named
    follows_from = place > 0 and tokens[place - 1] in ("from", "by")
    for span in spans:
        text = spoken(span)
        if follows_from and not GRAMMAR.issuperset(span) and (maker := _maker(catalogue, span)):
            return maker
        # Marketplaces have colours such as "Need", "A-black" and "No snap".
        is_misleading = span[0] in ("a", "no", "not", "without") or (len(span) == 1 and is_talk(span[0]))
        is_measure = len(span) == 2 and span[0][0].isdigit() and key(span[1]) in UNITS and catalogue.mentioning(text)
        is_value = sentence.is_value(text) and not catalogue.attribute(text) and not GRAMMAR.issuperset(span)
        if is_measure or (is_value and not is_misleading):
            return Term(span, text, Kind.VALUE, catalogue.mentioning(text) or catalogue.hinting_at(text))
    return None


def _named_value(catalogue: Catalogue, span: tuple[str, ...]) -> Term | None:
    """A value together with its attribute's name: "size 10", "colour is black" or "snap closure"."""
    if catalogue.attribute_words.isdisjoint(key(f"{span[0]} {span[-1]}").split()):
        return None
    for cut in range(1, len(span)):
        name_first = (span[:cut], span[cut + 1 :] if span[cut] in ("is", "of", ":") else span[cut:])
        for name, value in (name_first, (span[cut:], span[:cut])):
            attribute = catalogue.attribute(spoken(name))
            # Some item's colour may be "Need", but not in "the colour needs to be red".
            is_meant = ":" in span or not all(word in GRAMMAR or (len(word) > 3 and is_filler(word)) for word in value)
            if attribute and is_meant and "no" not in value and (holders := attribute.holding(spoken(value))):
                return Term(span, spoken(value), Kind.VALUE, holders, attribute)
    return None


def _maker(catalogue: Catalogue, span: tuple[str, ...]) -> Term | None:
    """The one supplier or brand whose name is or begins with these words: "from Acme" for Acme Trading Ltd."""
    attributes, text = filter(None, map(catalogue.attribute, ("supplier", "brand"))), spoken(span)
    named = [(each, value) for each in attributes for value in (key(text), *each.beginning_with(text))]
    match [(attribute, value) for attribute, value in named if value in attribute.spellings]:
        case [(attribute, value)] if 2 * len(attribute.holders[value]) >= len(catalogue.mentioning(text)):
            return Term(span, attribute.spellings[value], Kind.VALUE, attribute.holders[value], attribute)
    return None
