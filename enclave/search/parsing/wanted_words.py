"""What is wanted: the words that are left, as stated attributes and keywords."""

from collections.abc import Iterator

from enclave.search.catalogue import Catalogue, Pool, common
from enclave.search.criteria import Exclusion, Keyword, Role, Wish, has_role, of_kind
from enclave.search.matching import having, with_most
from enclave.search.parsing.clauses import OR, Clause, Run, clauses_of
from enclave.search.parsing.english import NUMBERS, words
from enclave.search.parsing.goods import RECORDED_SHARE, find_goods, items_of
from enclave.search.parsing.sentence import BREAKS, Sentence, is_filler, joined, spoken
from enclave.search.parsing.side_clauses import is_asked_for
from enclave.search.parsing.terms import Kind, Term, tokens_in
from enclave.search.words import key

_FILLER_BUT_GOODS = words("sometimes_goods")


def read_wishes(sentence: Sentence) -> None:
    catalogue, clauses = sentence.catalogue, clauses_of(sentence)
    goods = find_goods(sentence, clauses)
    earlier = [catalogue.with_words(word) for word in sentence.earlier_words]
    items = with_most([*earlier, items_of(goods)] if goods else earlier) or catalogue.everything
    refused = {key(refusal.value) for refusal in of_kind(Exclusion, sentence.criteria)}
    roles = {
        term: role
        for clause in clauses
        for run, role_of_run in _roles_of_runs(sentence, clause, goods, items)
        for term in run.terms
        if key(term.text) not in refused and (role := _role(catalogue, term, run, role_of_run, items))
    }
    pool = with_most([*earlier, *(term.holders for term, role in roles.items() if role != "aside")])
    wanted: list[Keyword | Wish] = []
    terms = [term for clause in clauses for term in clause.terms]
    for term, role in roles.items():
        for each in _read(catalogue, term, role, pool):
            _add(catalogue, wanted, each, _follows_or(terms[: terms.index(term)], term))
    sentence.criteria[:0] = wanted
    sentence.text = joined(token for clause in sentence.unread for token in (*clause.split(), ","))
    # A word that was mended to no purpose was most likely spelt right.
    idle = {term.text for term in terms if term.kind and roles.get(term, "aside") == "aside"}
    sentence.corrections = {typo: word for typo, word in sentence.corrections.items() if word not in idle}


def _roles_of_runs(sentence: Sentence, clause: Clause, goods: Run | None, items: Pool) -> Iterator[tuple[Run, Role]]:
    """A remark in words that mean nothing here may praise a value or damn it, so it is left unread, not guessed."""
    asked = [run for run in clause.runs if run is goods or is_asked_for(run, goods, items)]
    doubtful = [term for run in clause.runs if run not in asked for term in run.terms if term.is_sure]
    if any(term.kind == Kind.VALUE or term.fits(items) for term in doubtful):
        asked = asked if goods in asked else []
        said = [*goods.before, *goods.after] if goods and asked else clause.terms
        sentence.unread.append(spoken(token for token in tokens_in(said) if token not in BREAKS))
    is_context = False
    for run in clause.runs:
        goes_on = is_context and words("describing", "auxiliaries").isdisjoint(run.led_by)
        # In "short of belts" and "a set of mugs" alike, it is what follows that counts.
        leads_up = goods is not None and goods.span[0] in run.after and run.after[0].text in ("of", "on", "about")
        is_context = run is not goods and (run.is_context or goes_on or leads_up)
        if run in asked:
            yield run, "subject" if run is goods else "aside" if is_context else "detail"


def _role(catalogue: Catalogue, term: Term, run: Run, role: Role, items: Pool) -> Role | None:
    """Whatever may be mere talk only ranks, so that it can hide nothing."""
    if _is_count(catalogue, term, run, role) or (term.is_mended and role != "subject" and not term.fits(items)):
        return "aside"
    if term.kind != Kind.TALK:
        return role
    if role == "subject" and all(other.kind in (Kind.TALK, Kind.VALUE) for other in run.terms):
        is_head = term is run.terms[-1]
        if is_head and not is_filler(term.text) and (run.kind == Kind.TALK or term.fits(items)):
            return role
    if not term.fits(items):
        # Where talk is all that was said, it was meant.
        return role if run.clause.previous is None and run.clause.terms[1:] == run.span else None
    place = run.terms.index(term)
    pairs = (run.terms[max(place - 1, 0) : place + 1], run.terms[place : place + 2])
    phrases = (f"{pair[0].text} {pair[1].text}" for pair in pairs if len(pair) == 2)
    is_titled = any(not items.isdisjoint(catalogue.mentioning(phrase)) for phrase in phrases)
    is_value = any(not items.isdisjoint(each.holding(term.text)) for each in catalogue.attributes_with(term.text))
    is_meant = is_titled or (is_value and len(run.terms) == 1) or run.led_by[:1] == ["with"]
    return role if is_meant and (not is_filler(term.text) or term.text in _FILLER_BUT_GOODS) else "aside"


def _is_count(catalogue: Catalogue, term: Term, run: Run, role: Role) -> bool:
    """The 3 of "3 monitors" finds nothing, where that of "3 ring binder" does."""
    if term is not run.terms[0] or len(run.terms) == 1 or term.attribute:
        return False
    describes = (role != "subject" or len(run.terms) > 2) and catalogue.mentioning(f"{term.text} {run.terms[1].text}")
    return (term.text.isdigit() or term.text in NUMBERS) and not describes


def _follows_or(before: list[Term], term: Term) -> bool:
    start = max((place + 1 for place, other in enumerate(before) if other.kind), default=0)
    lead = tokens_in(before[start:])
    return not (OR - {"/"}).isdisjoint(lead) or (lead == ["/"] and not term.text[0].isdigit())


def _read(catalogue: Catalogue, term: Term, role: Role, pool: Pool) -> list[Keyword | Wish]:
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
