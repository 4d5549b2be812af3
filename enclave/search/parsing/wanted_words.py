"""The last pass: the words that are left become stated attributes and keywords, or are reported as unread."""

from collections.abc import Sequence
from itertools import pairwise, takewhile

from enclave.search.catalogue import Catalogue, Pool, common
from enclave.search.criteria import Exclusion, Keyword, Role, Wish, has_role, of_kind
from enclave.search.matching import having, with_most
from enclave.search.parsing.clauses import Phrase, clauses_of
from enclave.search.parsing.english import NUMBERS, says, words
from enclave.search.parsing.goods import RECORDED_SHARE, find_goods, items_of
from enclave.search.parsing.sentence import Sentence, is_filler, joined
from enclave.search.parsing.terms import Kind, Term, tokens_in
from enclave.search.words import key

Roles = dict[Term, Role]


def read_wanted(sentence: Sentence) -> None:
    catalogue, clauses = sentence.catalogue, clauses_of(sentence)
    goods = find_goods(sentence, clauses)
    earlier = [catalogue.with_words(word) for word in sentence.earlier_words]
    items = with_most([*earlier, items_of(goods)] if goods else earlier) or catalogue.everything
    roles: Roles = {}
    for clause in clauses:
        if goods and goods.clause is clause:
            roles |= _of_remark(sentence, goods.before, items)
            roles |= _of_goods(sentence, goods) | _of_description(sentence, goods, items)
        else:
            roles |= _of_remark(sentence, clause, items, opens_request=goods is None and clause is clauses[0])

    refused = {key(refusal.value) for refusal in of_kind(Exclusion, sentence.criteria)}
    pool = with_most([*earlier, *(term.holders for term, role in roles.items() if role != "aside")])
    terms = [term for clause in clauses for term in clause]
    wanted: list[Keyword | Wish] = []
    for term, role in roles.items():
        for each in _criteria(catalogue, term, role, pool) if key(term.text) not in refused else ():
            _add(catalogue, wanted, each, _follows_or(terms[: terms.index(term)], term))
    sentence.criteria[:0] = wanted
    sentence.text = joined(token for remark in sentence.unread for token in (*remark.split(), ","))
    # A word that was mended to no purpose was most likely spelt right.
    unused = {term.text for term in terms if term.is_thing and roles.get(term, "aside") == "aside"}
    sentence.corrections = {typo: word for typo, word in sentence.corrections.items() if word not in unused}


def _of_goods(sentence: Sentence, goods: Phrase) -> Roles:
    """Everyday words only rank, and so does a count: the 3 of "3 monitors", but not that of "3 ring binder"."""
    roles: Roles = {term: "subject" if term.is_thing else "aside" for term in goods.terms if term.kind != Kind.FILLER}
    first, *others = goods.things
    if others and (first.text.isdigit() or first.text in NUMBERS) and not first.attribute:
        is_in_title = len(others) > 1 and sentence.catalogue.mentioning(f"{first.text} {others[0].text}")
        roles[first] = "subject" if is_in_title else "aside"
    return roles


def _of_description(sentence: Sentence, goods: Phrase, items: Pool) -> Roles:
    """What follows the goods in their clause. Each "with ...", "in ..." or "for ..." is read as a remark of its own."""
    parts: list[list[Term]] = [[]]
    for term in goods.after:
        is_understood = all(each.kind == Kind.FILLER or each.is_in_catalogue for each in parts[-1])
        # Words that are not understood may govern all that follows them, unless they only say who the goods are for.
        if term.text in words("describing") and (is_understood or _is_purpose(parts[-1])):
            parts.append([])
        parts[-1].append(term)
    return {term: role for part in parts for term, role in _of_remark(sentence, part, items).items()}


def _of_remark(sentence: Sentence, terms: Sequence[Term], items: Pool, *, opens_request: bool = False) -> Roles:
    """Words apart from the goods are read only if all are understood, so that "suede chafes" never asks for suede."""
    said = [term for term in terms if term.kind != Kind.FILLER]
    are_understood = all(term.kind == Kind.VALUE or (term.is_thing and term.fits(items)) for term in said)
    # A word before "the" or "it" is a verb, and a figure that is no value may be a limit.
    has_verb = any(
        term in said and says(following.tokens, "an?|the|it|me|us|you") for term, following in pairwise(terms)
    )
    has_figure = not opens_request and len(said) == 1 and said[0].kind != Kind.VALUE and said[0].text.isdigit()
    if _is_purpose(terms) or has_verb or has_figure:
        if all(term.fits(items) for term in said) and not has_verb:
            return dict.fromkeys(said, "aside")
    elif are_understood and (len(said) == 1 or all(term.is_in_catalogue for term in said)):
        return dict.fromkeys(said, "detail")
    elif len(said) == 1 and said[0].is_thing:
        # It is reported as unmatched.
        return {said[0]: "detail"}
    elif said and all(term.kind == Kind.TALK and term.fits(items) for term in said):
        is_meant = opens_request or (len(said) == 1 and sentence.is_value(said[0].text))
        return dict.fromkeys(said, "detail" if is_meant else "aside")
    sentence.give_up(tokens_in(terms))
    return {}


def _is_purpose(terms: Sequence[Term]) -> bool:
    """As in "for my dad", "for the office" or "as a gift"."""
    return says(tokens_in(terms), "(?<=^ )(?:[,;] )?(?:its? (?:is )?)?(?:for|as) (?:an?|the|my|our|his|her|their)")


def _follows_or(before: list[Term], term: Term) -> bool:
    """The slash of "black/brown" means "or", and that of "3/4" does not."""
    lead = tokens_in(takewhile(lambda other: other.kind == Kind.FILLER, reversed(before)))
    return "or" in lead or (lead == ["/"] and not term.text[0].isdigit())


def _criteria(catalogue: Catalogue, term: Term, role: Role, pool: Pool) -> list[Keyword | Wish]:
    """A stated attribute if the items in `pool` mostly record the term as one, and otherwise keywords."""
    if named := term.attribute:
        # A bare "10" or "M" could stand in a title for any reason, and "yes" stands in none.
        exact = len(term.text) < 3 or term.text in ("yes", "true") or term.text.replace(".", "").isdigit()
        return [Wish(attribute=named.name, values=(named.spellings[key(term.text)],), exact=exact)]
    holders = catalogue.with_words(term.text) or term.holders
    attributes = [attribute for attribute in catalogue.attributes_with(term.text) if not attribute.groups]
    if attributes and role != "aside":
        among = holders & pool or holders
        usual = max(attributes, key=lambda attribute: len(attribute.holding(term.text) & among))
        if usual.name == "supplier" or len(usual.holding(term.text) & among) >= RECORDED_SHARE * len(among):
            return [Wish(attribute=usual.name, values=(usual.spellings[key(term.text)],))]
    if attributes and pool.isdisjoint(term.holders) and term.text.replace(" ", "").isalpha():
        return [Keyword(values=(word,), role=role) for word in term.text.split() if not is_filler(word)]
    return [Keyword(values=(term.text,), role=role)]


def _add(catalogue: Catalogue, wanted: list[Keyword | Wish], new: Keyword | Wish, follows_or: bool) -> None:
    """Merges alternatives into one criterion: "black or brown", and "black, brown" where no item is both."""
    for place, old in reversed(list(enumerate(wanted))):
        if isinstance(old, Wish) and isinstance(new, Wish):
            is_both = old.attribute == new.attribute and common([having(catalogue, old), having(catalogue, new)])
            is_either = old.attribute == new.attribute and (follows_or or not is_both)
        else:
            is_either = follows_or and place == len(wanted) - 1 and type(old) is type(new)
        if is_either or (new.values == old.values and not has_role(old, "aside") and not has_role(new, "subject")):
            wanted[place] = old.model_copy(update={"values": tuple(dict.fromkeys(old.values + new.values))})
            return
    wanted.append(new)
