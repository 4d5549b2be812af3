"""A request as the passes see it: words and breaks with single spaces between, and at both ends."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from enclave.search.catalogue import Catalogue
from enclave.search.criteria import Criterion, Keyword, Wish
from enclave.search.parsing.english import FILLER, GRAMMAR, is_talk, pattern, words
from enclave.search.words import WORD, fold, key

# A comma may continue a list. A stop ends the thought, and stands wherever a pass has taken words away.
COMMA, STOP = ",", ";"
BREAKS = (COMMA, STOP)
CLAUSE_ENDS = frozenset(BREAKS) | words("clause_ends")
# The sign of "belt -snap".
MINUS = "¬"

_SIGN = r"[$€£¥₹]"
_SHORTHAND = [
    (r"(?<!is a )(?<!are a )(?<![?:] )\bno\.\s*(?=\d)(?![\d.]+ (?:dollar|buck|euro|usd|max|tops))", " "),
    (r"\b(ltd|inc|co|corp|bros|llc|plc)\.(?= (?:is|are|has|was|does|did|wo|never|let|products|\w+ed)(?:nt)?\b)", r"\1"),
    (r"\b(max|min|approx|excl|incl|vs)\.", r"\1 "),
    (r"(?:^|(?<=[\s,;(]))[-!](?=[^\W\d_])", f" {MINUS} "),
    (r"\b(?:e\.g|i\.e)\.?,?", " eg "),
    (r"!=|≠", " not "),
    (r"(?<=\w)-(?=less\b)", ""),
    # "Snaps? Over my dead body" is one remark.
    (r"((?:^|[,;.!])\s*(?:[\w-]+ ){0,2}[\w-]+)\?+(?= \w)", r"\1 : "),
    (rf"(?:<=?|≤)(?=\s*(?:{_SIGN}|\d))", " under "),
    (rf"(?:>=?|≥)(?=\s*(?:{_SIGN}|\d))", " over "),
    (rf"~(?=\s*(?:{_SIGN}|\d))", " about "),
    (rf"(?:\bus|\b[ac])?{_SIGN}", " $ "),
    (r"(?<=\$ )\.(?=\d)", "0."),
    (r"(?<=[\d$])\s*(?:[-–—]|\.\.)\s*(?=\$|\d)", " ‥ "),
    (r"\s[-–]+\s|--|—|[.](?=\s|$)|[!?()\[\]{}|\n]", " ; "),
    (r"[★⭐]+", " stars "),
]
_TOKENS = re.compile(rf"{WORD}|[,;:/$‥{MINUS}]|(?<=\d)\s?\+")


def tokens_of(text: str) -> list[str]:
    text = fold(text)
    for shorthand, replacement in _SHORTHAND:
        text = re.sub(shorthand, replacement, text)
    return ["-" if token == "‥" else token.strip() for token in _TOKENS.findall(text)]


def proper_names(text: str) -> frozenset[str]:
    """The words that are quoted, or have a capital in mid-sentence: in "not Guess" it is no verb."""
    marked = re.findall(r"(?<=[\w,:] |\w-)[A-Z]\w+|(?<=[\"“])[\w ]+(?=[\"”])", text)
    has_plain_words = re.search(r"\b[a-z]{2}", text)
    return frozenset(tokens_of(" ".join(marked)) if has_plain_words else ()) - GRAMMAR - words("calendar")


def joined(tokens: Iterable[str]) -> str:
    return f" {' '.join(tokens)} "


def spoken(tokens: Iterable[str]) -> str:
    """The words of a name are held together by underscores while the passes run."""
    return " ".join(" ".join(tokens).replace("_", " ").split())


def is_filler(token: str) -> bool:
    return token in FILLER or token in BREAKS or token == "$"


@dataclass
class Sentence:
    """Each pass takes out the words that it understands, and adds what they meant."""

    text: str
    catalogue: Catalogue
    # What the search has been told already, and the attribute that it is asking about.
    earlier: Sequence[Criterion] = ()
    question: str | None = None
    # Whether it only narrows goods that were named elsewhere.
    narrows: bool = False
    proper_names: frozenset[str] = frozenset()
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

    def goes_on_with_or(self, place: int) -> bool:
        return self.text.startswith((" or ", " nor "), place)

    def is_goods(self, token: str) -> bool:
        """Whether some title or attribute has this word, and it is not ordinary talk."""
        return not is_talk(token) and not is_filler(token) and bool(self.catalogue.with_words(token))

    def is_value(self, phrase: str) -> bool:
        """Whether it says what goods are like, rather than what they are."""
        return any(not attribute.groups for attribute in self.catalogue.attributes_with(phrase))
