"""Holds together the names that only look like instructions: "No Show Socks", "Air Max 270", "Smith, Jones & Co"."""

from enclave.search.parsing.english import GRAMMAR, pattern, words
from enclave.search.parsing.sentence import BREAKS, MINUS, STOP, Sentence, is_filler, joined, tokens_of
from enclave.search.words import key

_LONGEST_NAME = 8
# So many words in a title's order are a quotation.
_QUOTATION = 4
_DENIALS, _INSTRUCTIONS = words("denials"), words("instructions")
_INSTRUCTS = rf" (?:<denial>|<verdict>|<complaint>|<less>|<more>|<at_most>|<at_least>|<cheapest>|out|free|\$|{MINUS}) "
# In "sugar free" and "air max" the word belongs to what went before, where in "belt no snap" it does not.
_CLOSING = {"free", "less", "max", "star", "stars", "plus", "ban", "out", "off"}


def hold_names(sentence: Sentence) -> None:
    tokens, place = sentence.tokens, 0
    while place < len(tokens):
        lengths = (length_of(sentence, tokens, place) for length_of in (_quotation, _value, _pair))
        if length := next(filter(None, lengths), 0):
            tokens[place : place + length] = [
                "".join(f"{word}_" for word in tokens[place : place + length] if key(word))
            ]
        place += 1
    sentence.text = joined(tokens)


def _quotation(sentence: Sentence, tokens: list[str], start: int) -> int:
    """How many tokens from `start` follow some title word for word, if later passes would misread them."""
    if not key(tokens[start]):
        return 0
    items, quoted, end = sentence.catalogue.items, "", start
    holders = sentence.catalogue.with_words(tokens[start])
    for place in (place for place in range(start, len(tokens)) if key(tokens[place])):
        longer = f"{quoted} {key(tokens[place])}"
        sharing = holders & sentence.catalogue.with_words(tokens[place]) if quoted else holders
        if quoted and not (sharing := {each for each in sharing if f"{longer} " in items[each].title}):
            break
        holders, quoted, end = sharing, longer, place + 1
    if end - start < 3:
        return 0
    is_whole = set(tokens[end : end + 1]) <= set(BREAKS) and any(items[each].title == f"{quoted} " for each in holders)
    if not is_whole:
        # A quotation that stops at "no" has run into a real refusal, and one with a price may be a real budget.
        end = next((place for place in range(start, end) if tokens[place] in ("$", STOP)), end)
        while end > start and (is_filler(tokens[end - 1]) or pattern(_INSTRUCTS).match(f" {tokens[end - 1]} ")):
            end -= 1
        end -= 2 * (end - start > 1 and tokens[end - 2] in _DENIALS)
    span = tokens[start:end]
    if not pattern(_INSTRUCTS).search(joined(span)):
        return 0
    # A short title counts too, unless a pair of its words explains it: other mints are "sugar free" as well.
    is_short_title = is_whole and not any(_pair(sentence, tokens, at) for at in range(start, end))
    return len(span) if is_short_title or len(list(filter(key, span))) >= _QUOTATION else 0


def _value(sentence: Sentence, tokens: list[str], start: int) -> int:
    """The length of an attribute's value that starts here, and that later passes would misread."""
    for end in range(min(len(tokens), start + _LONGEST_NAME), start, -1):
        span, phrase = tokens[start:end], " ".join(tokens[start:end])
        for attribute in sentence.catalogue.attributes_with(phrase) if key(span[0]) and key(span[-1]) else ():
            if joined(span) not in joined(tokens_of(attribute.spellings[key(phrase)])):
                continue
            misleads = _INSTRUCTIONS.union(BREAKS).intersection(span) or pattern(_INSTRUCTS).search(joined(span))
            if attribute.name in ("brand", "supplier"):
                # Some makers are called "New Look" or "Only".
                is_meant = tokens[start - 1 : start] in (["from"], ["by"], ["brand"]) or (
                    len(span) > 1 and not GRAMMAR.issuperset(span)
                )
                if is_meant and _DENIALS.isdisjoint(span[-1:]) and (misleads or all(map(is_filler, span))):
                    return len(span)
            # A tag such as "Under $25" or "No snap" is better read for what it says.
            instructs = span[0] in _DENIALS or (attribute.groups and any(token[0].isdigit() for token in span))
            if len(span) > 1 and misleads and not instructs and _fits(sentence, tokens, start, end):
                return len(span)
    return 0


def _pair(sentence: Sentence, tokens: list[str], start: int) -> int:
    """The length of a short phrase of some title, one of whose first two words could be an instruction."""
    first, second, third = [*tokens[start : start + 3], ";", ";"][:3]
    if not (first in _INSTRUCTIONS or second in _CLOSING) or second in _DENIALS or not (key(first) and key(second)):
        return 0
    catalogue = sentence.catalogue
    holders = catalogue.mentioning(f"{first} {second}")
    if not holders or not _fits(sentence, tokens, start, start + 2):
        return 0
    goes_on = bool(key(third)) and not is_filler(third) and bool(catalogue.mentioning(f"{first} {second} {third}"))
    if first not in _INSTRUCTIONS:
        is_limit = (second == "max" and third == "$") or (first[0].isdigit() and second.startswith("star"))
        # A "cut out dress" is a name, and "a dress, please cut out lace" an order.
        is_order = (
            start > 0 and tokens[start - 1] in ("please", *BREAKS) and any(map(sentence.is_goods, tokens[:start]))
        )
        is_particle = second in ("out", "off")
        is_refusal = (is_order or not sentence.is_goods(third)) if is_particle else sentence.is_value(first)
        if second not in _CLOSING or is_filler(first) or (is_limit and not goes_on) or is_refusal:
            return 0
        return 3 if goes_on and third[0].isdigit() else 2
    if second[0].isdigit() or second in GRAMMAR or pattern("<merit>|<delivery>").fullmatch(second):
        return 3 if goes_on and first == "no" else 0
    is_usual = 2 * len(holders) > len(catalogue.with_words(second))
    if is_filler(second):
        return 3 if goes_on and first == "no" else 2 * (is_usual and first == "no")
    if first not in _DENIALS and first != "non":
        return 2
    # "No snap" is a refusal, unless the words go on as a title does. "Non-slip" is one unless titles often say so.
    is_value = sentence.is_value(second)
    is_term = first == "non" and 4 * len(holders) > len(catalogue.with_words(second)) and not is_value
    leads_on = not is_filler(third) and not holders.isdisjoint(catalogue.with_words(third))
    return 2 if is_term or (is_usual and leads_on) or (goes_on and not is_value) else 0


def _fits(sentence: Sentence, tokens: list[str], start: int, end: int) -> bool:
    """Whether an item with this phrase also has the nearest word for goods. "Non-leather boots" are no belt."""
    before = [token for token in tokens[:start] if sentence.is_goods(token)][-1:]
    after = [token for token in tokens[end : end + 1] if sentence.is_goods(token)]
    holders = sentence.catalogue.mentioning(" ".join(tokens[start:end]))
    neighbours = after or before or sentence.earlier_words[-1:]
    return all(not holders.isdisjoint(sentence.catalogue.with_words(word)) for word in neighbours)
