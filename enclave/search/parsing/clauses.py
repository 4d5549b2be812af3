"""Groups terms into clauses, and the terms of a clause into runs."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from enclave.search.parsing.english import ARTICLES, POSSESSIVES, PRONOUNS, pattern, words
from enclave.search.parsing.sentence import CLAUSE_ENDS, Sentence
from enclave.search.parsing.terms import Kind, Term, terms_of, text_of, tokens_in

OR = {"or", "nor", "/"}
_JOINERS = {*OR, "and", "-", "+"}
_OBJECTS = {"it", "me", "us", "you", "a", "an", "the", "my", "our"}
_VERB = "<negated_verb>|isnt|arent|aint|hasnt|havent|wasnt|werent"


@dataclass(eq=False)
class Run:
    """Terms that stand side by side."""

    clause: "Clause"
    # The glue that leads up to it from the run before.
    lead: list[Term]
    # With the "and" or "or" between them.
    span: list[Term]

    @cached_property
    def terms(self) -> list[Term]:
        return [term for term in self.span if term.kind]

    @cached_property
    def kind(self) -> Kind:
        return max(term.kind for term in self.terms)

    @cached_property
    def led_by(self) -> list[str]:
        return tokens_in(self.lead)

    @property
    def before(self) -> list[Term]:
        return self.clause.terms[: self.clause.terms.index(self.span[0])]

    @property
    def after(self) -> list[Term]:
        return self.clause.terms[self.clause.terms.index(self.span[-1]) + 1 :]

    @property
    def is_verb(self) -> bool:
        """As in "that covers it"."""
        return len(self.terms) == 1 and not _OBJECTS.isdisjoint(tokens_in(self.after[:1]))

    @property
    def is_context(self) -> bool:
        """As in "for my dad", "as a gift" or "to match"."""
        lead = self.led_by
        is_purpose = lead[:1] in (["for"], ["as"], ["at"]) and not ARTICLES.isdisjoint(lead[1:2])
        is_infinitive = lead[-1:] == ["to"] and self.terms[0].kind != Kind.VALUE
        return is_purpose or is_infinitive or not POSSESSIVES.isdisjoint(lead[-2:])


@dataclass(eq=False)
class Clause:
    # It starts with the break or the word that parts it from the clause before.
    terms: list[Term]
    previous: "Clause | None" = None

    @cached_property
    def runs(self) -> list[Run]:
        runs: list[Run] = []
        lead: list[Term] = []
        for term in self.terms:
            if not term.kind or term.cue:
                lead.append(term)
                continue
            if runs and _JOINERS.issuperset(tokens_in(lead)):
                runs[-1].span += [*lead, term]
            else:
                runs.append(Run(self, lead, [term]))
            lead = []
        return runs

    @property
    def cues(self) -> list[Term]:
        return [term for term in self.terms if term.cue]

    @property
    def is_bare(self) -> bool:
        """Whether it only lists things."""
        glue = tokens_in(term for term in self.terms[1:] if not term.kind)
        return bool(self.runs) and not self.cues and {*ARTICLES, *_JOINERS, "also"}.issuperset(glue)

    @property
    def carries_on_refusal(self) -> bool:
        """As in "nothing bright, such as red"."""
        follows_one = self.previous is not None and bool(self.previous.cues or self.previous.carries_on_refusal)
        return follows_one and not self.cues and self.says("<start><likewise>|either(?= $)")

    def says(self, phrase: str) -> bool:
        return says(self.terms, phrase)


def says(terms: Sequence[Term], phrase: str) -> bool:
    """Whether the terms have the pattern, other than as a name for goods."""
    text = text_of(Term(("…",), "") if term.is_sure else term for term in terms)
    return pattern(f"(?<= )(?:{phrase})(?= )").search(text) is not None


def is_verb(cue: Term) -> bool:
    return pattern(_VERB).fullmatch(cue.text) is not None


def clauses_of(sentence: Sentence) -> list[Clause]:
    terms = terms_of(sentence)
    clauses = [Clause([Term((), "")])]
    for place, term in enumerate(terms):
        if _starts_clause(terms[:place], term, terms[place + 1 :]) and len(clauses[-1].terms) > 1:
            clauses.append(Clause([] if term.text not in PRONOUNS else [Term((), "")], clauses[-1]))
        clauses[-1].terms.append(term)
    return clauses


def _starts_clause(before: list[Term], term: Term, after: list[Term]) -> bool:
    if term.kind or term.cue or not before:
        return False
    if term.text == "so" and (before[-1].cue or before[-1].text in words("auxiliaries")):
        return False
    if term.text in CLAUSE_ENDS or not after:
        return term.text in CLAUSE_ENDS
    if term.text == "and":
        return not (before[-1].kind and after[0].kind)
    if term.text in ("that", "which", "thats"):
        return bool(before[-1].kind) and any(each.cue == "denial" for each in after[:2])
    # People leave out the comma of "sick of suede, I need a belt".
    asks = not words("asking_for").isdisjoint(tokens_in(after[:1])) and any(each.kind for each in after[1:4])
    return term.text in ("i", "im", "id", "we") and before[-1].is_sure and asks
