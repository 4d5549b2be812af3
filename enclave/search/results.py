"""A search's state, and what it finds in a catalogue."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Literal, Self

from pydantic import Field

from enclave.search.catalogue import Catalogue
from enclave.search.criteria import Criterion, Keyword, attribute_of, of_kind, values_of
from enclave.search.items import Item
from enclave.search.matching import ANSWER_SIZE, candidates, having, relaxations
from enclave.search.parsing import Parse
from enclave.search.questions import SearchQuestion, differences, question_about
from enclave.search.ranking import rank, score_parts, singles_first
from enclave.store import Document, Topic

Outcome = Literal["answer", "need_more_evidence", "no_results"]


class Search(Document, frozen=True, defer_build=True):
    key: ClassVar[str] = "search"
    topic: ClassVar[Topic] = Topic.SEARCH

    request: str = ""
    criteria: tuple[Criterion, ...] = ()
    # From the latest request: each typo with its correction, and the parts that were not understood.
    corrections: dict[str, str] = Field(default_factory=dict)
    unread: tuple[str, ...] = ()
    asked: tuple[str, ...] = ()
    # The attribute that the open question is about.
    question: str | None = None

    def after(self, said: Parse) -> Self:
        return self.model_copy(update={"corrections": said.corrections, "unread": said.unread})


@dataclass(frozen=True)
class Chip:
    criterion: Criterion
    label: str

    @property
    def kind(self) -> str:
        return self.criterion.kind

    @property
    def id(self) -> str:
        """Made from the criterion rather than its position, so that a click on an outdated page removes no other."""
        return ":".join((self.kind, attribute_of(self.criterion) or "", *values_of(self.criterion)))


@dataclass(frozen=True)
class Relaxation:
    chip: Chip
    count: int


class SearchResult:
    """It holds no transaction, so it can be used after the one that made it. Each part is computed on first use."""

    def __init__(self, catalogue: Catalogue, search: Search, currency: str | None) -> None:
        self.catalogue = catalogue
        self.search = search
        self.currency = currency
        self.pool = candidates(catalogue, search.criteria)

    @property
    def outcome(self) -> Outcome:
        return "no_results" if not self.pool else "need_more_evidence" if self.question else "answer"

    @cached_property
    def items(self) -> list[Item]:
        """Every candidate, best first."""
        return [self.catalogue.items[place] for place in self._ranked]

    @cached_property
    def question(self) -> SearchQuestion | None:
        attribute = self.catalogue.attribute(self.search.question) if self.search.question else None
        return question_about(attribute, self.pool) if attribute else None

    @cached_property
    def understood(self) -> list[Chip]:
        return [self.chip(criterion) for criterion in self.search.criteria if criterion not in self._unmet]

    @property
    def unmatched(self) -> list[str]:
        """The words that were asked for, and that no candidate has."""
        return [value for keyword in self._unmet if keyword.role != "aside" for value in keyword.values]

    @cached_property
    def differences(self) -> list[SearchQuestion]:
        """What still differs among the items of an answer."""
        return differences(self.catalogue, set(self._ranked[:ANSWER_SIZE]))

    @cached_property
    def relax(self) -> list[Relaxation]:
        """Empty unless nothing was found."""
        lifted = [] if self.pool else relaxations(self.catalogue, self.search.criteria)
        return [Relaxation(self.chip(criterion), count) for criterion, count in lifted]

    def chip(self, criterion: Criterion) -> Chip:
        return Chip(criterion, criterion.label(self.currency))

    def score_parts(self, item: Item) -> dict[str, float]:
        return score_parts(self.catalogue, self.search.criteria, self.catalogue.places[item.id])

    def unmet_by(self, item: Item) -> list[Chip]:
        """The requirements that keep an item out."""
        place = self.catalogue.places[item.id]
        return [
            self.chip(criterion)
            for criterion in self.search.criteria
            if place not in candidates(self.catalogue, [criterion])
        ]

    @cached_property
    def _ranked(self) -> list[int]:
        ranked = rank(self.catalogue, self.search.criteria, self.pool)
        return singles_first(self.catalogue, self.search.request, self.search.criteria, ranked)

    @cached_property
    def _unmet(self) -> list[Keyword]:
        return [
            keyword
            for keyword in of_kind(Keyword, self.search.criteria)
            if (self.pool or keyword.role != "subject")
            and having(self.catalogue, keyword, loosely=True).isdisjoint(self.pool)
        ]
