"""What the buyer does not mind, and which items should come first."""

import re

from enclave.search.criteria import PRICE, NoPreference, Order, Ordering
from enclave.search.parsing.english import ARTICLES
from enclave.search.parsing.sentence import BREAKS, STOP, Sentence, is_filler, joined, phrases, spoken
from enclave.search.words import key

_VERY = r"(?:(?:really|too|that|very|overly|particularly|so|much|super|all that) )?"
# These say "no preference" whatever they are about, even about nothing.
_INDIFFERENT = phrases(
    rf"""
    (?:dont|doesnt) {_VERY}(?:care|mind|matter)(?: much)?, couldnt care less, never ?mind, no matter, regardless,
    not {_VERY}(?:fussy|fussed|picky|bothered|particular|worried|concerned|choosy|important|an issue|a concern|a factor),
    (?:isnt|arent) {_VERY}(?:important|an issue|a concern|a factor|a priority|relevant|critical), irrespective,
    (?:no|dont have an?y?|without an?y?|without) (?:\w+ )?(?:preferences?|opinions?|feelings), indifferent, irrelevant,
    unimportant, immaterial, makes no (?:difference|odds), no object, up to you, your (?:call|choice), all the same,
    you (?:choose|pick|decide), can be (?:anything|whatever), (?:doesnt|dont) (?:have|need) to be, neednt be,
    not necessarily, (?:is|are) optional, (?:im|were|am) (?:easy|flexible), (?:is|are) (?:flexible|whatever)
    """
)
# These say so only of an attribute that they name.
_ANY = phrases("any, whatever, whichever, either, all, every, open (?:to|on|about), no (?:particular|specific|set)")
_LINKS = set(
    ["about", "on", "for", "to", "of", "as", "regarding", "which", "what", "whether", "the", "a", "an", "any", "its", "it", "is", "are", "in", "terms", "re", ":", "when", "comes"]
)
_MONEY = {"price", "budget", "cost", "money", "price range"}
_ALIASES = {"make": "brand", "maker": "brand", "manufacturer": "brand", "vendor": "supplier", "seller": "supplier"}
# Not every catalogue records these, and "any colour" must not become a search for the word.
_USUAL = {"color", "size", "brand", "material", "supplier", "style", "rating", "model"}
_NO_QUESTIONS = phrases(
    "no (?:more |further )?questions, (?:dont|stop|without) ask(?:ing)?(?: me)?(?: anything| questions)?, surprise me"
)

_COSTLY = r"(?:expensive|pricey|pricy|costly|dear|spendy)"
_RATED = r"(?:rated|reviewed|ratings?|reviews?|stars|scores?|quality)"
_SORTED = r"(?:sort|sorted|order|ordered|rank|ranked|arranged?|list)(?: them| it| results)? (?:by|on) (?::|the )?"
_DELIVERY = r"(?:delivery|shipping|lead times?|arrival|dispatch)"
_PRICES = r"(?:prices?|priced|cost)(?: [,:;])?"
_DOWNWARDS = r"(?:from )?(?:high(?:est)?|most expensive|dearest) to (?:low(?:est)?|least(?: expensive)?|cheapest)"
_UPWARDS = r"(?:from )?(?:low(?:est)?|cheap(?:est)?|least) to (?:high(?:est)?|most(?: expensive)?|expensive|dearest)"
# The first to match wins, so that "price, high to low" is not read as "price".
_ORDERS: list[tuple[Order, str]] = [
    ("best_rated", rf"(?:{_SORTED})?(?:ratings?|reviews)(?: [,:;])? (?:{_DOWNWARDS}|desc|descending)"),
    ("most_expensive", rf"(?:{_SORTED})?(?:(?:{_PRICES} )?{_DOWNWARDS}|{_PRICES} desc(?:ending)?|(?:descending|decreasing) (?:order of )?price)"),
    ("cheapest", rf"(?:{_SORTED})?(?:(?:{_PRICES} )?{_UPWARDS}|{_PRICES} asc(?:ending)?|(?:ascending|increasing) (?:order of )?price)"),
    ("cheapest", rf"(?:not|nothing|isnt|arent|dont want (?:anything|it)) {_VERY}(?:{_COSTLY}|overpriced)"),
    ("cheapest", r"(?:wont|doesnt|not|without) (?:break|breaking) the bank|(?:doesnt|wont) cost (?:too )?(?:much|a lot|a fortune|the earth)"),
    ("most_expensive", rf"(?:most|more) {_COSTLY}|priciest|dearest|costliest|highest (?:prices?|priced|cost)|top of the (?:range|line)|high end|expensive"),
    ("cheapest", rf"(?:as )?(?:cheap(?:est|er|ly)?|inexpensive|(?:most |more )?(?:affordable|economical))(?: as)?|(?:least|less) {_COSTLY}"),
    ("cheapest", rf"(?:low|lower|lowest|best|smallest|good) (?:possible )?(?:prices?|priced|cost)|budget friendly|on a (?:tight )?budget|(?:{_SORTED}|by )price|costs? the least|(?:spend|pay) (?:as little as|the least)|(?:save|saving) money|money is tight|prioriti[sz]e (?:price|cost|savings?)"),
    ("best_rated", rf"(?:best|top|highest|highly|well|better|higher|high|good|great|most|strongest) (?:customer )?{_RATED}|(?:{_SORTED}|by )(?:customer )?{_RATED}"),
    ("best_rated", rf"(?:prioriti[sz]e|prioriti[sz]ing|prefer|favou?r|focus on) {_RATED}|{_RATED} (?:first|over price|matters(?: most)?|comes first)|(?:rated|reviewed) (?:best|highest)"),
    ("fastest_delivery", rf"(?:fast|faster|fastest|quick|quicker|quickest|shortest|short|earliest|soonest|speedy) {_DELIVERY}|(?:{_SORTED}|prioriti[sz]e )(?:{_DELIVERY}|speed)"),
    ("fastest_delivery", r"(?:arrives?|ships?|delivered|get here|gets here) (?:the )?(?:soonest|fastest|quickest|first|fast|quickly)|soonest|quickest|fastest(?= first)"),
]  # fmt: skip
_DENIED = re.compile(
    r" (?:not|nothing|no|dont|isnt|never|avoid|skip|without)(?: (?:want|need|the|too|anything|a|very))* $"
)


def read_indifference(sentence: Sentence) -> None:
    if re.search(f" {_NO_QUESTIONS} ", sentence.text):
        sentence.rewrite(_NO_QUESTIONS, STOP)
        sentence.criteria.append(NoPreference())
    # "Any colour but red" is a refusal, and "any colour, but leather" is not.
    sentence.rewrite(
        r"(?:any|every|all) (\w+ )?(?:but|bar|save) (?=(?:the |a |an )?(\w+))",
        lambda said: said[0] if is_filler(said[2]) else _topic_or_goods(sentence, said[1] or "") + "except",
    )
    unlimited = r"(?:no|unlimited|dont have a) (?:(?:price|spending|upper|set|fixed) )?(?:budget(?: limit)?|limit|cap)"
    sentence.rewrite(rf"{unlimited}(?! (?:of|over|above|\$) )", "any price")
    while said := re.search(rf"(?<= ){_INDIFFERENT}(?= )", sentence.text):
        _read_indifferent(sentence, said)
    for said in reversed(list(re.finditer(rf"(?<= ){_ANY}(?= )", sentence.text))):
        after = sentence.text[said.end() :].split()
        topics, used = _topics(sentence, after, names_only=True)
        if topics:
            sentence.text = joined([*sentence.text[: said.start()].split(), STOP, *after[used:]])
            sentence.criteria += [NoPreference(attribute=topic) for topic in topics if topic]
    if sentence.question and re.fullmatch(rf"(?: (?:{_ANY}|anything|skip|none|one|{STOP}|,))+ ", sentence.text):
        sentence.text = " "
        sentence.criteria.append(NoPreference(attribute=sentence.question))


def read_ordering(sentence: Sentence) -> None:
    orders: list[Order] = []
    for order, pattern in _ORDERS:
        while said := re.search(
            rf"(?<= )(?:{pattern})(?: (?:ones? |options? )?(?:first|at the top|on top))?(?= )", sentence.text
        ):
            # "Not the cheapest" asks for no order at all.
            denied = _DENIED.search(sentence.text, 0, said.start())
            sentence.cut(denied.start() if denied else said.start(), said.end())
            orders += [] if denied else [order]
    if not orders and sentence.catalogue.has_ratings and " the best " in sentence.text:
        orders.append("best_rated")
    if orders:
        sentence.rewrite("sort|sorted|ordered|ranked", "")
        sentence.criteria.append(Ordering(order=orders[0]))


def _read_indifferent(sentence: Sentence, said: re.Match[str]) -> None:
    before, after = sentence.text[: said.start()].split(), sentence.text[said.end() :].split()
    topics, used = _topics(sentence, after, names_only=False)
    if not topics:
        # "Colour doesn't matter", and "as for the colour, I don't mind".
        kept = len(before)
        while kept and is_filler(before[kept - 1]) and not _attribute_named(sentence, before[kept - 1]):
            kept -= 1
        in_clause = not set(before[kept:]) & {*BREAKS, "i", "im", "we", "but", "and"}
        topics, taken = _topics(sentence, before[:kept][::-1], names_only=not in_clause, backwards=True)
        before = before[: kept - taken] if topics else before
    # "No colour preference" has its topic in the middle.
    topics = topics or [name for word in said[0].split()[1:-1] if (name := _attribute_named(sentence, word))]
    sentence.text = joined([*before, STOP, *after[used:]])
    sentence.criteria += [NoPreference(attribute=topic) for topic in topics or [sentence.question] if topic]


def _topics(
    sentence: Sentence, tokens: list[str], *, names_only: bool, backwards: bool = False
) -> tuple[list[str | None], int]:
    """The attributes that the first tokens list, and how many tokens that takes. A value stands for its attribute."""
    topics: list[str | None] = []
    place = used = 0
    while place < len(tokens):
        if tokens[place] in _LINKS and (not topics or tokens[place] in ARTICLES):
            place += 1
            continue
        spans = [
            tokens[place : place + length] for length in (3, 2, 1) if all(map(key, tokens[place : place + length]))
        ]
        texts = [(len(span), spoken(span[::-1] if backwards else span)) for span in spans]
        found = [(length, name) for length, text in texts if (name := _attribute_named(sentence, text))]
        if not found and not names_only and (not topics or tokens[place - 1] == "or"):
            found = [
                (length, attribute.name)
                for length, text in texts
                for attribute in sentence.catalogue.attributes_with(text)
                if not attribute.groups and not is_filler(text)
            ]
            if not found and not backwards and not is_filler(tokens[place]):
                found = [(1, "")]
        if not found:
            break
        topics.append(found[0][1] or None)
        place = used = place + found[0][0]
        if tokens[place : place + 2] == ["or", "not"]:
            used += 2
        if place < len(tokens) and tokens[place] not in ("and", "or", "nor", ",", "/"):
            break
        place += 1
    return topics, used


def _attribute_named(sentence: Sentence, phrase: str) -> str | None:
    name = _ALIASES.get(key(phrase), key(phrase))
    if name in _MONEY:
        return PRICE
    attribute = sentence.catalogue.attribute(name)
    return attribute.name if attribute else name if name in _USUAL else None


def _topic_or_goods(sentence: Sentence, word: str) -> str:
    return "" if _attribute_named(sentence, word) else word
