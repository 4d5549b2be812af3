import pytest

from enclave.search import Catalogue, Search, SearchResult, parse
from tests.search.goods import CATALOGUE, ODDMENTS, item


def result_of(request, catalogue=CATALOGUE):
    return SearchResult(catalogue, Search(criteria=parse(request, catalogue).criteria), "USD")


def found(request, catalogue=CATALOGUE):
    return [each.id for each in result_of(request, catalogue).items]


@pytest.mark.parametrize("wanted", ODDMENTS, ids=lambda each: each.name)
def test_a_title_or_an_id_finds_its_item_first(wanted):
    assert found(wanted.name)[0] == found(wanted.id)[0] == wanted.id


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("mints, no sugar", {"F1"}),
        ("socks, no stripes", {"S1", "S3"}),
        ("organizer, not organic", {"O1"}),
        ("waterproof boots", {"X2"}),
        ("monitor at least 25 inches", {"M1"}),
        ("notebook under $1000", set()),
        ("leather monitor", set()),
        ("leather hovercraft", set()),
        ("monitor under $5", set()),
    ],
)
def test_what_a_request_leaves(words, expected):
    assert set(found(words)) == expected


def test_a_detail_that_nothing_has_is_reported_rather_than_required():
    result = result_of("a monitor with rhinestones")
    assert ([each.id for each in result.items], result.unmatched) == (["M1", "M2"], ["rhinestones"])


def test_a_supplier_is_not_what_its_name_says():
    goods = [item("A", "Canvas Belt", 1, supplier="Leather Goods Co"), item("B", "Belt", 9, material="leather")]
    assert found("cheapest leather belt", Catalogue(goods)) == ["B"]
    assert found("belt, no leather", Catalogue(goods)) == ["A"]


def test_a_description_counts_only_where_the_attribute_is_not_recorded():
    text = "<p>A handsome belt for every day of the week, which also comes in black and in tan.</p>"
    goods = [
        item("A", "Belt", color="tan", about=text),
        item("B", "Belt", about=text),
        item("C", "Belt", color="Black"),
    ]
    assert found("belt, not black", Catalogue(goods)) == ["A"]
    assert found("black belt", Catalogue(goods)) == ["C", "B"]


def test_a_stray_word_that_some_description_has_narrows_nothing():
    text = "Customers keep telling us that this is the quickest way to make a morning brighter, honest."
    catalogue = Catalogue([item("A", "Mug", about=text), item("B", "Mug")])
    assert set(found("a mug, one for each morning", catalogue)) == {"A", "B"}


def test_what_says_that_it_lacks_a_refused_thing_ranks_first():
    catalogue = Catalogue([item("A", "Mints"), item("B", "Strong Mints, Sugar Free"), item("C", "Sugar Mints")])
    assert found("mints, no sugar", catalogue) == ["B", "A"]


def test_words_that_one_title_has_side_by_side_also_find_the_others():
    names = ["Wool No Show Socks", "No Show Running Socks, Wool", "Wool Socks, Show No Mercy"]
    catalogue = Catalogue([item(str(number), name) for number, name in enumerate(names)])
    assert found("wool no show socks", catalogue) == ["0", "1"]


def test_a_short_title_and_the_requests_own_word_order_rank_first():
    names = ["Lamp Desk", "Desk Lamp with Clamp and Spare Bulb", "Desk Lamp", "Chair"]
    catalogue = Catalogue([item(str(number), name) for number, name in enumerate(names)])
    assert found("desk lamp", catalogue) == ["2", "0", "1"]


def test_an_ordering_puts_items_that_lack_the_figure_last():
    catalogue = Catalogue([item("A", "Mug", None), item("B", "Mug", 9), item("C", "Mug", 2)])
    assert found("cheapest mug", catalogue) == ["C", "B", "A"]
    assert found("most expensive mug", catalogue) == ["B", "C", "A"]
