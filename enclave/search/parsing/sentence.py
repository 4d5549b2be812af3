"""A request as the passes see it: words and breaks with single spaces between, and at both ends."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from enclave.search.catalogue import Catalogue
from enclave.search.criteria import Criterion, Keyword, Wish
from enclave.search.parsing.english import FILLER, is_talk, pattern, says
from enclave.search.words import WORD, fold, key

# A comma may continue a list. A stop ends a sentence, and also stands wherever a pass has taken words out.
COMMA, STOP = ",", ";"
BREAKS = (COMMA, STOP)

_SIGN = r"[$€£¥₹]"
# The dash of a range, until the other dashes have been dropped.
_RANGE = "‥"
_SHORTHAND = [
    (r"(?<!is a )(?<![?:] )\bno\.\s*(?=\d)", " "),
    (r"\b(ltd|inc|co|corp|bros|llc|plc)\.(?= (?:is|are|has|was|does|wo|never|let|\w+ed)(?:nt)?\b)", r"\1"),
    (r"\b(max|min|approx|excl|incl|vs)\.", r"\1 "),
    (r"(?:^|(?<=[\s,;(]))[-!](?=[^\W\d_])", " ; non "),
    (r"\b(?:e\.g|i\.e)\.?,?", " eg "),
    (r"!=|≠", " not "),
    (r"(?<=\w)-(?=less\b)", ""),
    (rf"(?:<=?|≤)(?=\s*(?:{_SIGN}|\d))", " under "),
    (rf"(?:>=?|≥)(?=\s*(?:{_SIGN}|\d))", " over "),
    (rf"~(?=\s*(?:{_SIGN}|\d))", " about "),
    (rf"(?:\bus|\b[ac])?{_SIGN}", " $ "),
    (r"(?<=\$ )\.(?=\d)", "0."),
    (r"(?<=[\d$])\s*(?:[-–—]|\.\.)\s*(?=\$|\d)", f" {_RANGE} "),
    (r"\s[-–]+\s|--|—|[.](?=\s|$)|[!?()\[\]{}|\n]", " ; "),
    (r"[★⭐]+", " stars "),
]
_TOKENS = re.compile(rf"{WORD}|[,;:/${_RANGE}]|(?<=\d)\s?\+")


def tokens_of(text: str) -> list[str]:
    # Without its apostrophe, "we're" would be "were".
    text = fold(re.sub(r"(?i)\bwe['’]re\b", "we are", text))
    for shorthand, replacement in _SHORTHAND:
        text = re.sub(shorthand, replacement, text)
    return ["-" if token == _RANGE else token.strip() for token in _TOKENS.findall(text)]


def joined(tokens: Iterable[str]) -> str:
    return f" {' '.join(tokens)} "


def spoken(tokens: Iterable[str]) -> str:
    """The tokens as text, without the underscores that hold the words of a name together."""
    return " ".join(" ".join(tokens).replace("_", " ").split())


def is_filler(token: str) -> bool:
    return token in FILLER or token in BREAKS or token == "$"


@dataclass
class Sentence:
    """Each pass takes words out of `text`, and adds what they meant to `criteria`."""

    text: str
    catalogue: Catalogue
    # The criteria of the search that this request adds to, and the attribute of its open question.
    earlier: Sequence[Criterion] = ()
    question: str | None = None
    # Whether it only narrows goods that were named elsewhere.
    narrows: bool = False
    criteria: list[Criterion] = field(default_factory=list)
    corrections: dict[str, str] = field(default_factory=dict)
    unread: list[str] = field(default_factory=list)

    @property
    def tokens(self) -> list[str]:
        return self.text.split()

    @property
    def earlier_words(self) -> list[str]:
        wanted = (each for each in self.earlier if isinstance(each, Keyword | Wish))
        return [word for each in wanted for value in each.values for word in key(value).split()]

    def rewrite(self, phrase: str, replacement: str | Callable[[re.Match[str]], str]) -> None:
        """`phrase` is a pattern of whole words."""
        self.text = joined(pattern(f"(?<= )(?:{phrase})(?= )").sub(replacement, self.text).split())

    def take_out(self, before: Sequence[str], taken: Sequence[str], after: Sequence[str]) -> None:
        """Leaves a stop in place of `taken`. A denial that goes on, as in "nothing over $50 or in suede", is kept."""
        if says(after[:1], "or") and says(taken, "<denial>"):
            after = ["not", *after[1:]]
        # "I need a cheap belt" remains one clause.
        is_mid_phrase = says(before[-1:], "an?|the|some")
        self.text = joined([*before, *([] if is_mid_phrase else [STOP]), *after])

    def give_up(self, tokens: Sequence[str]) -> None:
        """Reports the tokens as unread, as they were spelt and without the filler at either end."""
        if places := [place for place, token in enumerate(tokens) if not is_filler(token)]:
            as_typed = {mended: typo for typo, mended in self.corrections.items()}
            self.unread.append(spoken(as_typed.get(token, token) for token in tokens[places[0] : places[-1] + 1]))

    def is_goods(self, token: str) -> bool:
        """Whether some title or attribute has this word, and it is not an everyday word."""
        return not is_talk(token) and bool(self.catalogue.with_words(token))

    def is_value(self, phrase: str) -> bool:
        """Whether it says what goods are like, such as a colour. A category says what they are."""
        return any(not attribute.groups for attribute in self.catalogue.attributes_with(phrase))
