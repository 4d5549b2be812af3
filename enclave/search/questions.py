"""When a question is worth the buyer's time, and which."""

from collections.abc import Sequence
from dataclasses import dataclass

from enclave.search.catalogue import Attribute, Catalogue, Pool
from enclave.search.criteria import Criterion, Keyword, NoPreference, Wish, attribute_of
from enclave.search.words import key

FEW_ENOUGH = 12
MOST_QUESTIONS = 3
LEAST_REMOVED = 10
LEAST_SHARE_REMOVED = 0.18
MOST_OPTIONS = 24


@dataclass(frozen=True)
class Option:
    value: str
    count: int


@dataclass(frozen=True)
class SearchQuestion:
    attribute: str
    # The commonest values. Any other value of the attribute is an answer too.
    options: tuple[Option, ...]
    other_values: int
    expected_removed: float

    @property
    def text(self) -> str:
        return f"Which {self.attribute.replace('_', ' ').lower()}?"


def question_about(attribute: Attribute, pool: Pool) -> SearchQuestion | None:
    """None where the attribute makes no difference, or has so many values that no list would hold the buyer's."""
    if attribute.recorded.isdisjoint(pool):
        return None
    options = [Option(value, count) for value, count in attribute.counts(pool)]
    total = sum(option.count for option in options)
    if len(options) < 2 or sum(option.count for option in options[:MOST_OPTIONS]) < total / 2:
        return None
    survivors = sum(option.count**2 for option in options) / total
    recorded = len(attribute.recorded & pool) / len(pool)
    shown = tuple(options[:MOST_OPTIONS])
    return SearchQuestion(attribute.name, shown, len(options) - len(shown), (len(pool) - survivors) * recorded)


def differences(catalogue: Catalogue, pool: Pool) -> list[SearchQuestion]:
    """All that could be asked about these items, the question that would remove the most first."""
    questions = (question_about(attribute, pool) for attribute in catalogue.attributes if attribute.is_choice)
    useful = (question for question in questions if question and question.expected_removed > 0)
    return sorted(useful, key=lambda question: (-question.expected_removed, question.attribute))


def next_question(
    catalogue: Catalogue, criteria: Sequence[Criterion], pool: Pool, asked: Sequence[str]
) -> SearchQuestion | None:
    if len(pool) <= FEW_ENOUGH or len(asked) >= MOST_QUESTIONS or NoPreference() in criteria:
        return None
    settled = {key(name) for name in (*asked, *_stated_attributes(catalogue, criteria, pool))}
    best = next((question for question in differences(catalogue, pool) if key(question.attribute) not in settled), None)
    return best if best and best.expected_removed >= max(LEAST_REMOVED, LEAST_SHARE_REMOVED * len(pool)) else None


def _stated_attributes(catalogue: Catalogue, criteria: Sequence[Criterion], pool: Pool) -> list[str]:
    """The attributes that the criteria name, and those that have a keyword as a value, as the category has "belt"."""
    values = [value for criterion in criteria if isinstance(criterion, Keyword | Wish) for value in criterion.values]
    return [name for criterion in criteria if (name := attribute_of(criterion))] + [
        attribute.name
        for value in values
        for attribute in catalogue.attributes_with(value)
        if not attribute.holding(value).isdisjoint(pool)
    ]
