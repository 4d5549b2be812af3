"""Sayings whose words mislead: a "no" that refuses nothing, or a noun that names no goods."""

from enclave.search.parsing.sentence import MINUS, STOP, Sentence, is_filler

_PLAINER = {
    MINUS: f"{STOP} non",
    r"(do|does|did|is|are|was|should|must|would|could|need|has|have) not": r"\1nt",
    r"can not|cannot": "cant",
    r"will not": "wont",
    r"had better": "should",
    r"(not|never) (?:if|when|where)": r"\1",
    r"(<negated_verb>) , (?:[^,; ]+ ){1,5},(?= (?:want|need|like|show|buy|have|be) )": r"\1",
    r"(?:other|different) (\w+) than": r"\1 other than",
    r"(prefer(?: \w+){1,3}) over(?! \$| \d)": r"\1 rather than",
    r"(?:have|had|got) ((?:[^,; ]+ ){0,5})in mind": r"want \1",
    r"(i|we) find": r"\1 think",
    "<insisting>": "with",
    "<paying>": "pay",
    "<wanting>": "want",
    "<liking>": "like",
    "<approving>(?! for (?:others|other|some))": f"please {STOP}",
    "<pleasantries>": STOP,
}


def drop_idioms(sentence: Sentence) -> None:
    # "Suede is too expensive" is about suede, and asks for no ordering.
    sentence.rewrite(
        r"(\w+) <poor_value>", lambda said: said[0] if is_filler(said[1]) else f"{said[1]} is unacceptable"
    )
    for saying, plainer in _PLAINER.items():
        sentence.rewrite(saying, plainer)
