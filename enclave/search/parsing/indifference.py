"""What the buyer does not mind: "any colour", "size doesn't matter", "no questions"."""

from collections.abc import Sequence

from enclave.search.criteria import PRICE, NoPreference
from enclave.search.parsing.english import pattern, says, words
from enclave.search.parsing.sentence import STOP, Sentence
from enclave.search.parsing.terms import Kind, Term, terms_of, tokens_in
from enclave.search.words import key

_ALIASES = {"make": "brand", "maker": "brand", "manufacturer": "brand", "vendor": "supplier", "seller": "supplier"}
_ALIASES |= dict.fromkeys(("price", "budget", "cost", "money"), PRICE)
_LINKS = {"about", "on", "for", "of", "which", "what", "the", "is", "are", "and", "or", "/", ":"}


def read_indifference(sentence: Sentence) -> None:
    if says(sentence.tokens, "<no_questions>"):
        sentence.rewrite("<no_questions>", STOP)
        sentence.criteria.append(NoPreference())
    sentence.rewrite(r"<no_budget>(?! (?:of|over|above|\$) )", "any price")
    place = 0
    while said := pattern("(?<= )(?:(<indifferent>)|<any>)(?= )").search(sentence.text, place):
        before, after = sentence.text[: said.start()].split(), sentence.text[said.end() :].split()
        # The attribute follows ("any colour"), goes before ("colour doesn't matter") or is inside the phrase.
        topics, used = _topics(sentence, terms_of(sentence, after), or_values=bool(said[1]))
        after = after[used:]
        if said[1] and not topics:
            topics, used = _topics(sentence, terms_of(sentence, before)[::-1], or_values=False)
            before = before[: len(before) - used]
            topics += filter(None, (_attribute_named(sentence, word) for word in said[0].split()[1:-1]))
        # "I don't mind", as a whole clause, answers the open question.
        is_alone = says([STOP, *before[-1:], "…", *after[:1], STOP], "(?:[,;]|i|im|we|it|have) … [,;]")
        if topics or (said[1] and is_alone):
            sentence.criteria += [NoPreference(attribute=name) for name in topics or [sentence.question or ""] if name]
            sentence.take_out(before, [], after)
            place = 0
        else:
            place = said.end()
    if sentence.question and pattern("(?: (?:<any>|anything|skip|none|one|;|,))+ ").fullmatch(sentence.text):
        sentence.text = " "
        sentence.criteria.append(NoPreference(attribute=sentence.question))


def _topics(sentence: Sentence, terms: Sequence[Term], *, or_values: bool) -> tuple[list[str], int]:
    """The attributes that the first terms list, and how many tokens that takes. A value stands for its attribute."""
    topics: list[str] = []
    used = 0
    for place, term in enumerate(terms):
        name = _attribute_named(sentence, term.text)
        if not name and or_values and term.kind == Kind.VALUE and (not topics or terms[place - 1].text == "or"):
            name = next((each.name for each in sentence.catalogue.attributes_with(term.text)), None)
        if name:
            topics.append(name)
            used = len(tokens_in(terms[: place + 1]))
        elif term.text not in _LINKS:
            break
    return topics, used


def _attribute_named(sentence: Sentence, phrase: str) -> str | None:
    name = _ALIASES.get(key(phrase), key(phrase))
    if attribute := sentence.catalogue.attribute(name):
        return attribute.name
    return name if name == PRICE or name in words("usual_attributes") else None
