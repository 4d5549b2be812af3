"""Sayings whose words mislead: a "no" that refuses nothing, or a noun that names no goods."""

from enclave.search.parsing.sentence import STOP, Sentence, phrases

_CONTRACTIONS = {
    r"(do|does|did|is|are|was|should|must|would|could|need|has|have) not": r"\1nt",
    r"can not|cannot": "cant",
    r"will not": "wont",
}

_PLEASANTRIES = phrases(
    """
    no (?:rush|hurry|worries|problem|pressure|stress|idea|clue), not (?:sure|certain|urgent), not in a (?:rush|hurry),
    (?:i |we )?dont know, why not, if not, cant wait, if you dont mind, if (?:its|it is|it isnt) (?:not |no )?
    (?:too much )?trouble, (?:if|when) you (?:get|have) a (?:chance|moment|minute|second|sec), no big deal,
    good (?:morning|afternoon|evening|day), (?:many )?thanks (?:in advance|a lot|a million|a bunch), quick question,
    by the way, at all, of course, for sure, to be honest, do me a favou?r, long story short, in any case,
    at the moment, right away, straight away, as soon as possible, (?:this|next) (?:week|month), if at all possible,
    (?:is|are|be|its|thats|seems|sounds) (?:just |perfectly |totally )?(?:fine|alright|all right|acceptable|lovely|
    wonderful|awesome|brilliant|grand|handy|helpful|essential|important|key|a must|a plus|a bonus),
    (?:will|would|should) (?:do|work|suit)(?: the (?:job|trick))?(?: fine| nicely)?, (?:as|so) long as, (?:and )?nothing (?:else|more)(?= [,;])
    """.replace(")?\n    (", ")?(").replace("|\n    ", "|")
)
_ASKING = phrases(
    """
    in the market for, on the (?:lookout|look out|hunt) for, (?:keep )?an eye out for, track(?:ing)? down,
    hunt(?:ing)? down, dig(?:ging)? (?:up|out), (?:pull|bring|look|round|line|rustle|pick|stock|top)(?:ing)? up(?! to)(?: on)?,
    point me (?:to|at|towards?), (?:hook|set|fix) (?:me|us) up with, sort (?:me|us) out with, (?:get|getting) hold of,
    (?:run|ran|running|were|are|im|am) (?:out of|low on|short of|short on), could do with, in need of, any chance,
    (?:i |we )?wouldnt (?:mind|say no to), (?:would|do) you mind, (?:i )?dont suppose, (?:dont|cant|couldnt|wont) you,
    (?:i|we) (?:cant|couldnt) (?:seem to )?find, (?:have|got) in mind, happen to have, check (?:if|whether|for),
    (?:i|we) (?:dont have|havent got|no longer have)(?! (?:more|over|much|a budget|(?:a |any )?(?:\\w+ )?preferences?|any use|to|\\$)\\b),
    (?<=im )\\w+ing (?:around )?for, (?<=am )\\w+ing (?:around )?for, (?<=were )\\w+ing (?:around )?for
    """
)
# Two denials that make a requirement.
_ONLY = phrases(
    """
    (?:nothing|none) (?:else )?(?:but|except|other than|without), not without, never without, not (?:only|just),
    (?:cant|couldnt|wont) (?:do|live|go|manage|be) without, dont (?:want|show|show me) (?:anything|one) (?:but|except|without)
    """
)
_PAYING = phrases(
    """
    (?:shell|fork|lay|splash)(?:ing)? out, fork(?:ing)? over, part(?:ing)? with, cough(?:ing)? up,
    sets? (?:me|us) back, dont mind (?:paying|spending), (?:happy|prepared|ready) to (?:pay|spend)
    """
)


def drop_idioms(sentence: Sentence) -> None:
    for pattern, contraction in _CONTRACTIONS.items():
        sentence.rewrite(pattern, contraction)
    sentence.rewrite(_ONLY, "with")
    sentence.rewrite(_PAYING, "pay")
    sentence.rewrite(_ASKING, "want")
    sentence.rewrite(_PLEASANTRIES, STOP)
    sentence.rewrite(r"(?:a |much of a )?(?:big |huge |great )?(?:fans?|lovers?) of|fond of|crazy about", "like")
