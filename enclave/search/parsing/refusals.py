"""What the buyer will not have. In doubt a word is refused or dropped: it never turns into a requirement."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from enclave.search.catalogue import Catalogue
from enclave.search.criteria import Refusal
from enclave.search.parsing import scope
from enclave.search.parsing.clauses import Clause, Run, clauses_of, says
from enclave.search.parsing.english import GRAMMAR, POSSESSIVES, pattern, words
from enclave.search.parsing.goods import find_goods, is_kind_of_goods
from enclave.search.parsing.sentence import STOP, Sentence, is_filler, spoken
from enclave.search.parsing.terms import Kind, Term, terms_of, text_of, tokens_in
from enclave.search.words import key

_WRAPPED = r"<leave> ((?:[^,; ]+ ){1,6}?)<out>(?= (?:and|but|please|of|from|if|though|too|as|for)\b| [,;]| $)"
_QUALIFIES = words("describing") | {"that", "which"}
_BREAK = Term((STOP,), STOP)


def read_refusals(sentence: Sentence) -> None:
    sentence.rewrite(_WRAPPED, rf"{STOP} exclude \1{STOP}")
    _read_affixes(sentence)
    clauses = clauses_of(sentence)
    reading = _Reading(sentence, clauses, find_goods(sentence, clauses))
    for clause in clauses:
        if clause.cues:
            reading.read(clause)
    sentence.text = text_of(_BREAK if term in reading.taken else term for clause in clauses for term in clause.terms)


def refusal_of(catalogue: Catalogue, phrase: str) -> Refusal:
    """With the attribute that the phrase is, or begins, for most items."""
    described = (attribute for attribute in catalogue.attributes_with(phrase) if not attribute.groups)
    holders = {attribute.name: len(attribute.holding(phrase)) for attribute in described}
    for attribute in filter(None, map(catalogue.attribute, () if holders else ("supplier", "brand"))):
        named = sum(len(attribute.holders[value]) for value in attribute.beginning_with(phrase))
        if 2 * named > len(catalogue.mentioning(phrase)):
            holders[attribute.name] = named
    name = max(holders, key=holders.__getitem__, default=None)
    spellings = (each.spellings[key(phrase)] for each in catalogue.attributes_with(phrase) if each.name == name)
    forms = catalogue.forms(key(phrase))[1:]
    return Refusal(value=next(spellings, phrase), attribute=name, forms=tuple(forms))


def _read_affixes(sentence: Sentence) -> None:
    """A "snap-free belt" or "non-leather belt" goes on after the refusal, as one phrase."""
    terms, catalogue = terms_of(sentence), sentence.catalogue
    taken: set[Term] = set()
    for before, term, after in zip([_BREAK, *terms], terms, [*terms[1:], _BREAK], strict=False):
        goes_on = len(catalogue.mentioning(f"free {after.text}")) if term.text == "free" and after.kind else 0
        is_suffix = term.text == "free" and after.text not in ("of", "from", "to", "shipping", "delivery")
        if term.text == "non" and (after.kind or after.holders):
            thing = after
        elif is_suffix and before.kind and goes_on <= len(catalogue.mentioning(f"{before.text} free")):
            thing = before
        else:
            continue
        sentence.criteria.append(refusal_of(catalogue, thing.text))
        taken |= {term, thing}
    sentence.text = text_of(term for term in terms if term not in taken)


@dataclass
class _Reading:
    sentence: Sentence
    clauses: list[Clause]
    goods: Run | None
    # The terms that have been read, whether they were refused or only stood by.
    taken: set[Term] = field(default_factory=set)

    def read(self, clause: Clause) -> None:
        place = self.clauses.index(clause)
        terms, cues = clause.terms, [term for term in clause.cues if term.cue != "complaint"]
        refused: list[Run] = []
        for cue, following in zip(cues, [*cues[1:], None], strict=False):
            start = max((at + 1 for at, term in enumerate(terms) if term in self.taken), default=0)
            at, end = terms.index(cue), terms.index(following) if following else len(terms)
            refused += self._read_cue(terms[start:at], cue, terms[at + 1 : end])
        if not cues:
            refused = self._read_complaint(clause)
        later = [each for each in self.clauses[place + 1 :] if not self._has_goods(each.terms)]
        later = later[: next((at for at, each in enumerate(later) if each is not self.clauses[place + 1 + at]), None)]
        previous = self.clauses[place - 1]
        if place and not refused and not self._has_goods(previous.terms) and scope.refers_back(previous, clause):
            self._refuse(scope.likeliest(previous.runs), previous.terms)
            return
        if not refused and later and scope.refers_forward(clause) and later[0].is_bare:
            refused = self._refuse(later[0].runs, later[0].terms)
            clause, later = later[0], later[1:]
        if refused and refused[-1].span[-1] is clause.terms[-1]:
            headed = ":" in tokens_in(terms) or clause.terms is not terms
            for each in scope.list_goes_on(self.sentence, clause.terms[-1], later, headed=headed):
                self._refuse(each.runs, each.terms)

    def _read_cue(self, before: list[Term], cue: Term, after: list[Term]) -> list[Run]:
        self.taken.add(cue)
        if self.goods and self._has_goods(after):
            return self._read_before_goods(self.goods, cue, after)
        beside_goods = self._has_goods(before)
        if self.goods and beside_goods:
            before = self._after_goods(self.goods, before, cue)
        could_be_verb = after and Kind.GLUE < after[0].kind < Kind.VALUE and after[0].text not in self.sentence.proper_names
        if could_be_verb and pattern("<negated_verb>").fullmatch(cue.text):
            # Whatever follows "don't" is its verb, even if some title has the word.
            verb, *after = after
            self.taken.add(verb)
            if verb.cue and not scope.runs_in(after):
                # "Suede never disappoints" is no refusal.
                return self._refuse([], before)
        objects = scope.runs_in(after)
        subjects = scope.likeliest(scope.runs_in(before))
        has_subject = scope.has_subject(before, cue)
        surest = max((run.kind for run in scope.likeliest(objects) if not run.is_context), default=Kind.GLUE)
        if subjects and has_subject and (cue.cue == "verdict" or subjects[-1].kind >= min(surest + 1, Kind.VALUE)):
            return self._refuse(subjects, [*before, *after])
        if not objects:
            return self._read_without_object(before, cue, after, beside_goods=beside_goods)
        if cue.text in ("no", "not", "without") and not has_subject and (beside_goods or objects[0].kind == Kind.VALUE):
            listed = scope.first_list(objects)
            return self._refuse(listed, after[: after.index(listed[-1].span[-1]) + 1] if listed else after)
        return self._refuse(scope.likeliest(objects), [*before, *after] if has_subject else after)

    def _read_without_object(
        self, before: list[Term], cue: Term, after: list[Term], *, beside_goods: bool
    ) -> list[Run]:
        """ "Snaps I can't stand" is about the snaps, and "no money box" about a word that is mostly filler."""
        named = [term for term in after[:1] if term.holders and term.text not in GRAMMAR]
        if named and cue.text in ("no", "without"):
            self.sentence.criteria.append(refusal_of(self.sentence.catalogue, named[0].text))
        elif not beside_goods and not (after and cue.text in ("no", "nothing", "without")):
            return self._refuse(scope.likeliest(scope.runs_in(before)), [*before, *after])
        return self._refuse([], after)

    def _after_goods(self, goods: Run, before: list[Term], cue: Term) -> list[Term]:
        """All but the goods, or their last word if they are named without it: "leather belt snaps are out"."""
        end = before.index(goods.span[-1]) + 1
        if cue.cue != "verdict" or scope.runs_in(before[end:]):
            return before[end:]
        return before[end - 1 :] if any(term.kind == Kind.WORD for term in goods.terms[:-1]) else before

    def _read_before_goods(self, goods: Run, cue: Term, after: list[Term]) -> list[Run]:
        """The request names no goods but those that follow the denial, so it is about some side of them."""
        lead = after[: after.index(goods.span[0])]
        tail = after[len(lead) + len(goods.span) :]
        if things := [run for run in scope.runs_in(lead) if run.kind >= Kind.WORD]:
            # "I hate snaps on a belt".
            return self._refuse(things, lead)
        qualities = [run for run in scope.runs_in(tail) if POSSESSIVES.isdisjoint(run.led_by)]
        if qualities and tail[0].text in _QUALIFIES:
            # "I don't want a belt with a snap".
            return self._refuse(scope.likeliest(qualities), tail)
        if any(term.kind for term in lead) and not says(lead, "<approval>"):
            # "I can't decide on a belt".
            return self._refuse([], lead)
        return self._refuse(scope.runs_in(denied := self._denied_part(goods, cue)), denied)

    def _denied_part(self, goods: Run, cue: Term) -> list[Term]:
        """The snap of "no snap leather belt", and all of "no polka dots"."""
        span, catalogue = goods.span, self.sentence.catalogue
        if span[0].kind != Kind.VALUE and not is_kind_of_goods(catalogue, span[-1]):
            sizes = (size for size in range(len(span), 1, -1) if catalogue.mentioning(text_of(span[:size])))
            return span[: next(sizes, 1)]
        end = 1
        while end < len(span) and not (span[end].kind and span[end - 1].kind):
            end += 1
        return span[:end] if any(term.kind != Kind.VALUE for term in span[end:]) else span

    def _read_complaint(self, clause: Clause) -> list[Run]:
        """A clause that speaks ill refuses whatever it speaks of, unless that is what the goods are to cure."""
        terms, cue = clause.terms, clause.cues[0]
        if says(terms[: terms.index(cue)], "<purpose>(?= $)"):
            return []
        if self.goods and self._has_goods(terms):
            is_ahead = cue in self.goods.before
            side = self.goods.before if is_ahead else self.goods.after
            return self._refuse([run for run in scope.runs_in(side) if run.kind == Kind.VALUE], [])
        return self._refuse(scope.likeliest(clause.runs), terms)

    def _has_goods(self, terms: Sequence[Term]) -> bool:
        return self.goods is not None and self.goods.span[0] in terms

    def _refuse(self, runs: list[Run], read: Iterable[Term]) -> list[Run]:
        self.taken.update(read, (term for run in runs for term in run.span))
        goods = [term.text for term in self.goods.terms if term not in self.taken] if self.goods else []
        wanted = {*map(key, goods), *self.sentence.earlier_words}
        catalogue = self.sentence.catalogue
        found = [phrase for run in runs for phrase in _phrases(catalogue, run.span, wanted)]
        surest = min(max((kind for kind, _ in found), default=Kind.GLUE), Kind.UNKNOWN)
        # A refusal of something that the catalogue lacks is still shown, so that the buyer sees it was heard.
        phrases = [said for kind, said in found if kind > Kind.TALK or (kind == surest and catalogue.with_words(said))]
        # "Not a belt with snaps" and "no faux leather" still want a leather belt.
        phrases = [phrase for phrase in phrases if key(phrase) not in wanted] or phrases
        self.sentence.criteria += [refusal_of(catalogue, phrase) for phrase in phrases]
        return runs


def _phrases(catalogue: Catalogue, span: list[Term], wanted: set[str]) -> Iterator[tuple[Kind, str]]:
    """Cuts a run into the longest phrases that the catalogue has. "No dress belts" refuses whatever says "dress"."""
    if len(span) > 1 and span[-1].kind == Kind.WORD and key(span[-1].text) in wanted:
        span = span[:-1]
    while span:
        size = next((size for size in range(len(span), 1, -1) if _is_phrase(catalogue, span[:size])), 1)
        is_minor = span[0].kind == Kind.UNKNOWN and size == 1 and len(span) > 1 and span[1].is_sure
        if span[0].kind and not is_minor:
            yield Kind.WORD if size > 1 else span[0].kind, _name(span[:size])
        span = span[size:]


def _name(terms: Sequence[Term]) -> str:
    """A maker's name as it was said, and "snap closure" without its attribute."""
    is_maker = terms[0].attribute and terms[0].attribute.name in ("brand", "supplier")
    said = spoken(tokens_in(terms))
    return said if is_maker and key(terms[0].text).startswith(key(said)) else " ".join(term.text for term in terms)


def _is_phrase(catalogue: Catalogue, terms: Sequence[Term]) -> bool:
    """Two values are two things, even if some title has them side by side."""
    text, supplier = " ".join(term.text for term in terms), catalogue.attribute("supplier")
    values = sum(term.kind == Kind.VALUE for term in terms)
    if is_filler(terms[-1].text) or values > 1 or (values and is_kind_of_goods(catalogue, terms[-1])):
        return False
    return bool(catalogue.mentioning(text) or (supplier and (supplier.beginning_with(text) or supplier.holding(text))))
