"""What is wanted: the words that are left, as stated attributes and keywords."""

from collections.abc import Sequence
from itertools import takewhile

from enclave.search.catalogue import Catalogue, Pool, common
from enclave.search.criteria import Keyword, Role, Wish, has_role
from enclave.search.matching import having, with_most
from enclave.search.parsing.english import ARTICLES, pattern
from enclave.search.parsing.sentence import BREAKS, Sentence, is_filler, joined, spoken
from enclave.search.parsing.terms import ASKING, Run, Term, runs_of
from enclave.search.words import key

# A word states an attribute if this share of the matching items that have the word record it as that.
_RECORDED_SHARE = 0.3
_DESCRIBING = {"in", "with", "from", "by"}


def read_wishes(sentence: Sentence) -> None:
    runs = runs_of(sentence)
    subject = None if sentence.narrows else max(runs, key=lambda run: _weight(sentence, run, runs), default=None)
    earlier = [sentence.catalogue.with_words(word) for word in sentence.earlier_words]
    goods = with_most([*earlier, *_holders(subject)] if subject else earlier) or sentence.catalogue.everything
    # The goods may be named in any words, so the first clause to name some is read unless another clearly asks.
    named = [subject.clause] if subject else []
    if subject and not ASKING & set(subject.lead):
        named += [run.clause for run in runs if _names_goods(sentence, run)][:1]
    unclear = [run.clause for run in runs if run.clause not in named and _is_unclear(sentence, run, goods)]
    sentence.unread += dict.fromkeys(spoken(token for token in clause if token not in BREAKS) for clause in unclear)
    runs = [run for run in runs if run.clause not in unclear]
    roles = {run: _role(sentence, run, subject, runs, goods) for run in runs}
    pool = with_most([*earlier, *(holders for run in runs if roles[run] != "aside" for holders in _holders(run))])
    wanted: list[Keyword | Wish] = []
    for run, role in roles.items():
        for term in run.terms:
            is_stray = term.is_mended and role != "subject" and goods.isdisjoint(term.holders)
            for each in _read(sentence, term, "aside" if term.in_passing or is_stray else role, run, pool):
                _add(sentence.catalogue, wanted, each, term.follows_or)
    sentence.criteria[:0] = wanted
    sentence.text = joined(token for clause in sentence.unread for token in (*clause.split(), ","))
    # A word that was mended to no purpose was most likely spelt right.
    idle = {*sentence.tokens, *(value for each in wanted if has_role(each, "aside") for value in each.values)}
    sentence.corrections = {typo: word for typo, word in sentence.corrections.items() if word not in idle}


def _holders(run: Run) -> list[Pool]:
    return [term.holders for term in run.terms if not term.in_passing]


def _is_stated(sentence: Sentence, run: Run) -> bool:
    return all(term.attribute or term.in_passing or sentence.is_value(term.text) for term in run.terms)


def _is_sure(sentence: Sentence, term: Term) -> bool:
    """A word that was mended, or that only a description has, may be any word of English."""
    return not term.in_passing and not term.is_mended and sentence.is_goods(term.text)


def _names_goods(sentence: Sentence, run: Run) -> bool:
    return not _is_stated(sentence, run) and any(_is_sure(sentence, term) for term in run.terms)


def _weight(sentence: Sentence, run: Run, runs: Sequence[Run]) -> float:
    """How likely the run is to name the goods: chiefly, how much of the whole request its items bear out."""
    pool = with_most(_holders(run))
    borne_out = [term for term in run.terms if not term.in_passing and not term.holders.isdisjoint(pool)]
    own = sum(len(term.text.split()) if _is_sure(sentence, term) else 0.5 for term in borne_out)
    others = [other for other in runs if other is not run for each in _holders(other) if not each.isdisjoint(pool)]
    near = sum(other.clause is run.clause for other in others)
    support = own + 0.5 * min(near, 3) + 0.2 * (len(others) > near)
    is_detail = bool(_DESCRIBING & set(run.lead[-2:]))
    if _is_stated(sentence, run):
        return support * (0.01 if is_detail else 0.4)
    known = [other for other in runs if _names_goods(sentence, other)]
    before = takewhile(lambda other: other is not run, runs)
    comes_after = any(other.clause is run.clause and other in known and not other.is_context for other in before)
    is_kind = any(each.groups for term in borne_out for each in sentence.catalogue.attributes_with(term.text))
    signs = (
        (0.9, ASKING & set(run.lead)),
        (0.45, known and run.clause is known[0].clause),
        (0.4, is_kind),
        (0.2, ARTICLES & set(run.lead[-1:])),
        (-0.7, comes_after and (is_detail or run.is_context)),
        (-0.3, run.is_context),
    )
    # "A belt for my big wedding party" is about the belt, unless the party has far more words on its side.
    return support * (0.6 if run.is_context and comes_after else 1) + sum(weight for weight, holds in signs if holds)


def _role(sentence: Sentence, run: Run, subject: Run | None, runs: list[Run], goods: Pool) -> Role:
    if run is subject:
        return "subject"
    # Words that lead up to the goods are only talk, unless they fit them.
    leads_up = subject is not None and runs.index(run) < runs.index(subject)
    is_foreign = not _is_stated(sentence, run) and any(map(goods.isdisjoint, _holders(run)))
    is_talk = leads_up and (
        is_foreign or (all(term.is_mended for term in run.terms) and len(run.clause) > len(run.terms) + 2)
    )
    return "aside" if run.is_context or is_talk else "detail"


def _is_unclear(sentence: Sentence, run: Run, goods: Pool) -> bool:
    """A remark in words that mean nothing here may praise a value or damn it, so it is left unread, not guessed."""
    if run.is_context and run.lead[:1] in (["for"], ["as"]):
        return False
    is_remark = any(is_filler(token) and token not in BREAKS for token in run.clause)
    is_foreign = any(goods.isdisjoint(term.holders) and not sentence.is_value(term.text) for term in run.terms)
    return is_remark and is_foreign and not pattern("<approval> ").search(joined(run.clause))


def _read(sentence: Sentence, term: Term, role: Role, run: Run, pool: Pool) -> list[Keyword | Wish]:
    catalogue = sentence.catalogue
    if named := term.attribute:
        # A bare "10" or "M" could stand in a title for any reason, and "yes" stands in none.
        exact = len(term.text) < 3 or term.text in ("yes", "true") or term.text.replace(".", "").isdigit()
        return [Wish(attribute=named.name, values=(named.spellings[key(term.text)],), exact=exact)]
    holders = catalogue.with_words(term.text) or term.holders
    fitting = holders & pool
    attributes = [attribute for attribute in catalogue.attributes_with(term.text) if not attribute.groups]
    if attributes and role != "aside" and (fitting or role == "subject" or _is_stated(sentence, run)):
        among = fitting or holders
        usual = max(attributes, key=lambda attribute: len(attribute.holding(term.text) & among))
        if usual.name == "supplier" or len(usual.holding(term.text) & among) >= _RECORDED_SHARE * len(among):
            return [Wish(attribute=usual.name, values=(usual.spellings[key(term.text)],))]
    if attributes and pool.isdisjoint(term.holders) and term.text.replace(" ", "").isalpha():
        return [Keyword(values=(word,), role=role) for word in term.text.split() if not is_filler(word)]
    return [Keyword(values=(term.text,), role=role)]


def _add(catalogue: Catalogue, wanted: list[Keyword | Wish], new: Keyword | Wish, follows_or: bool) -> None:
    """Both "black or brown" and, where no item is both, "black, brown" make one wish."""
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
