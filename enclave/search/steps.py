"""What a buyer can do to the search. A click on the page and an agent's call both end up here."""

import re
from collections.abc import Sequence

from enclave.base.errors import EnclaveError
from enclave.search.catalogue import Catalogue, load_catalogue
from enclave.search.criteria import (
    PRICE,
    Criterion,
    Limit,
    NoPreference,
    Ordering,
    Wish,
    attribute_of,
    of_kind,
)
from enclave.search.matching import candidates
from enclave.search.parsing import Parse, parse
from enclave.search.questions import next_question
from enclave.search.results import Search, SearchResult
from enclave.search.stated_criteria import Filters, merged, wish_for, without_value
from enclave.search.words import key
from enclave.store import Profile, Reader, Writer

_NO_FILTERS = Filters()
_ADDING = re.compile(r"\b(?:also|too|as well|plus|both)\b", re.IGNORECASE)


def current(db: Reader) -> SearchResult:
    """Before any search, the whole catalogue."""
    return SearchResult(load_catalogue(db), db.load(Search), db.load(Profile).currency)


def why_no_question(db: Reader) -> str | None:
    return None if db.load(Search).question else "No question is open; search_products or refine_search may ask one."


def preview(db: Reader, request: str) -> tuple[Parse, SearchResult]:
    catalogue = load_catalogue(db)
    said = parse(request, catalogue)
    search = Search(request=request, criteria=said.criteria).after(said)
    return said, SearchResult(catalogue, search, db.load(Profile).currency)


def start(db: Writer, request: str, filters: Filters = _NO_FILTERS) -> SearchResult:
    catalogue = load_catalogue(db)
    said = parse(request, catalogue)
    criteria = merged(said.criteria, filters.criteria(catalogue))
    return _save(db, catalogue, Search(request=request).after(said), criteria)


def refine(db: Writer, request: str = "", filters: Filters = _NO_FILTERS) -> SearchResult:
    catalogue, search = load_catalogue(db), db.load(Search)
    if search == Search():
        return start(db, request, filters)
    said = parse(request, catalogue, search.criteria, search.question)
    # "Also with a headrest" adds a feature, where "in brown" replaces the colour.
    kept = of_kind(Wish, search.criteria) if _ADDING.search(request) else []
    criteria = merged(search.criteria, said.criteria)
    criteria += [wish for wish in kept if wish not in criteria and candidates(catalogue, [*criteria, wish])]
    return _save(db, catalogue, search.after(said), merged(criteria, filters.criteria(catalogue)))


def answer(db: Writer, value: str | Sequence[str] | None) -> SearchResult:
    """Answers the open question. None means no preference, and of several values any will do."""
    result = current(db)
    catalogue, search = result.catalogue, result.search
    if search.question is None:
        raise EnclaveError("No question is open.", "stale")
    attribute = catalogue.attribute(search.question)
    said: Sequence[Criterion] = [NoPreference(attribute=search.question)]
    if value is not None and attribute is not None:
        wish = wish_for(attribute, [value] if isinstance(value, str) else value)
        said = (
            [wish] if any(map(attribute.holding, wish.values)) else _answer_in_words(result, " or ".join(wish.values))
        )
    return _save(db, catalogue, search, merged(search.criteria, said))


def revise(db: Writer, *, value: str | None = None, attribute: str | None = None, budget: bool = False) -> SearchResult:
    """Takes back a value, all that was said about an attribute, or the budget. With both, that attribute's value."""
    result = current(db)
    criteria = list(result.search.criteria)
    if budget:
        rest = [each for each in criteria if not (isinstance(each, Limit) and each.attribute == PRICE)]
        criteria = _changed(result, criteria, rest, "a budget")
    if value is not None:
        left = (_without(result, each, value) if _is_about(each, attribute) else each for each in criteria)
        criteria = _changed(result, criteria, [each for each in left if each], repr(value[:60]))
    elif attribute is not None:
        rest = [each for each in criteria if not _is_about(each, attribute)]
        criteria = _changed(result, criteria, rest, repr(attribute[:60]))
    return _save(db, result.catalogue, result.search, criteria)


def remove_chip(db: Writer, chip_id: str) -> SearchResult:
    """Also what a "Drop" button does when nothing was found. A chip that is already gone changes nothing."""
    result = current(db)
    criteria = [criterion for criterion in result.search.criteria if result.chip(criterion).id != chip_id]
    return result if tuple(criteria) == result.search.criteria else _save(db, result.catalogue, result.search, criteria)


def clear(db: Writer) -> SearchResult:
    db.save(Search())
    return current(db)


def _save(db: Writer, catalogue: Catalogue, search: Search, criteria: Sequence[Criterion]) -> SearchResult:
    """Saves the search with these criteria, and with its next question if one is worth asking."""
    question = next_question(catalogue, criteria, candidates(catalogue, criteria), search.asked)
    asking = question and question.attribute
    asked = (*search.asked, asking) if asking else search.asked
    search = search.model_copy(update={"criteria": tuple(criteria), "asked": asked, "question": asking})
    db.save(search)
    return SearchResult(catalogue, search, db.load(Profile).currency)


def _answer_in_words(result: SearchResult, words: str) -> Sequence[Criterion]:
    """Reads an answer such as "anything but red", "blak please" or "don't mind"."""
    asked = result.search.question or ""
    said = parse(words, result.catalogue, result.search.criteria, asked).criteria
    if not any(key(attribute_of(criterion) or "") == key(asked) for criterion in said):
        raise EnclaveError(
            f"No item has {words[:60]!r} as its {asked}. Answer with one of the options, or null for no preference.",
            options=result.question.options if result.question else (),
        )
    return said


def _is_about(criterion: Criterion, attribute: str | None) -> bool:
    names = ("ordering", "sort") if isinstance(criterion, Ordering) else (attribute_of(criterion) or "",)
    return attribute is None or key(attribute) in [key(name) for name in names if name]


def _without(result: SearchResult, criterion: Criterion, value: str) -> Criterion | None:
    return None if key(result.chip(criterion).label) == key(value) else without_value(criterion, value)


def _changed(result: SearchResult, before: list[Criterion], after: list[Criterion], what: str) -> list[Criterion]:
    if before == after:
        raise EnclaveError(
            f"The search holds nothing like {what} to take back. Give a label of `understood` as `value`.",
            "not_found",
            understood=[chip.label for chip in result.understood],
        )
    return after
