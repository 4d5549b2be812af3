"""Holds together the names that only look like instructions: "No Show Socks", "Air Max 270", "Smith, Jones & Co"."""

from enclave.search.parsing.english import words
from enclave.search.parsing.sentence import BREAKS, Sentence, is_filler, joined, tokens_of
from enclave.search.words import key

_LONGEST_NAME = 8
# So many words in a title's order are a quotation.
_QUOTATION = 4
_DENIALS, _INSTRUCTIONS = words("denials"), words("instructions")


def hold_names(sentence: Sentence) -> None:
    tokens, place = sentence.tokens, 0
    while place < len(tokens):
        length = _value_length(sentence, tokens, place) or _title_length(sentence, tokens, place)
        if length:
            name = tokens[place : place + length]
            tokens[place : place + length] = ["_".join(token for token in name if key(token))]
        place += 1
    sentence.text = joined(tokens)


def _value_length(sentence: Sentence, tokens: list[str], start: int) -> int:
    """Of an attribute's value that starts here, and that later passes would break up."""
    for end in range(min(len(tokens), start + _LONGEST_NAME), start + 1, -1):
        span = tokens[start:end]
        if span[0] in BREAKS or span[-1] in BREAKS or not (_INSTRUCTIONS.union(BREAKS) & set(span)):
            continue
        phrase = " ".join(span)
        for attribute in sentence.catalogue.attributes_with(phrase):
            is_name = attribute.name in ("brand", "supplier")
            spelt_so = joined(span) in joined(tokens_of(attribute.spellings[key(phrase)]))
            # A tag such as "Under $25" or "No snap" is better read for what it says.
            instructs = span[0] in _DENIALS or any(token[0].isdigit() for token in span)
            if spelt_so and (is_name or (not instructs and _fits(sentence, tokens, start, end))):
                return len(span)
    return 0


def _title_length(sentence: Sentence, tokens: list[str], start: int) -> int:
    """2 if this word and the next belong to a title, though one of them could be an instruction."""
    pair = tokens[start : start + 2]
    if len(pair) < 2 or not _INSTRUCTIONS & set(pair) or not all(map(key, pair)):
        return 0
    holders = sentence.catalogue.mentioning(" ".join(pair))
    if not holders:
        return 0
    first, second = pair
    if first not in _INSTRUCTIONS:
        # In "belt no snap" the "no" belongs to what follows; in "sugar free" and "air max" it does not.
        trailing = second in ("free", "less", "max", "star", "stars", "plus", "ban") and not is_filler(first)
        priced = second == "max" and "$" in tokens[start + 2 : start + 4]
        rated = second.startswith("star") and first[0].isdigit() and not _is_quoted(sentence, tokens, start, 3)
        if not trailing or priced or rated or not _fits(sentence, tokens, start, start + 2):
            return 0
        number = tokens[start + 2 : start + 3]
        return 3 if number and number[0][0].isdigit() and sentence.catalogue.mentioning(" ".join(pair + number)) else 2
    if _is_quoted(sentence, tokens, start, _QUOTATION):
        return 2
    if second[0].isdigit() or is_filler(second) or second in ("rated", "selling", "delivery"):
        return 0
    if first in _DENIALS:
        # "No snap" is a refusal, unless "snap" hardly occurs but after "no", or the words go on as a title does.
        usual = 2 * len(holders) > len(sentence.catalogue.with_words(second))
        titled = first == "no" and len(tokens) > start + 2 and sentence.is_goods(tokens[start + 2])
        if not usual and not (titled and sentence.catalogue.mentioning(" ".join(tokens[start : start + 3]))):
            return 0
    return 2 if _fits(sentence, tokens, start, start + 2) else 0


def _is_quoted(sentence: Sentence, tokens: list[str], place: int, length: int) -> bool:
    """Whether the pair at `place` lies in a stretch of `length` words that some title has too."""
    spans = (tokens[start : start + length] for start in range(max(0, place + 2 - length), place + 1))
    return any(
        len(span) == length and all(map(key, span)) and sentence.catalogue.mentioning(" ".join(span)) for span in spans
    )


def _fits(sentence: Sentence, tokens: list[str], start: int, end: int) -> bool:
    """Whether an item with this phrase also has the nearest words for goods. "Non-leather boots" are no belt."""
    before = [token for token in tokens[:start] if sentence.is_goods(token)][-1:]
    after = [token for token in tokens[end : end + 1] if sentence.is_goods(token)]
    holders = sentence.catalogue.mentioning(" ".join(tokens[start:end]))
    neighbours = after or before or sentence.earlier_words[-1:]
    return all(not holders.isdisjoint(sentence.catalogue.with_words(word)) for word in neighbours)
