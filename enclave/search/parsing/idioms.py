"""Sayings whose words mislead: a "no" that refuses nothing, or a noun that names no goods."""

from enclave.search.parsing.sentence import MINUS, STOP, Sentence

_PLAINER = {
    MINUS: f"{STOP} non",
    r"(do|does|did|is|are|was|should|must|would|could|need|has|have) not": r"\1nt",
    r"can not|cannot": "cant",
    r"will not": "wont",
    r"(not|never) (?:if|when|where)": r"\1",
    r"(<negated_verb>) , (?:[^,; ]+ ){1,5},(?= (?:want|need|like|show|buy|have|be) )": r"\1",
    r"(prefer(?: \w+){1,3}) over(?! \$| \d)": r"\1 rather than",
    "<insisting>": "with",
    "<paying>": "pay",
    "<wanting>": "want",
    "<liking>": "like",
    "<approving>": f"please {STOP}",
    "<pleasantries>": STOP,
}


def drop_idioms(sentence: Sentence) -> None:
    for saying, plainer in _PLAINER.items():
        sentence.rewrite(saying, plainer)
