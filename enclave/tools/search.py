"""The purchasing desk's search tools."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Annotated

from pydantic import Field, StringConstraints

from enclave import search
from enclave.base.errors import EnclaveError
from enclave.privacy.replies import Answer
from enclave.purchasing.desk import why_closed
from enclave.search import Filters, Order, reports
from enclave.store import Reader, Writer
from enclave.tools.arguments import Name
from enclave.tools.definition import read_tool, workspace_tool

Request = Annotated[str, StringConstraints(strip_whitespace=True, max_length=1000)]
Names = Annotated[list[Name], Field(max_length=20)]
Price = Annotated[float, Field(ge=0, le=1e12)]
Rating = Annotated[float, Field(ge=0, le=100)]
Attributes = Annotated[
    dict[Name, Name | Annotated[Names, Field(min_length=1)]],
    Field(max_length=20, description='Like {"color": ["black", "brown"], "brand": "Acme"}. Any listed value will do.'),
]
Excluded = Annotated[Names, Field(description="Attribute values, title words, brands or suppliers to leave out.")]
Indifferent = Annotated[Names, Field(description="Attributes not to ask about.")]


def _why_no_question(db: Reader) -> str | None:
    return why_closed(db) or search.why_no_question(db)


@workspace_tool("Search the catalogue", absence=why_closed)
def search_products(
    db: Writer,
    request: Request,
    max_price: Price | None = None,
    min_price: Price | None = None,
    min_rating: Rating | None = None,
    attributes: Attributes | None = None,
    exclude: Excluded | None = None,
    no_preference: Indifferent | None = None,
    sort: Order | None = None,
    ask: Annotated[bool, Field(description="False gives the best matches without any question.")] = True,
) -> Answer:
    """Starts a fresh search for one kind of item that the shop can buy. Pass the buyer's own words as `request`:
    budgets, refusals, orderings and attributes are read from it. The other arguments win over it. Prices are for one
    unit.

    `outcome` is `answer` (the best `products`, and what `differs` among them), `need_more_evidence` (one `question`:
    put it to the buyer unless you know, then call answer_question) or `no_results` (`relax` says what lifting each
    requirement would leave; let the buyer choose). Check `understood`. `unmatched` lists words that no result has,
    and `unread` remarks that were not understood: put those plainly to refine_search.
    """
    filters = _filters(min_price, max_price, min_rating, attributes, exclude, no_preference, sort, ask)
    return reports.of_result(search.start(db, request, filters))


@workspace_tool("Answer the search's question", absence=_why_no_question)
def answer_question(db: Writer, value: Name | float | Annotated[Names, Field(min_length=1)] | None = None) -> Answer:
    """Answers the open question with one of its options, or a list of those that would do. Null means no preference,
    and is remembered. Replies as search_products does.
    """
    return reports.of_result(search.answer(db, f"{value:g}" if isinstance(value, float) else value))


@workspace_tool("Narrow the search", absence=why_closed)
def refine_search(
    db: Writer,
    request: Request = "",
    max_price: Price | None = None,
    min_price: Price | None = None,
    min_rating: Rating | None = None,
    attributes: Attributes | None = None,
    exclude: Excluded | None = None,
    no_preference: Indifferent | None = None,
    sort: Order | None = None,
    ask: bool = True,
) -> Answer:
    """Adds to the current search, in words ("in brown, under $30") or arguments. A new budget, ordering or value of an
    attribute replaces the old one. Replies as search_products does.
    """
    filters = _filters(min_price, max_price, min_rating, attributes, exclude, no_preference, sort, ask)
    if not request and filters == Filters():
        raise EnclaveError('Say what to add, as in {"request": "in brown, under $30"}.')
    return reports.of_result(search.refine(db, request, filters))


@workspace_tool("Take back part of the search", absence=why_closed)
def revise_search(
    db: Writer,
    value: Annotated[Name, Field(description="A wanted or refused value, or a label of `understood`.")] | None = None,
    attribute: Annotated[Name, Field(description="Takes back all that was said about it.")] | None = None,
    budget: bool = False,
    everything: Annotated[bool, Field(description="Clears the whole search.")] = False,
) -> Answer:
    """Takes back a value, an attribute, the budget or the whole search, and leaves the cart as it is. Replies as
    search_products does.
    """
    if everything:
        return reports.of_result(search.clear(db))
    if value is None and attribute is None and not budget:
        raise EnclaveError("Say what to take back: `value`, `attribute`, `budget: true` or `everything: true`.")
    return reports.of_result(search.revise(db, value=value, attribute=attribute, budget=budget))


@read_tool("See how a request would be read", absence=why_closed)
def parse_only(db: Reader, request: Request) -> Answer:
    """A dry run of search_products' reading: what each pass found, and the words that it left. Changes nothing."""
    return reports.of_parse(*search.preview(db, request))


@read_tool("List the catalogue's attributes", absence=why_closed)
def list_attributes(db: Reader, attribute: Name | None = None, whole_catalogue: bool = False) -> Answer:
    """The attributes that the current search's candidates record, with their commonest values; or more values of one
    `attribute`. With no search, or no candidates, those of the whole catalogue.
    """
    return reports.of_attributes(search.current(db), attribute, whole_catalogue=whole_catalogue)


@read_tool("Explain the ranking", absence=why_closed)
def explain_ranking(db: Reader, product_id: Name | None = None) -> Answer:
    """Why the current search's first results stand where they do: what each word adds to their BM25 scores. With
    `product_id`, that item's rank, or the requirements that keep it out.
    """
    return reports.of_ranking(search.current(db), search.get_item(db, product_id) if product_id else None)


def _filters(
    min_price: float | None,
    max_price: float | None,
    min_rating: float | None,
    attributes: dict[str, str | list[str]] | None,
    exclude: Sequence[str] | None,
    no_preference: Sequence[str] | None,
    sort: Order | None,
    ask: bool,
) -> Filters:
    low, high, rating = (
        None if number is None else Decimal(str(number)) for number in (min_price, max_price, min_rating)
    )
    wanted = {name: [value] if isinstance(value, str) else value for name, value in (attributes or {}).items()}
    return Filters(low, high, rating, wanted, exclude or (), no_preference or (), sort, ask)
