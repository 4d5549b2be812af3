"""The words and phrases of english.toml and everyday.toml, which carry a request rather than describe goods."""

import re
import tomllib
from collections.abc import Iterable
from functools import cache, lru_cache
from importlib.resources import files

from enclave.search.words import key

_ENGLISH, _EVERYDAY = (
    tomllib.loads(files(__package__).joinpath(name).read_text(encoding="utf-8"))
    for name in ("english.toml", "everyday.toml")
)
_EDGES = {"start": "(?:(?<=[,;] )|(?<=^ ))", "end": "(?= [,;]| $)"}
# Each regular ending, with what a word may have lost to it.
_ENDINGS = dict.fromkeys(("s", "es", "ly"), ("",)) | dict.fromkeys(("ies", "ied", "ily"), ("y",))
_ENDINGS_OF_VERBS = dict.fromkeys(("ed", "ing"), ("", "e"))


@cache
def words(*lists: str) -> frozenset[str]:
    return frozenset(word for name in lists for word in _ENGLISH["words"][name].split())


@cache
def pattern(template: str) -> re.Pattern[str]:
    """Compiled when first used, with each <name> standing for any phrase of that list."""
    return re.compile(_expand(template))


def _expand(template: str) -> str:
    return re.sub(r"(?<!\?P)<([a-z_]+)>", lambda name: _any_of(name[1]), template)


@cache
def _any_of(name: str) -> str:
    if name in _EDGES:
        return _EDGES[name]
    phrases = filter(None, re.split(r", |\n", _ENGLISH["phrases"][name]))
    # The longest phrase goes first, so that "no" does not hide "no more than".
    return _expand(re.sub(r"\((?!\?)", "(?:", f"({'|'.join(sorted(phrases, key=len, reverse=True))})"))


def says(tokens: Iterable[str], phrase: str) -> bool:
    """Whether the pattern matches some whole words among the tokens."""
    return pattern(f"(?<= )(?:{phrase})(?= )").search(f" {' '.join(tokens)} ") is not None


GRAMMAR = words("articles", "auxiliaries", "grammar")
FILLER = GRAMMAR | words("filler")
UNITS = words("units")
NUMBERS = {word: value for value, word in enumerate(_ENGLISH["words"]["ones"].split(), start=1)} | {
    word: 10 * tens for tens, word in enumerate(_ENGLISH["words"]["tens"].split(), start=2)
}


@cache
def known_words() -> frozenset[str]:
    """The keys of every word in english.toml. None of them is a typo, however like a product's word it is."""
    text = re.sub(r"<\w+>|\\.|\?", "", " ".join(_ENGLISH["phrases"].values()))
    endings = re.findall(r"([a-z]+)\(([a-z|]+)\)", text)
    inflected = (stem + ending for stem, listed in endings for ending in listed.split("|"))
    return frozenset(map(key, (*words(*_ENGLISH["words"]), *re.findall("[a-z]{3,}", text), *inflected)))


_TALK = frozenset(_EVERYDAY["talk"].split()) | FILLER | words("other", "limit_talk")
_THINGS = frozenset(_EVERYDAY["things"].split())


@lru_cache(maxsize=1 << 12)
def is_talk(word: str) -> bool:
    """Whether it is an everyday word, such as "colleague" or "decide", that seldom names or describes goods."""
    return word not in _THINGS and not _TALK.isdisjoint(_bases(word))


def is_english(word: str) -> bool:
    return is_talk(word) or not _THINGS.isdisjoint(_bases(word)) or key(word) in known_words()


def _bases(word: str) -> list[str]:
    """The word, and whatever it could be a regular form of."""
    bases = [word]
    for ending, restored in (*_ENDINGS.items(), *_ENDINGS_OF_VERBS.items()):
        if word.endswith(ending) and len(stem := word.removesuffix(ending)) > 2:
            bases += [stem + each for each in restored]
            bases += [stem[:-1]] if ending in _ENDINGS_OF_VERBS and stem[-1] == stem[-2] else []
    return bases
