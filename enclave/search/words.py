"""How text is cut into words, so that a request and a title agree whatever their case, accents and plurals."""

import re
from functools import lru_cache

from enclave.base.spelling import without_accents

NUMBER = r"\d{1,3}(?:,\d{3})+(?:\.\d+)?(?!\d)|\d{1,3}(?:\.\d{3})+,\d\d?(?!\d)|\d+(?:[.,]\d+)?"
_IDEOGRAPHS = r"\u3040-\u30ff\u4e00-\u9fff"
WORD = rf"{NUMBER}|[{_IDEOGRAPHS}]|[^\W\d_][^\W_{_IDEOGRAPHS}]*"

_WORDS = re.compile(WORD)
_SIGNS = str.maketrans({"™": "", "’": "'", "‘": "'", "´": "'", "`": "'", "”": '"', "″": '"', "×": "x", "&": " and "})
_SHORTHAND = re.compile(r"""(?<=\d)(?:(?:"|'')-?|in\b|x(?=\d))|\bw/(?:o\b)?""")
_LONGHAND = dict.fromkeys(('"', '"-', "''", "''-", "in"), " inch ") | {"x": " x ", "w/": "with ", "w/o": "without"}
_SAME_WORD = {
    "aluminium": "aluminum",
    "centre": "center",
    "colour": "color",
    "coloured": "colored",
    "fibre": "fiber",
    "flavour": "flavor",
    "grey": "gray",
    "jewellery": "jewelry",
    "knive": "knife",
    "litre": "liter",
    "metre": "meter",
    "organiser": "organizer",
}


def fold(text: str) -> str:
    """In lower case, without accents and apostrophes."""
    if not text.isascii() or "&" in text or "`" in text:
        text = without_accents(text.translate(_SIGNS))
    return _SHORTHAND.sub(lambda short: _LONGHAND[short[0]], text.casefold()).replace("'", "")


def split(text: str) -> list[str]:
    return _WORDS.findall(fold(text))


@lru_cache(maxsize=1 << 16)
def key(text: str) -> str:
    """A normal form, equal for all spellings of a phrase. It is for comparing, never for showing."""
    return " ".join(filter(None, map(_key_of_piece, text.split())))


@lru_cache(maxsize=1 << 17)
def _key_of_piece(piece: str) -> str:
    """Single words recur far more often than whole titles, so this is the cache that makes indexing quick."""
    return " ".join(map(_root, split(piece)))


def _root(word: str) -> str:
    """Only plurals are folded: a full stemmer would take "organic" for "organizer", and refuse both."""
    if word[0].isdigit():
        return plain_number(word)
    if len(word) > 3 and word.endswith("s") and not word.endswith(("ss", "us")):
        word = word[:-1]
    if len(word) > 4 and word.endswith(("che", "she", "sse", "oe")):
        word = word[:-1]
    elif len(word) > 4 and word.endswith("ie"):
        word = word[:-2] + "y"
    elif word.endswith(("lve", "rve")):
        word = word[:-2] + "f"
    elif len(word) > 3 and word.endswith("xe"):
        word = word[:-1]
    return _SAME_WORD.get(word, word)


def plain_number(written: str) -> str:
    """Both 1,200.50 and 1.200,50 are 1200.5."""
    if re.search(r",\d\d?$", written):
        written = written.replace(".", "").replace(",", ".")
    written = written.replace(",", "")
    return written.rstrip("0").rstrip(".") if "." in written else written


@lru_cache(maxsize=1 << 12)
def stem(word: str) -> str:
    import snowballstemmer  # slow to load and to run, so it only ever sees a few words

    return str(snowballstemmer.stemmer("english").stemWord(word))
