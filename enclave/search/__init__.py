"""The catalogue search: it reads a request without a model, ranks the matches, and asks when many are left."""

from enclave.search.catalogue import Catalogue, load_catalogue
from enclave.search.criteria import (
    LEAD_TIME,
    PRICE,
    RATING,
    Criterion,
    Exclusion,
    Keyword,
    Limit,
    NoPreference,
    Order,
    Ordering,
    Wish,
    of_kind,
)
from enclave.search.items import Item, find_items, get_item
from enclave.search.matching import ANSWER_SIZE, candidates
from enclave.search.parsing import Parse, parse, parse_rules
from enclave.search.questions import Option, SearchQuestion
from enclave.search.ranking import order_key, rank
from enclave.search.results import Chip, Relaxation, Search, SearchResult
from enclave.search.stated_criteria import Filters, get_attribute
from enclave.search.steps import answer, clear, current, preview, refine, remove_chip, revise, start, why_no_question

__all__ = [
    "ANSWER_SIZE",
    "LEAD_TIME",
    "PRICE",
    "RATING",
    "Catalogue",
    "Chip",
    "Criterion",
    "Exclusion",
    "Filters",
    "Item",
    "Keyword",
    "Limit",
    "NoPreference",
    "Option",
    "Order",
    "Ordering",
    "Parse",
    "Relaxation",
    "Search",
    "SearchQuestion",
    "SearchResult",
    "Wish",
    "answer",
    "candidates",
    "clear",
    "current",
    "find_items",
    "get_attribute",
    "get_item",
    "load_catalogue",
    "of_kind",
    "order_key",
    "parse",
    "parse_rules",
    "preview",
    "rank",
    "refine",
    "remove_chip",
    "revise",
    "start",
    "why_no_question",
]
