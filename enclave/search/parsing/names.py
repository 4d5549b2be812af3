"""Protects the phrases of titles that only look like instructions: "No Show Socks", "Air Max 270", "Sugar Free".

The words of such a name are joined by underscores, so that no later pass sees a limit or a refusal in it.
"""

from enclave.search.parsing.english import GRAMMAR, says
from enclave.search.parsing.sentence import BREAKS, Sentence, is_filler, joined
from enclave.search.words import key

_INSTRUCTION = "<denial>|<verdict>|<less>|<more>|<at_most>|<at_least>|<quantity>"
# These two end a name ("sugar free", "air max"). Any other instruction starts one.
_ENDINGS = ("free", "max")
# So many words in a title's order are taken for a quotation, wherever the instruction stands in them.
_QUOTATION = 4


def hold_names(sentence: Sentence) -> None:
    tokens, place = sentence.tokens, 0
    while place < len(tokens):
        end = _end_of_phrase(sentence, tokens, place)
        if _is_name(sentence, tokens[:place], tokens[place:end], tokens[end:]):
            tokens[place:end] = ["".join(f"{word}_" for word in tokens[place:end] if key(word))]
        place += 1
    sentence.text = joined(tokens)


def _end_of_phrase(sentence: Sentence, tokens: list[str], start: int) -> int:
    """Where the longest phrase ends that some item has word for word. It never runs into a price or a real refusal."""
    end = start
    while end < len(tokens) and tokens[end] not in (*BREAKS, "$"):
        if not sentence.catalogue.mentioning(" ".join(tokens[start : end + 1])):
            break
        end += 1
    while end > start and (tokens[end - 1] in GRAMMAR or says(tokens[end - 1 : end], "<denial>|<less>|<more>")):
        end -= 1
    return end


def _is_name(sentence: Sentence, before: list[str], phrase: list[str], after: list[str]) -> bool:
    if len(phrase) < 2 or not says(phrase, _INSTRUCTION):
        return False
    if len(phrase) >= _QUOTATION:
        return True
    first, second = phrase[:2]
    following = [token for token in after[:1] if sentence.is_goods(token)]
    if second in _ENDINGS:
        is_shaped_like_one = not is_filler(first) and (second == "free" or after[:1] != ["$"])
    elif first in ("no", "not", "without") or (first == "non" and sentence.is_value(second)):
        # "No snap" is a refusal even if some title says so, unless the request goes on as that title does.
        is_shaped_like_one = len(phrase) > 2 or bool(following)
    else:
        is_shaped_like_one = says([first], _INSTRUCTION) and second.isalpha() and second not in GRAMMAR
    # The items with the phrase must be the goods beside it: "Non-Leather Boots" do not explain "non-leather belt".
    beside = following or [token for token in before if sentence.is_goods(token)][-1:] or sentence.earlier_words[-1:]
    holders = sentence.catalogue.mentioning(" ".join(phrase))
    return is_shaped_like_one and all(holders & sentence.catalogue.with_words(word) for word in beside)
