"""Drops pleasantries, and rewrites common sayings in the few words that the later passes know."""

from enclave.search.parsing.sentence import STOP, Sentence

_REWRITES = {
    r"(do|does|did|is|are|was|should|must|would|could|have) not": r"\1nt",
    r"can not|cannot": "cant",
    r"will not": "wont",
    r"(?:so|as) long as|so(?= (?:i|im|id|we|it|please) )": STOP,
    r"(?<![,;] )nor": "or",
    r"(nothing|not) too": r"\1",
    r"and also": "and",
    r"<start>(?:please )?(?:remove|ban)": "exclude",
    r"not if(?= it)": "not",
    r"(?:other|different) (\w+) than": r"\1 other than",
    r"(any \w+) but(?! (?:i|it|its|we|only|with|in|not|no|nothing|make|must) )": r"\1 except",
    r"(prefer(?: \w+){1,3}) over(?! \$| \d)": r"\1 rather than",
    r"(?:leave|keep|rule|filter) ((?:[^,; ]+ ){1,5}?)out<end>": rf"{STOP} exclude \1",
    # The heading of a list of refused things.
    r"<start>(?:what |things )?(?:i |we |to )?(avoid|exclude|dont want)(?: the following| these)? [,:](?: ;)*": r"\1 :",
    # These two take out the breaks that part a denial from what it is about.
    r"(<negated_verb>) , ([^,;]+) ,": r"\1 \2",
    r"(?:[,;] )*(?:[,;]|and) (<rejection>)": r"\1",
    "<insisting>": "with",
    "<wanting>": "want",
    "<liking>": "like",
    "<pleasantries>": STOP,
    # These two would pass for filler, and "nothing bright, like red" or "we have red" would ask for red.
    "<start>like": "such as",
    r"(i|we) have(?! (?:to|a need|enough|plenty|too|no|a budget|\$|\d+|about|around|up to) )": r"\1 own",
}


def simplify(sentence: Sentence) -> None:
    for saying, plainer in _REWRITES.items():
        sentence.rewrite(saying, plainer)
