"""How far a denial reaches: to the things listed after it, or to those that its clause began with."""

from collections.abc import Sequence

from enclave.search.parsing.english import ARTICLES, POSSESSIVES, PRONOUNS, pattern, words
from enclave.search.parsing.sentence import BREAKS, CLAUSE_ENDS, COMMA, Sentence, is_filler, joined, spoken
from enclave.search.words import key

Span = list[str]

CUE = r"(?<= )(?:(?P<verdict><verdict>)|(?P<suffix>free|less)(?! (?:of|from|than|to|<delivery>) )|<denial>)(?= )"

_OR = ("or", "nor", "/")
_GOVERNS = {"with", "by", "from", "of", "to", "on", "about", "me", "us", *ARTICLES}
_STATES = {*words("auxiliaries"), "only", "preferred", "instead"}
_LONGEST_VALUE = 6


def thing_at(sentence: Sentence, tokens: list[str], start: int) -> tuple[Span, int]:
    """The next words that could describe goods, if the clause has any, and where they end."""
    while start < len(tokens) and tokens[start] not in CLAUSE_ENDS and not value_length(sentence, tokens[start:]):
        token = tokens[start]
        if token == "and" or _is_cue(tokens[start:]):
            return [], start
        is_verb = _GOVERNS.intersection(tokens[start + 1 : start + 2]) and token.endswith(("ing", "ed"))
        if not is_filler(token) and not (is_verb and thing_at(sentence, tokens, start + 1)[0]):
            break
        start += 1
    end = start
    while end < len(tokens) and tokens[end] not in CLAUSE_ENDS:
        length = value_length(sentence, tokens[end:])
        if not length and (_is_cue(tokens[end:]) or (is_filler(tokens[end]) and tokens[end] not in ("of", "-", ":"))):
            break
        end += length or 1
    return tokens[start:end], end


def value_length(sentence: Sentence, tokens: Sequence[str]) -> int:
    """Of the longest attribute value that the tokens begin with. It may hold filler, as "made to order" does."""
    for length in range(min(len(tokens), _LONGEST_VALUE), 0, -1):
        span = tokens[:length]
        whole = key(span[0]) and key(span[-1]) and not set(span) & {*BREAKS, "no", "not"}
        if whole and not all(map(is_filler, span)) and sentence.catalogue.attributes_with(spoken(span)):
            return length
    return 0


def things_after(sentence: Sentence, tokens: list[str], *, whole_clause: bool) -> tuple[list[Span], int]:
    """The things listed after a denial, and how many tokens that takes.

    With `whole_clause` it reads on past words that it does not know, as in "we no longer deal with Acme".
    """
    spans: list[Span] = []
    place = used = 0
    while (found := thing_at(sentence, tokens, place))[0]:
        span, used = found
        spans.append(span)
        rest = tokens[used:]
        if _list_goes_on(sentence, span, rest, headed=tokens[0] == ":"):
            place = used + (2 if rest[0] == COMMA and rest[1] in (*_OR, "and") else 1)
        elif whole_clause and _reads_on(sentence, span, rest):
            place = used
        else:
            break
    return spans, used


def things_before(sentence: Sentence, tokens: list[str]) -> tuple[list[Span], int]:
    """The things that end the tokens, as in "snaps and hooks are ...", and where the first of them starts."""
    end = start = len(tokens)
    while end and is_filler(tokens[end - 1]) and not _value_ending(sentence, tokens[:end]):
        end -= 1
    spans: list[Span] = []
    while end and (not is_filler(tokens[end - 1]) or _value_ending(sentence, tokens[:end])):
        first = end
        while length := _value_ending(sentence, tokens[:first]) or int(first > 0 and not is_filler(tokens[first - 1])):
            first -= length
        if spans and not names_goods(sentence, tokens[:first]) and names_goods(sentence, tokens[first:end]):
            break
        spans.insert(0, tokens[first:end])
        start = first
        end = first - 1 if first and tokens[first - 1] in (*_OR, "and") else 0
    return spans, start


def names_goods(sentence: Sentence, tokens: Sequence[str]) -> bool:
    """Whether the tokens say what is to be bought, beyond what it should be like."""
    place = 0
    while place < len(tokens):
        length = value_length(sentence, tokens[place:]) or 1
        span = tokens[place : place + length]
        if any(map(sentence.is_goods, span)) and not sentence.is_value(spoken(span)):
            return True
        place += length
    return False


def _is_cue(tokens: Sequence[str]) -> bool:
    return pattern(CUE).match(joined(tokens[:8]), 1) is not None


def _value_ending(sentence: Sentence, tokens: list[str]) -> int:
    lengths = range(min(len(tokens), _LONGEST_VALUE), 0, -1)
    return next((length for length in lengths if value_length(sentence, tokens[-length:]) == length), 0)


def _reads_on(sentence: Sentence, span: Span, rest: list[str]) -> bool:
    """Not into a new thought, nor from a thing to what is said of the goods: "no snap | in black"."""
    following, end = thing_at(sentence, rest, 0)
    gap = set(rest[: end - len(following)])
    is_described = gap & {"in", "for", "on", *POSSESSIVES} and _kinds(sentence, span)
    return bool(following) and not gap & PRONOUNS and not is_described


def _list_goes_on(sentence: Sentence, last: Span, rest: list[str], *, headed: bool) -> bool:
    if set(rest[:1]) & set(_OR) or rest[:2] in ([COMMA, "or"], [COMMA, "nor"]):
        return True
    items, closed = _bare_items(sentence, rest)
    if not items:
        return False
    kinds = [_kinds(sentence, item) for item in items]
    if headed or kinds[0] & _kinds(sentence, last):
        return True
    if rest[0] == "and":
        return rest[1] not in ARTICLES
    # "No snap, red or canvas" is one list, where "no snap, black or brown" moves on to the colour.
    return closed and not (len(kinds) > 1 and set.intersection(*kinds))


def _bare_items(sentence: Sentence, rest: list[str]) -> tuple[list[Span], bool]:
    """The list that `rest` continues, for as long as its items are no clauses; and whether "or" or "and" closes it."""
    items: list[Span] = []
    place = 0
    while place < len(rest) and rest[place] in (COMMA, "and", *_OR):
        closes = rest[place] != COMMA or (bool(items) and rest[place + 1 : place + 2] in (["or"], ["and"]))
        start = place + (2 if closes and rest[place] == COMMA else 1)
        span, place = thing_at(sentence, rest, start)
        if not span or not ARTICLES.issuperset(rest[start : place - len(span)]) or _STATES & set(rest[place:][:1]):
            break
        items.append(span)
        if closes:
            return items, True
    return items, False


def _kinds(sentence: Sentence, span: Span) -> set[str]:
    value = spoken(span[: value_length(sentence, span)])
    return {attribute.name for attribute in sentence.catalogue.attributes_with(value) if not attribute.groups}
