"""Seeded, so that a failure can be run again."""

import random

import pytest

from enclave.search import PRICE, Exclusion, Keyword, Limit, Search, SearchResult, Wish, of_kind, parse
from enclave.search.parsing.english import known_words
from scripts.search_benchmark import PHRASINGS
from tests.search.goods import CATALOGUE

DEBRIS = [
    "$",
    "€50",
    "1,2,3",
    "9" * 40,
    "0",
    ".",
    ",",
    ",",
    ";",
    ":",
    "-",
    "+",
    "/",
    "(",
    "'",
    '"',
    "_",
    "\\",
    "¬",
    "‥",
]
DEBRIS += ["\x00", "\ud83d", "²", "½", "٣", "İ", "ß", "革", "🙂", "<end>", "\\1", "4.5", "50", "k", "4 stars", "3 days"]


@pytest.mark.parametrize("seed", range(4))
def test_any_jumble_of_words_is_read_the_same_way_twice_and_can_be_stored(seed):
    chance = random.Random(seed)
    cues = ["no", "not", "or", "and", "but", "with", "non", "any", "is", "out", "dont", "free", "over", "a", "if"]
    sources = [sorted(known_words()), CATALOGUE.vocabulary, DEBRIS, cues]
    for _ in range(100):
        request = chance.choice((" ", " ", "")).join(
            chance.choice(chance.choice(sources)) for _ in range(chance.randrange(14))
        )
        parsed = parse(request, CATALOGUE)
        assert parsed == parse(request, CATALOGUE), request
        search = Search(criteria=parsed.criteria)
        assert Search.model_validate_json(search.model_dump_json()) == search, request
        result = SearchResult(CATALOGUE, search, "USD")
        assert len(result.items) == len(result.pool), request
        assert all(chip.label for chip in result.understood), request


@pytest.mark.parametrize("seed", range(2))
def test_in_any_order_and_wording_a_clause_is_read_rightly_or_returned_as_unread(seed):
    chance, phrasings = random.Random(seed), PHRASINGS["development"]
    for _ in range(125):
        amount, refused = chance.randrange(10, 60), chance.choice(("snap", "red", "navy blue", "dunmore", "classic"))
        clauses = [
            chance.choice(phrasings["wanting"]).format(goods="belt"),
            chance.choice(phrasings["stating"]).format(attribute="material", value="leather"),
            chance.choice(phrasings["budget"]).format(amount=amount),
            chance.choice(phrasings["refusing"] + phrasings["refusing_maker"]).format(value=refused),
        ]
        chance.shuffle(clauses)
        request = chance.choice((str.lower, str.upper, str))(chance.choice((", ", ". ", "; ")).join(clauses))
        parsed = parse(request, CATALOGUE)
        criteria, unread = parsed.criteria, " ".join(parsed.unread)
        budget = [] if str(amount) in unread else [Limit(attribute=PRICE, high=amount)]
        assert of_kind(Limit, criteria) == budget, request
        assert refused in [each.value.lower() for each in of_kind(Exclusion, criteria)] or refused in unread, request
        wishes = [] if "leather" in unread else [("leather",)]
        assert [wish.values for wish in of_kind(Wish, criteria)] == wishes, request
        keywords = [value for keyword in of_kind(Keyword, criteria) for value in keyword.values]
        assert ("belt" in keywords, refused in keywords) == (True, False), request
