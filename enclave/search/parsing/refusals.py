"""What the buyer will not have. In doubt a word is refused or dropped: it never turns into a requirement."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from enclave.search.parsing import refusal_scope
from enclave.search.parsing.affixes import read_affixes
from enclave.search.parsing.clauses import Clause, Run, clauses_of, says
from enclave.search.parsing.english import GRAMMAR, POSSESSIVES, pattern, words
from enclave.search.parsing.exclusions import refusal_of, refusals_of
from enclave.search.parsing.goods import find_goods, is_kind_of_goods
from enclave.search.parsing.sentence import STOP, Sentence
from enclave.search.parsing.terms import Kind, Term, text_of
from enclave.search.words import key

_WRAPPED = r"<leave> ((?:[^,; ]+ ){1,6}?)<out>(?= (?:and|but|please|of|from|if|though|too|as|for)\b| [,;]| $)"
_RELATIVES = {"that", "which", "thats"}
_QUALIFIES = words("describing") | _RELATIVES
_BREAK = Term((STOP,), STOP)


def read_refusals(sentence: Sentence) -> None:
    sentence.rewrite(_WRAPPED, rf"{STOP} exclude \1{STOP}")
    read_affixes(sentence)
    clauses = clauses_of(sentence)
    reading = _Reading(sentence, clauses, find_goods(sentence, clauses))
    for clause in clauses:
        if clause.cues:
            reading.read(clause)
    sentence.text = text_of(_BREAK if term in reading.taken else term for clause in clauses for term in clause.terms)


@dataclass
class _Reading:
    sentence: Sentence
    clauses: list[Clause]
    goods: Run | None
    # The terms that have been read, whether they were refused or only stood by.
    taken: set[Term] = field(default_factory=set)

    def read(self, clause: Clause) -> None:
        terms, cues = clause.terms, [term for term in clause.cues if term.cue != "complaint"]
        refused = [] if cues else self._read_complaint(clause)
        for cue, following in zip(cues, [*cues[1:], None], strict=False):
            start = max((at + 1 for at, term in enumerate(terms) if term in self.taken), default=0)
            at, end = terms.index(cue), terms.index(following) if following else len(terms)
            refused += self._read_cue(terms[start:at], cue, terms[at + 1 : end])
        self._read_neighbours(clause, refused)

    def _read_neighbours(self, clause: Clause, refused: list[Run]) -> None:
        """A refusal may reach into the clause before, or run on into those after, but never into the goods."""
        place = self.clauses.index(clause)
        earlier = [each for each in self.clauses[:place][-1:] if not self._has_goods(each.terms)]
        later = list(takewhile(lambda each: not self._has_goods(each.terms), self.clauses[place + 1 :]))
        if earlier and not refused and refusal_scope.refers_back(earlier[0], clause):
            reached = earlier
        else:
            reached = refusal_scope.reached_after(self.sentence, clause, refused, later)
        for each in reached:
            self._refuse(refusal_scope.likeliest(each.runs), each.terms)

    def _read_cue(self, before: list[Term], cue: Term, after: list[Term]) -> list[Run]:
        self.taken.add(cue)
        if self.goods and self._has_goods(after):
            return self._read_before_goods(self.goods, cue, after)
        beside_goods = self._has_goods(before)
        if self.goods and beside_goods:
            before = self._after_goods(self.goods, before, cue)
        if self._is_its_verb(cue, after):
            verb, *after = after
            self.taken.add(verb)
            if verb.cue and not refusal_scope.runs_in(after):
                # "Suede never disappoints" is no refusal.
                return self._refuse([], before)
        if subjects := refusal_scope.subjects(before, cue, after):
            return self._refuse(subjects, [*before, *after])
        if not refusal_scope.runs_in(after):
            return self._read_without_object(before, cue, after, beside_goods=beside_goods)
        reach = after[:1] if self._is_a_feature(cue, after) else refusal_scope.reach(after)
        # Only a denial that is part of a description leaves the rest of that standing: "no snap | in black".
        describes = (
            beside_goods or cue.text in ("no", "not", "without") or (before[:1] and before[0].text in _RELATIVES)
        )
        read = [*before, *after] if refusal_scope.has_subject(before, cue) else reach if describes else after
        return self._refuse(refusal_scope.likeliest(refusal_scope.runs_in(reach)), read)

    def _is_a_feature(self, cue: Term, after: list[Term]) -> bool:
        """Titles boast of "no tie", so in "no tie running shoes" the denial stops at the tie."""
        mentioning = self.sentence.catalogue.mentioning
        goes_on = cue.text == "no" and len(after) > 1 and after[0].kind and after[1].kind
        boasting = mentioning(f"no {after[0].text}") if goes_on else None
        return bool(boasting and boasting >= mentioning(text_of(after[:2])))

    def _is_its_verb(self, cue: Term, after: list[Term]) -> bool:
        """Whatever follows "don't" is, even if some title has the word."""
        could_be = after and Kind.GLUE < after[0].kind < Kind.VALUE and after[0].text not in self.sentence.proper_names
        return bool(could_be and pattern("<negated_verb>").fullmatch(cue.text))

    def _read_without_object(
        self, before: list[Term], cue: Term, after: list[Term], *, beside_goods: bool
    ) -> list[Run]:
        """It is about what went before, as in "snaps I can't stand", or about glue: "no money box", "no collar"."""
        catalogue = self.sentence.catalogue
        first = next((term for term in after if term.text not in GRAMMAR), _BREAK)
        is_refusable = first.holders and key(first.text) not in words("usual_attributes", "hedges")
        if is_refusable and (cue.text in ("no", "without") or catalogue.attribute(first.text)):
            self.sentence.criteria.append(refusal_of(catalogue, first.text))
        elif not beside_goods and not (after and cue.text in ("no", "nothing", "without")):
            return self._refuse(refusal_scope.likeliest(refusal_scope.runs_in(before)), [*before, *after])
        return self._refuse([], after)

    def _after_goods(self, goods: Run, before: list[Term], cue: Term) -> list[Term]:
        """All but the goods, or their last word if they are named without it: "leather belt snaps are out"."""
        end = before.index(goods.span[-1]) + 1
        if cue.cue != "verdict" or refusal_scope.runs_in(before[end:]):
            return before[end:]
        return before[end - 1 :] if any(term.kind == Kind.WORD for term in goods.terms[:-1]) else before

    def _read_before_goods(self, goods: Run, cue: Term, after: list[Term]) -> list[Run]:
        """The request names no goods but those that follow the denial, so it is about some side of them."""
        lead = after[: after.index(goods.span[0])]
        tail = after[len(lead) + len(goods.span) :]
        if refusal_scope.only_misses(goods, cue, lead):
            return self._refuse([], lead)
        if things := [run for run in refusal_scope.runs_in(lead) if run.kind >= Kind.WORD]:
            # "I hate snaps on a belt".
            return self._refuse(things, lead)
        qualities = [
            run for run in refusal_scope.runs_in(tail) if run.kind > Kind.TALK and POSSESSIVES.isdisjoint(run.led_by)
        ]
        if qualities and tail[0].text in _QUALIFIES:
            # "I don't want a belt with a snap".
            return self._refuse(refusal_scope.likeliest(qualities), tail)
        if any(term.kind for term in lead) and not says(lead, "<approval>"):
            # "I can't decide on a belt".
            return self._refuse([], lead)
        return self._refuse(refusal_scope.runs_in(denied := self._denied_part(goods)), denied)

    def _denied_part(self, goods: Run) -> list[Term]:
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
            side = self.goods.before if cue in self.goods.before else self.goods.after
            return self._refuse([run for run in refusal_scope.runs_in(side) if run.kind == Kind.VALUE], [])
        return self._refuse(refusal_scope.likeliest(clause.runs), terms)

    def _has_goods(self, terms: Sequence[Term]) -> bool:
        return self.goods is not None and self.goods.span[0] in terms

    def _refuse(self, runs: list[Run], read: Iterable[Term]) -> list[Run]:
        self.taken.update(read, (term for run in runs for term in run.span))
        goods = [term.text for term in self.goods.terms if term not in self.taken] if self.goods else []
        wanted = {*map(key, goods), *self.sentence.earlier_words}
        self.sentence.criteria += refusals_of(self.sentence.catalogue, runs, wanted)
        return runs
