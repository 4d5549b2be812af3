"""What the buyer will not have. In doubt a word is refused or dropped: it never turns into a requirement."""

from collections.abc import Sequence

from enclave.search.catalogue import Catalogue
from enclave.search.criteria import Refusal
from enclave.search.parsing.english import ARTICLES, PRONOUNS, pattern, words
from enclave.search.parsing.sentence import BREAKS, COMMA, STOP, Sentence, is_filler, joined, spoken
from enclave.search.words import key

_WRAPPED = r"<leave> ((?:[^,; ]+ ){1,5}?)<out>"
_CUE = (
    r"(?<= )(?:(?P<verdict><verdict>)|(?P<suffix>free|less)(?! (?:of|from|than|shipping|delivery|to) )|<denial>)(?= )"
)

_LIST = ("or", "nor", "and", "/")
_ENDS = {*BREAKS, "but", "though", "although", "however", "because", "since", "so", "yet", "instead", "if", "when"}
_GOVERNS = {"with", "by", "from", "of", "to", "on", "about", "me", "us", *ARTICLES}
_LONGEST_PHRASE = 6


def read_refusals(sentence: Sentence) -> None:
    sentence.rewrite(_WRAPPED, rf"{STOP} exclude \1{STOP}")
    while cue := pattern(_CUE).search(sentence.text):
        before, after = sentence.text[: cue.start()].split(), sentence.text[cue.end() :].split()
        if cue["suffix"]:
            spans = [before[-1:]] if before and not is_filler(before[-1]) else []
            before = before[: len(before) - len(spans)]
        else:
            spans, used = ([], 0) if cue["verdict"] else _following(sentence, cue[0], after)
            after = after[used:]
            if not spans:
                spans, before = _preceding(sentence, before, is_verdict=bool(cue["verdict"]) or cue[0] == "no")
        # "A non-leather belt" goes on after the refusal, as one phrase.
        sentence.text = joined([*before, *([] if cue["suffix"] or cue[0] == "non" else [STOP]), *after])
        for span in spans:
            refused, wanted = _divided(sentence, span, cue[0])
            sentence.criteria += [refusal_of(sentence.catalogue, phrase) for phrase in refused]
            if wanted:
                sentence.text = joined([*before, *wanted, *after])


def refusal_of(catalogue: Catalogue, phrase: str) -> Refusal:
    """With the attribute that the phrase is, or is part of, for most items."""
    wanted = f" {key(phrase)} "
    holders = {
        attribute.name: len(attribute.holding(phrase))
        for attribute in catalogue.attributes_with(phrase)
        if not attribute.groups
    }
    for attribute in filter(None, map(catalogue.attribute, () if holders else ("supplier", "brand"))):
        named = sum(len(places) for value, places in attribute.holders.items() if f" {value} ".startswith(wanted))
        if 2 * named > len(catalogue.mentioning(phrase)):
            holders[attribute.name] = named
    forms = catalogue.forms(key(phrase))[1:] if key(phrase).isalpha() else []
    return Refusal(value=phrase, attribute=max(holders, key=holders.__getitem__, default=None), forms=tuple(forms))


def _following(sentence: Sentence, cue: str, tokens: list[str]) -> tuple[list[list[str]], int]:
    """The things listed after a denial, and how many tokens that takes."""
    place = 0
    if (
        pattern("<negated_verb>").fullmatch(cue)
        and tokens
        and not is_filler(tokens[0])
        and not sentence.is_value(tokens[0])
    ):
        # Whatever follows "don't" is a verb, unless nothing else does.
        place = 1 if _thing(sentence, tokens, 1)[0] else 0
    spans: list[list[str]] = []
    used = 0
    while True:
        span, end = _thing(sentence, tokens, place)
        if not span:
            return spans, used
        spans.append(span)
        used = end
        place = end + (2 if tokens[end : end + 2] in ([COMMA, "or"], [COMMA, "nor"]) else 1)
        if cue == "non" or not _list_goes_on(sentence, spans, tokens[end:], headed=tokens[0] == ":"):
            return spans, used


def _thing(sentence: Sentence, tokens: list[str], start: int) -> tuple[list[str], int]:
    """The next words that could describe goods, if the clause has any, and where they end."""
    while start < len(tokens) and tokens[start] not in _ENDS and not _value_length(sentence, tokens[start:]):
        token, following = tokens[start], tokens[start + 1 : start + 2]
        is_verb = set(following) & _GOVERNS and (token.endswith(("ing", "ed")) or not sentence.is_goods(token))
        if token == "and" or pattern(_CUE).match(joined(tokens[start:]), 1):
            return [], start
        if not is_filler(token) and not (is_verb and _thing(sentence, tokens, start + 1)[0]):
            break
        start += 1
    end = start
    while end < len(tokens) and tokens[end] not in _ENDS:
        if length := _value_length(sentence, tokens[end:]):
            end += length
        elif pattern(_CUE).match(joined(tokens[end:]), 1) or (
            is_filler(tokens[end]) and tokens[end] not in ("of", "-", ":")
        ):
            break
        else:
            end += 1
    return tokens[start:end], end


def _value_length(sentence: Sentence, tokens: Sequence[str]) -> int:
    """Of the longest attribute value that the tokens begin with. It may hold filler, as "made to order" does."""
    for length in range(min(len(tokens), _LONGEST_PHRASE), 0, -1):
        span = tokens[:length]
        whole = key(span[0]) and key(span[-1]) and not set(span) & {*BREAKS, "/", "no", "not"}
        if whole and not all(map(is_filler, span)) and sentence.catalogue.attributes_with(spoken(span)):
            return length
    return 0


def _list_goes_on(sentence: Sentence, spans: list[list[str]], rest: list[str], *, headed: bool) -> bool:
    if rest[:1] in (["or"], ["nor"], ["/"]) or rest[:2] in ([COMMA, "or"], [COMMA, "nor"]):
        return True
    if rest[:1] not in (["and"], [COMMA]):
        return False
    items, conjunction = _bare_items(sentence, rest)
    if not items:
        return False
    kinds = [_kinds(sentence, item) for item in items]
    if headed or kinds[0] & _kinds(sentence, spans[-1]):
        return True
    if rest[0] == "and":
        return rest[1] not in ARTICLES
    # "No snap, red or canvas" is one list, where "no snap, black or brown" moves on to the colour.
    return conjunction and not (len(kinds) > 1 and set.intersection(*kinds))


def _bare_items(sentence: Sentence, rest: list[str]) -> tuple[list[list[str]], bool]:
    """The list that `rest` continues, for as long as its items are no clauses; and whether "or" or "and" closes it."""
    items: list[list[str]] = []
    place = 0
    while rest[place : place + 1] and rest[place] in (COMMA, *_LIST):
        closes = rest[place] != COMMA or (bool(items) and rest[place + 1 : place + 2] in (["or"], ["and"]))
        start = place + (2 if closes and rest[place] == COMMA else 1)
        span, place = _thing(sentence, rest, start)
        bare = set(rest[start : place - len(span)]) <= ARTICLES
        if (
            not span
            or not bare
            or set(rest[place : place + 1]) & {*words("auxiliaries"), "only", "preferred", "instead"}
        ):
            break
        items.append(span)
        if closes:
            return items, True
    return items, False


def _kinds(sentence: Sentence, span: Sequence[str]) -> set[str]:
    value = spoken(span[: _value_length(sentence, span)])
    return {attribute.name for attribute in sentence.catalogue.attributes_with(value) if not attribute.groups}


def _preceding(sentence: Sentence, tokens: list[str], *, is_verdict: bool) -> tuple[list[list[str]], list[str]]:
    """The things that a clause such as "snaps are out" is about, and the tokens that are left before them."""
    end = len(tokens)
    while end and is_filler(tokens[end - 1]):
        end -= 1
    gap, start = set(tokens[end:]), end
    while start and tokens[start - 1] not in _ENDS:
        start -= 1
    # It reaches back into another clause only after "if it has a snap, ..." or "snaps? No."
    introduced = tokens[start - 1 : start] == ["if"] or tokens[start : start + 1] in (["anything"], ["as"])
    if gap & {*_ENDS, "and"} and not (introduced or (is_verdict and gap <= set(BREAKS))):
        return [], tokens
    if not is_verdict and not introduced and gap & {"that", "which", "with", *PRONOUNS - {"i", "we", "id"}}:
        return [], tokens
    spans: list[list[str]] = []
    while end > start:
        first = end
        while first > start and not is_filler(tokens[first - 1]):
            first -= 1
        first = next((at for at in range(start, first) if _value_length(sentence, tokens[at:end]) == end - at), first)
        if (
            not _names_goods(sentence, tokens[:first])
            and sentence.is_goods(tokens[first])
            and not sentence.is_value(spoken(tokens[first:end]))
        ):
            # These words are all that was asked for, so at most the last of them is meant.
            if not spans and end - first > 1 and not gap & _ENDS and is_verdict:
                return [tokens[end - 1 : end]], tokens[: end - 1]
            if spans or not is_verdict or gap & _ENDS:
                break
        spans.append(tokens[first:end])
        tokens = tokens[:first]
        if tokens[-1:] not in (["or"], ["and"], ["/"]) or len(tokens) < 2 or is_filler(tokens[-2]):
            break
        end = first - 1
    return spans, tokens


def _names_goods(sentence: Sentence, tokens: Sequence[str]) -> bool:
    return sentence.narrows or any(sentence.is_goods(token) and not sentence.is_value(token) for token in tokens)


def _divided(sentence: Sentence, span: list[str], cue: str) -> tuple[list[str], list[str]]:
    """The phrases that a span refuses, and the words of it that still say what is wanted: "no snap | leather belt"."""
    wanted = {key(token) for token in sentence.tokens if not is_filler(token)} | set(sentence.earlier_words)
    if cue == "non" or not (
        _names_goods(sentence, sentence.tokens) or len(span) == 1 or sentence.is_value(spoken(span))
    ):
        first = next((length for length in range(len(span), 1, -1) if sentence.is_value(spoken(span[:length]))), 1)
        if cue == "non" or _names_goods(sentence, span[first:]):
            return [spoken(span[:first])], span[first:]
    phrases = _phrases(sentence, span, wanted)
    return phrases or [spoken(span)], []


def _phrases(sentence: Sentence, span: list[str], wanted: set[str]) -> list[str]:
    """Cuts a span into the longest phrases that the catalogue has, without attributes' names and the goods' own."""
    catalogue = sentence.catalogue
    if _value_length(sentence, span) == len(span):
        return [spoken(span)]
    found, place = [], 0
    while place < len(span):
        rest = span[place:]
        length = _value_length(sentence, rest)
        usable = next(
            (at for at, token in enumerate(rest) if key(token) in wanted or catalogue.attribute(token)), len(rest)
        )
        if not length or not sentence.is_value(spoken(rest[:length])):
            length = next(
                (
                    size
                    for size in range(usable, 1, -1)
                    if not is_filler(rest[size - 1]) and catalogue.mentioning(spoken(rest[:size]))
                ),
                1,
            )
        phrase = spoken(rest[:length])
        if not is_filler(phrase) and (length > 1 or usable) and catalogue.hinting_at(phrase):
            found.append(phrase)
        place += length
    return found
