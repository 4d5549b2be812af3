"""Checks that the rules read from a clause account for every word of it.

A word that is left over may be an exception, a period or a scope, and the rule must not be enforced without it.
"""

import re
from collections.abc import Sequence

from enclave import search
from enclave.purchasing.rules import Budget, MostUnits, NoExpress, Only, Priority, Rule, Within, Without
from enclave.search.words import NUMBER, key

# The words that may stand in any rule. The lists after it are for single kinds of rule.
_ANY_RULE = """
    a an the and or of to is are be it its that this we i us our my you they them me please pls thanks just really
    absolutely strictly ever also s ve re ll m do does dont doesnt no not never nothing none any anything all have has
    got can cant cannot may must mustnt should shouldnt will wont want need buy buying order ordering purchase get keep
    keeping stay make sure try only always everything thing stuff item product good rule but so too very much
"""
_BOUNDS = """
    under below over above beyond less more fewer than up at most least max maximum min minimum within between exceed
    exceeding go going higher lower limit cap capped ceiling top around about roughly inside better plus
"""
_MONEY = """
    budget spend spending cost costing price priced pay total altogether overall in for on with including incl included
    inclusive delivery shipping cart basket whole entire each per every single one apiece piece unit cheaper dearer
    pricier expensive dollar usd buck euro eur pound gbp quid k thousand hundred grand hard left available tax
"""
_LEAD_TIME = "arrive arriving deliver delivered delivery ship shipping lead time in take taking longer day week working"
_RATING = "rated rating star review reviewed with"
_BY_KIND: dict[type[Rule], str] = {
    Budget: f"{_BOUNDS} {_MONEY}",
    # The parser would also refuse the "kitchen" of "no plastic for the kitchen", so "for" is not listed.
    Without: """already own enough plenty avoid without exclude skip nor neither more from by made brand supplier new
                away off out stop use using like hate containing contain free non sold ban banned allowed other""",
    Only: "exclusively stick with from by made brand supplier come use sold in colour color material",
    MostUnits: f"{_BOUNDS} unit each per one single line",
    NoExpress: "avoid express expedited rush standard delivery shipping use pay for",
    Priority: """prioritise prioritize prefer preferably priority favour favor focus on go for first matter most over
                 quality cheap cheapest cheaper low lowest price cost best top highest high well rated rating review
                 fast fastest quick quickest delivery shipping value option where as possible save money important""",
}

# What a clause or a sentence begins with when it changes the rule before it, or the one after it.
_EXCEPTS = r"unless|except|excepting|excluding|apart from|aside from|other than|save for|not counting|(only )?(if|when)"
_EXCEPTION = re.compile(rf"\W*(but\W+)?({_EXCEPTS}|provided|as long as|otherwise)\b", re.IGNORECASE)
_SCOPE = re.compile(
    r"\W*(but|though|although|however|or|per|each|every|an?|for|in|on|at|from|during|until|till|before|after|this|next"
    r"|while|plus|without|(dai|week|month|quarter|year|annual)ly)\b",
    re.IGNORECASE,
)


def is_exception(words: str) -> bool:
    return bool(_EXCEPTION.match(words))


def may_be_scope(words: str) -> bool:
    """Whether a clause that was not understood may restrict the rule beside it, as "per month" does."""
    return bool(_SCOPE.match(words))


def is_whole(clause: str, rules: Sequence[Rule]) -> bool:
    # "Nothing over $50 from Fairholt" is one rule, and not a limit and a ban.
    if not rules or len({type(rule) for rule in rules} - {MostUnits, NoExpress, Priority}) > 1:
        return False
    named = key(" ".join(name for rule in rules for name in _names(rule))).split()
    known = {*named, *key(" ".join([_ANY_RULE, *map(_usual_words, rules)])).split()}
    rest = [word for word in key(clause).split() if word not in known]
    figures = [word for word in rest if re.fullmatch(NUMBER, word)]
    most_figures = len(
        {getattr(rule, "limit", rule) for rule in rules if isinstance(rule, Budget | Within | MostUnits)}
    )
    is_range = bool(re.search(r"(?i)between|\d\s*(-|–|to)\s*\D?\d", clause))
    return len(figures) == len(rest) and len(figures) <= most_figures + is_range


def loosens(rule: Rule, others: Sequence[Rule]) -> list[Rule]:
    """The general limits that this rule would relax: "chairs under $200 each" relaxes "nothing over $50"."""
    if not isinstance(rule, Within) or not rule.category or rule.limit.high is None:
        return []
    return [
        other
        for other in others
        if isinstance(other, Within) and not other.category and other.limit.attribute == rule.limit.attribute
        if other.limit.high is not None and other.limit.high < rule.limit.high
    ]


def _names(rule: Rule) -> Sequence[str]:
    match rule:
        case Without():
            return (rule.refusal.value, *rule.refusal.forms)
        case Only():
            return (rule.attribute, *rule.values)
        case Within():
            return (rule.category or "", rule.limit.attribute)
    return ()


def _usual_words(rule: Rule) -> str:
    if not isinstance(rule, Within):
        return _BY_KIND[type(rule)]
    return _BOUNDS + {search.PRICE: _MONEY, search.RATING: _RATING, search.LEAD_TIME: _LEAD_TIME}.get(
        rule.limit.attribute, ""
    )
