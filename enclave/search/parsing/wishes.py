"""What is wanted: the words that are left, as stated attributes and keywords."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from enclave.search.catalogue import Attribute, Catalogue, Pool, common
from enclave.search.criteria import Keyword, Refusal, Wish, of_kind
from enclave.search.matching import having, with_most
from enclave.search.parsing.english import ARTICLES, GRAMMAR, NUMBERS, POSSESSIVES, UNITS, words
from enclave.search.parsing.sentence import BREAKS, Sentence, is_filler, spoken
from enclave.search.words import key

Role = Literal["subject", "detail", "aside"]

_LONGEST_VALUE = 8
# A word states an attribute if this share of the matching items that have the word record it as that.
_RECORDED_SHARE = 0.3
_SOMETIMES_GOODS = words("sometimes_goods")
_JOINERS = {"and", "or", "of", "-", "/", "+"}
_ASKING = {"want", "need", "needs", "find", "show", "get", "buy", "order", "looking", "after", "like", "searching"}


@dataclass
class _Term:
    text: str
    holders: Pool
    # Set where the request itself says which attribute, as in "size 10".
    attribute: Attribute | None = None
    follows_or: bool = False
    in_passing: bool = False


@dataclass
class _Run:
    """Terms that stand side by side, with the filler that leads up to them."""

    lead: list[str]
    terms: list[_Term] = field(default_factory=list)
    # "Track down" in "track down a belt".
    is_verb: bool = False
    # "For my dad", "as a gift", "our old one broke".
    is_context: bool = False


def read_wishes(sentence: Sentence) -> None:
    runs = _runs(sentence)
    subject = None if sentence.narrows else max(runs, key=lambda run: _weight(sentence, run, runs), default=None)
    roles: list[Role] = [
        "subject" if run is subject else "aside" if run.is_context or run.is_verb else "detail" for run in runs
    ]
    firm = [
        term.holders
        for run, role in zip(runs, roles, strict=True)
        if role != "aside"
        for term in run.terms
        if not term.in_passing
    ]
    pool = with_most([*firm, *map(sentence.catalogue.with_words, sentence.earlier_words)])
    wanted: list[Keyword | Wish] = []
    for run, role in zip(runs, roles, strict=True):
        for term in run.terms:
            for each in _read(sentence, term, "aside" if term.in_passing else role, run, pool):
                _add(sentence.catalogue, wanted, each, term.follows_or)
    sentence.criteria[:0] = wanted
    sentence.text = " "


def _runs(sentence: Sentence) -> list[_Run]:
    tokens, place = sentence.tokens, 0
    refused = {key(refusal.value) for refusal in of_kind(Refusal, sentence.criteria)}
    runs: list[_Run] = []
    lead: list[str] = []
    while place < len(tokens):
        term, length = _term_at(sentence, tokens, place)
        if term is None:
            lead.append(tokens[place])
        elif key(term.text) not in refused:
            term.follows_or = bool({"or", "/"} & set(lead))
            if not runs or not set(lead) <= _JOINERS:
                runs.append(_open_run(runs[-1] if runs else None, lead))
            # "3 monitors" are not found by their 3.
            term.in_passing |= (
                not runs[-1].terms
                and not term.attribute
                and (term.text.isdigit() or term.text in NUMBERS)
                and place + length < len(tokens)
                and sentence.is_goods(tokens[place + length])
            )
            runs[-1].terms.append(term)
            lead = []
        place += length
    return runs


def _open_run(previous: _Run | None, lead: list[str]) -> _Run:
    clause = lead[max((at + 1 for at, token in enumerate(lead) if token in BREAKS), default=0) :]
    if previous and clause == lead and set(lead) & ARTICLES and set(lead) <= {*ARTICLES, "me", "us", "up", "out"}:
        previous.is_verb = True
    purpose = clause[:1] in (["for"], ["as"]) and set(clause[1:2]) & (ARTICLES | POSSESSIVES)
    reason = set(clause) & {"because", "since"} or set(clause[-2:]) & POSSESSIVES or clause[-1:] == ["to"]
    goes_on = previous and previous.is_context and clause == lead and not set(lead) & _ASKING
    return _Run(clause, is_context=bool(purpose or reason or goes_on))


def _term_at(sentence: Sentence, tokens: list[str], place: int) -> tuple[_Term | None, int]:
    """The term that starts at `place`, or None for filler; and its number of tokens."""
    catalogue, token = sentence.catalogue, tokens[place]
    if not key(token):
        return None, 1
    ends = (end for end in range(min(len(tokens), place + _LONGEST_VALUE), place, -1) if key(tokens[end - 1]))
    spans = [span for end in ends if not set(span := tokens[place:end]) & set(BREAKS)]
    for span in spans:
        if named := _named_value(catalogue, span):
            return named, len(span)
    for span in spans:
        text = spoken(span)
        is_measure = len(span) == 2 and token[0].isdigit() and key(span[1]) in UNITS and catalogue.mentioning(text)
        if not all(map(is_filler, span)) and (is_measure or sentence.is_value(text)):
            return _Term(text, having(catalogue, Keyword(values=(text,)))), len(span)
        if tokens[place - 1 : place] in (["from"], ["by"]) and (maker := _maker(catalogue, text)):
            return maker, len(span)
    text = spoken([token])
    if not is_filler(token):
        return _Term(text, catalogue.mentioning(text) or catalogue.hinting_at(text)), 1
    pairs = (tokens[max(place - 1, 0) : place + 1], tokens[place : place + 2])
    if token not in GRAMMAR and any(
        not all(map(is_filler, pair)) and all(map(key, pair)) and catalogue.mentioning(spoken(pair)) for pair in pairs
    ):
        return _Term(text, catalogue.mentioning(text), in_passing=token not in _SOMETIMES_GOODS), 1
    return None, 1


def _named_value(catalogue: Catalogue, span: list[str]) -> _Term | None:
    """ "Size 10", "colour is black", "snap closure"."""
    for cut in range(1, len(span)):
        value = span[cut + 1 :] if span[cut] in ("is", "of", ":") else span[cut:]
        for name, said in ((span[:cut], value), (span[cut:], span[:cut])):
            attribute = catalogue.attribute(spoken(name))
            is_article = said == span[:cut] and all(map(is_filler, said))
            if (
                attribute
                and not is_article
                and attribute.holding(spoken(said))
                and key(spoken(said)) not in ("no", "yes")
            ):
                return _Term(spoken(said), attribute.holding(spoken(said)), attribute)
    return None


def _maker(catalogue: Catalogue, text: str) -> _Term | None:
    """The one supplier or brand whose name begins so: "from Acme" for Acme Trading Ltd."""
    makers = [
        (attribute, value)
        for attribute in filter(None, map(catalogue.attribute, ("supplier", "brand")))
        for value in attribute.holders
        if value.startswith(f"{key(text)} ")
    ]
    if len(makers) != 1 or all(map(is_filler, text.split())):
        return None
    attribute, value = makers[0]
    if 2 * len(attribute.holders[value]) < len(catalogue.mentioning(text)):
        return None
    return _Term(attribute.spellings[value], attribute.holders[value], attribute)


def _weight(sentence: Sentence, run: _Run, runs: Sequence[_Run]) -> float:
    """How likely the run is to name the goods: chiefly, how much of the whole request its items bear out."""
    terms = [term for term in run.terms if not term.in_passing]
    pool = with_most([term.holders for term in terms])
    others = [term for other in runs if other is run or not other.is_context for term in other.terms]
    support = sum(not term.in_passing and not term.holders.isdisjoint(pool) for term in others)
    if all(term.attribute or sentence.is_value(term.text) for term in terms):
        return 0.01 * support if set(run.lead[-2:]) & {"in", "with", "from", "by", "of"} else 0.5 * support
    is_kind = any(attribute.groups for term in terms for attribute in sentence.catalogue.attributes_with(term.text))
    is_asked = bool(set(run.lead) & _ASKING) and not run.is_context
    is_detail = bool(set(run.lead[-2:]) & {"in", "with", "from", "by"}) and run is not runs[0]
    weight = support + 0.5 * is_kind + 0.9 * is_asked - 0.5 * is_detail + 0.1 * bool(set(run.lead[-1:]) & ARTICLES)
    return weight * (0.4 if run.is_context or run.is_verb else 1)


def _read(sentence: Sentence, term: _Term, role: Role, run: _Run, pool: Pool) -> list[Keyword | Wish]:
    catalogue = sentence.catalogue
    if attribute := term.attribute:
        # A bare "10" or "M" could stand in a title for any reason.
        exact = len(term.text) < 3 or (not term.text[0].isalpha() and " " not in term.text)
        return [Wish(attribute=attribute.name, values=(attribute.spellings[key(term.text)],), exact=exact)]
    holders = catalogue.with_words(term.text) or term.holders
    fitting = holders & pool
    stands_alone = role == "subject" or all(other.attribute or sentence.is_value(other.text) for other in run.terms)
    if role != "aside" and (fitting or stands_alone):
        among = fitting or holders
        shares = {
            each.name: len(each.holding(term.text) & among)
            for each in catalogue.attributes_with(term.text)
            if not each.groups
        }
        name = max(shares, key=shares.__getitem__, default=None)
        if name and shares[name] and shares[name] >= _RECORDED_SHARE * len(among):
            spelling = next(each for each in catalogue.attributes_with(term.text) if each.name == name).spellings
            return [Wish(attribute=name, values=(spelling[key(term.text)],))]
    parts = term.text.split()
    if sentence.is_value(term.text) and not (pool & term.holders) and not any(word[0].isdigit() for word in parts):
        return [Keyword(values=(word,), role=role) for word in parts if not is_filler(word)]
    return [Keyword(values=(term.text,), role=role)]


def _add(catalogue: Catalogue, wanted: list[Keyword | Wish], new: Keyword | Wish, follows_or: bool) -> None:
    """ "Black or brown" is one wish, and so is "black, brown" where no item is both."""
    if new in wanted:
        return
    for place in reversed(range(len(wanted))):
        old = wanted[place]
        if isinstance(old, Wish) and isinstance(new, Wish):
            either = old.attribute == new.attribute and (
                follows_or or not common([having(catalogue, old), having(catalogue, new)])
            )
        else:
            either = follows_or and place == len(wanted) - 1 and isinstance(old, Keyword) and isinstance(new, Keyword)
        if either:
            wanted[place] = old.model_copy(update={"values": tuple(dict.fromkeys(old.values + new.values))})
            return
    wanted.append(new)
