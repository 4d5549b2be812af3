"""What the buyer does not mind."""

import re
from functools import partial

from enclave.search.criteria import PRICE, NoPreference
from enclave.search.parsing.english import ARTICLES, pattern, words
from enclave.search.parsing.sentence import BREAKS, STOP, Sentence, is_filler, joined, spoken
from enclave.search.words import key

_LINKS, _USUAL = words("links"), words("usual_attributes")
_MONEY = {"price", "budget", "cost", "money", "price range"}
_ALIASES = {"make": "brand", "maker": "brand", "manufacturer": "brand", "vendor": "supplier", "seller": "supplier"}


def read_indifference(sentence: Sentence) -> None:
    if pattern(" <no_questions> ").search(sentence.text):
        sentence.rewrite("<no_questions>", STOP)
        sentence.criteria.append(NoPreference())
    sentence.rewrite(
        r"(?:any|every|all) (\w+ )?(?:but|except)(?= (?:the |a |an )?(\w+)( \w+)?)", partial(_but, sentence)
    )
    sentence.rewrite(r"<no_budget>(?! (?:of|over|above|\$) )", "any price")
    while said := pattern("(?<= )<indifferent>(?= )").search(sentence.text):
        _read_indifferent(sentence, said)
    for said in reversed(list(pattern("(?<= )<any>(?= )").finditer(sentence.text))):
        after = sentence.text[said.end() :].split()
        topics, used = _topics(sentence, after, names_only=True)
        if topics:
            sentence.text = joined([*sentence.text[: said.start()].split(), STOP, *after[used:]])
            sentence.criteria += [NoPreference(attribute=topic) for topic in topics if topic]
    if sentence.question and pattern("(?: (?:<any>|anything|skip|none|one|;|,))+ ").fullmatch(sentence.text):
        sentence.text = " "
        sentence.criteria.append(NoPreference(attribute=sentence.question))


def _read_indifferent(sentence: Sentence, said: re.Match[str]) -> None:
    before, after = sentence.text[: said.start()].split(), sentence.text[said.end() :].split()
    topics, used = _topics(sentence, after, names_only=False)
    if not topics:
        # "Colour doesn't matter", and "as for the colour, I don't mind".
        kept = len(before)
        while kept and is_filler(before[kept - 1]) and not _attribute_named(sentence, before[kept - 1]):
            kept -= 1
        in_clause = not set(before[kept:]) & {*BREAKS, "i", "im", "we", "but", "and"}
        topics, taken = _topics(sentence, before[:kept][::-1], names_only=not in_clause, backwards=True)
        before = before[: kept - taken] if topics else before
    # "No colour preference" has its topic in the middle.
    topics = topics or [name for word in said[0].split()[1:-1] if (name := _attribute_named(sentence, word))]
    sentence.text = joined([*before, STOP, *after[used:]])
    sentence.criteria += [NoPreference(attribute=topic) for topic in topics or [sentence.question] if topic]


def _topics(
    sentence: Sentence, tokens: list[str], *, names_only: bool, backwards: bool = False
) -> tuple[list[str | None], int]:
    """The attributes that the first tokens list, and how many tokens that takes. A value stands for its attribute."""
    topics: list[str | None] = []
    place = used = 0
    while place < len(tokens):
        if tokens[place] in _LINKS and (not topics or tokens[place] in ARTICLES):
            place += 1
            continue
        spans = [
            tokens[place : place + length] for length in (3, 2, 1) if all(map(key, tokens[place : place + length]))
        ]
        texts = [(len(span), spoken(span[::-1] if backwards else span)) for span in spans]
        found = [(length, name) for length, text in texts if (name := _attribute_named(sentence, text))]
        if not found and not names_only and (not topics or tokens[place - 1] == "or"):
            found = [
                (length, attribute.name)
                for length, text in texts
                for attribute in sentence.catalogue.attributes_with(text)
                if not attribute.groups and not is_filler(text)
            ]
            if not found and not backwards and not is_filler(tokens[place]):
                found = [(1, "")]
        if not found:
            break
        topics.append(found[0][1] or None)
        place = used = place + found[0][0]
        if tokens[place : place + 2] == ["or", "not"]:
            used += 2
        if place < len(tokens) and tokens[place] not in ("and", "or", "nor", ",", "/"):
            break
        place += 1
    return topics, used


def _attribute_named(sentence: Sentence, phrase: str) -> str | None:
    name = _ALIASES.get(key(phrase), key(phrase))
    if name in _MONEY:
        return PRICE
    attribute = sentence.catalogue.attribute(name)
    return attribute.name if attribute else name if name in _USUAL else None


def _but(sentence: Sentence, said: re.Match[str]) -> str:
    """It is a refusal in "any colour but red" and "any brand but New Look", and not in "but it must be leather"."""
    topic, following = said[1] or "", said[2]
    is_name = following in sentence.proper_names or sentence.is_value(following + (said[3] or ""))
    if is_filler(following) and not is_name:
        return said[0]
    return "except" if _attribute_named(sentence, topic) else f"{topic}except"
