"""Which way a limit points. "Over $50" is a floor, but "nothing over $50" and "over $50 is too much" are ceilings.

Because the words around "over" and "under" can reverse them, such a limit is unread unless those words are understood.
"""

from collections.abc import Callable, Sequence
from itertools import takewhile

from enclave.search.parsing.english import pattern, says, words
from enclave.search.parsing.sentence import BREAKS, Sentence, is_filler, joined

_VERB = f"<negated_verb>|<negated_be>|{'|'.join(sorted(words('auxiliaries')))}"
# After a floor, these go on with the request. Anything else may be a complaint: "over $50 and I walk".
_GOES_ON = (
    r"(?<=^ )(?:[,;]|and(?! (?:i|im|we|my|the|its?) )|or|but|with|in|on|for|from|no|not|<at_most>|<less>|<arriving>)"
)


def is_limit_talk(token: str) -> bool:
    return is_filler(token) or token in words("limit_talk") or says([token], "<arriving>|<rated>")


def take_limit(sentence: Sentence, before: list[str], limit: list[str], after: list[str], side: str) -> str | None:
    """Takes out a limit with the words around it, and settles "less" and "more" as "high" or "low". None if unread."""
    compares = side in ("less", "more")
    clause = _ending(before, lambda token: token not in (*BREAKS, "but"))
    lead = _ending(clause, lambda token: is_limit_talk(token) or (compares and says([token], "<denial>")))
    earlier, before = clause[: len(clause) - len(lead)], before[: len(before) - len(lead)]
    tail = list(takewhile(lambda token: token not in BREAKS, after))
    if not (all(map(is_limit_talk, tail)) or (compares and _is_comment(sentence, lead, tail, side))):
        tail = []
    taken, after = [*lead, *limit, *tail], after[len(tail) :]

    reversals = _reversals(sentence, earlier, lead, tail, side) if compares else 0
    if reversals == 0 and compares and _is_opening_denial(earlier, side):
        # "I don't want a belt over $50" denies the price, and asks for a belt.
        is_about_goods = sentence.narrows or not any(map(sentence.is_goods, before[: -len(earlier)]))
        reversals = 1 if is_about_goods and "or" not in lead and not sentence.is_value(earlier[-1]) else None
        before = before[: -len(earlier)] + [token for token in earlier if not (reversals and says([token], "<denial>"))]
    if reversals is None:
        unknown = _ending(before[len(before) - len(earlier) :], lambda token: not sentence.is_goods(token))
        sentence.give_up([*unknown, *taken])
        sentence.take_out(before[: len(before) - len(unknown)], taken, after)
        return None
    sentence.take_out([*before, *lead] if all(map(is_filler, lead)) else before, taken, after)
    return ("low" if (side == "more") != bool(reversals) else "high") if compares else side


def _reversals(sentence: Sentence, earlier: list[str], lead: list[str], tail: list[str], side: str) -> int | None:
    """1 if a denial or a verdict reverses the comparison, 0 if nothing does, and None if that is not clear."""
    comment, verdicts = pattern("(?<= )<verdict>(?= )").subn("", joined(tail)) if side == "more" else (joined(tail), 0)
    count = verdicts + sum(says([token], "<denial>") for token in lead)
    if count > 1 or not all(map(is_limit_talk, comment.split())):
        return None
    if side == "less" and "no" in lead[:-1]:
        return None  # in "pen no fine under $5", the "no" may refuse fine pens
    if count:
        return 1
    follows_unknown_words = bool(earlier) and not sentence.is_goods(earlier[-1])
    # "Anything over $50" usually belongs to a complaint, and so does "I distrust anything under $20".
    is_sweeping = says(lead, "anything|everything")
    if side == "less":
        return None if follows_unknown_words and (is_sweeping or _is_opening_denial(earlier, side)) else 0
    has_other_denial = says(earlier, "<denial>") and not _is_opening_denial(earlier, side)
    return None if follows_unknown_words or is_sweeping or has_other_denial else 0


def _is_opening_denial(tokens: Sequence[str], side: str) -> bool:
    """Whether a clause opens with a denial that may reach the limit. That of "no snap under $50" does not."""
    first = next((token for token in tokens if not is_filler(token)), "")
    return says([first], "<negated_verb>|no|nothing|avoid" if side == "more" else "<negated_verb>")


def _is_comment(sentence: Sentence, lead: list[str], tail: list[str], side: str) -> bool:
    """Whether the words after a limit are about the limit, as in "over $50 would hurt"."""
    is_floor = side == "more" and not says(lead, "<denial>")
    return says(tail[:1], _VERB) or (is_floor and not says(tail[:2], _GOES_ON) and not sentence.is_goods(tail[0]))


def _ending(tokens: Sequence[str], holds: Callable[[str], bool]) -> list[str]:
    """The last tokens, as far back as `holds` is true of each."""
    return list(takewhile(holds, reversed(tokens)))[::-1]
