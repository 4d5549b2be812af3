"""Mends typos with the catalogue's own words."""

from collections.abc import Sequence

from enclave.search.catalogue import Catalogue, Pool
from enclave.search.parsing.english import FILLER, GRAMMAR, is_english, words
from enclave.search.parsing.sentence import Sentence, is_filler, joined

_SLIPS = {"nto": "not", "nt": "not", "wo": "without", "dnt": "dont", "teh": "the", "adn": "and", "wiht": "with"}
_CUES = sorted(words("cues"))
_LONG_FILLER = sorted(word for word in FILLER if len(word) > 4)


def mend_spelling(sentence: Sentence) -> None:
    catalogue, tokens = sentence.catalogue, _rejoined(sentence)
    said = (word for word in (*tokens, *sentence.earlier_words) if word not in GRAMMAR and not word[0].isdigit())
    # For each of the request's words, the items that have it. A correction should agree with them.
    context = list(filter(None, map(catalogue.with_words, said)))
    for place, token in enumerate(tokens):
        known = not token.isalpha() or catalogue.knows(token) or is_english(token) or catalogue.hinting_at(token)
        if not known and (mended := _mended(catalogue, token, context)):
            sentence.corrections[token] = tokens[place] = mended
    sentence.text = joined(tokens)


def _rejoined(sentence: Sentence) -> list[str]:
    """Writes "note book" and "x-200" as one word where only that is how the catalogue has them."""
    catalogue, tokens = sentence.catalogue, sentence.tokens
    for place in reversed(range(len(tokens) - 1)):
        first, second = [*tokens[place : place + 2], ""][:2]
        are_words = first.isalpha() and second.isalnum() and not any(map(is_filler, (first, second)))
        is_one = are_words and first not in ("no", "not") and catalogue.with_words(first + second)
        if is_one and not catalogue.with_words(f"{first} {second}"):
            tokens[place : place + 2] = [first + second]
    return tokens


def _mended(catalogue: Catalogue, word: str, context: Sequence[Pool]) -> str | None:
    """The nearest of the catalogue's words, the words of limits and refusals, and the filler, if any is near."""
    if word in _SLIPS:
        return _SLIPS[word]
    if denied := _denied(catalogue, word):
        return f"non {denied}"
    halves = (f"{word[:cut]} {word[cut:]}" for cut in range(1, len(word) - 1))
    if apart := next(filter(catalogue.mentioning, halves), None):
        return apart

    def agreeing(candidate: str) -> int:
        return sum(not pool.isdisjoint(catalogue.with_words(candidate)) for pool in context)

    # The shorter the word and the more edits, the likelier that it is simply another word.
    near = [
        (edits, -agreeing(candidate), -len(catalogue.with_words(candidate)), candidate)
        for candidate, edits in _near(word, catalogue.vocabulary, 2 if len(word) > 7 else 1)
        if not is_filler(candidate) and (agreeing(candidate) or len(word) >= (5 if context else 4) + 4 * (edits - 1))
    ]
    cues = [cue for cue, _ in _near(word, _CUES, 1) if cue[0] in word[:2]] if len(word) > 3 else []
    filler = [other for other, _ in _near(word, _LONG_FILLER, 1)]
    if cues or (filler and not (near and min(near)[1])):
        return (cues or filler)[0]
    return min(near)[-1] if near else None


def _denied(catalogue: Catalogue, word: str) -> str | None:
    """What "unlined" or "strapless" denies. As a typo it would be mended into the very thing that it refuses."""
    stems = (*map(word.removeprefix, ("un", "non")), *map(word.removesuffix, ("less", "free")))
    return next((stem for stem in stems if stem != word and len(stem) > 2 and catalogue.hinting_at(stem)), None)


def _near(word: str, among: Sequence[str], most_edits: int) -> list[tuple[str, int]]:
    from rapidfuzz import distance, process  # slow to load, and most requests have no typo

    if len(word) < 3:
        return []
    found = process.extract(word, among, scorer=distance.OSA.distance, score_cutoff=most_edits, limit=None)
    # People seldom miss the first letter of a short word: "silk" is no way to spell "milk", nor "stapler" "staple".
    return [
        (other, int(edits))
        for other, edits, _ in found
        if len(other) > 2
        and word not in (f"{other}r", f"{other}er")
        and (len(word) > 5 or other[0] == word[0] or sorted(other) == sorted(word))
    ]
