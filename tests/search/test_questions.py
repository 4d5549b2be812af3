import pytest

from enclave.search import Catalogue, parse
from enclave.search.questions import next_question
from tests.search.goods import item


def question(colours, request="mug", asked=(), attribute="color"):
    """`colours` says how many mugs have each. None is for those that record no colour."""
    values = [colour for colour, count in colours.items() for _ in range(count)]
    catalogue = Catalogue([item(str(n), "Mug", **({attribute: each} if each else {})) for n, each in enumerate(values)])
    return next_question(catalogue, parse(request, catalogue).criteria, catalogue.everything, asked)


def test_the_gain_is_the_pool_less_the_expected_survivors_scaled_by_the_share_that_records_it():
    asked = question({"red": 30, "blue": 10, None: 10})
    assert asked.expected_removed == pytest.approx((50 - (30**2 + 10**2) / 40) * 40 / 50)
    assert [(option.value, option.count) for option in asked.options] == [("red", 30), ("blue", 10)]


@pytest.mark.parametrize(
    ("colours", "asks"),
    [
        ({"red": 10, "blue": 10}, True),
        ({"red": 10, "blue": 9}, False),  # removes 9.5
        ({"red": 89, "blue": 11}, True),
        ({"red": 91, "blue": 9}, False),  # removes 16.4%
        ({"red": 5, "blue": 5, None: 90}, False),  # hardly recorded
        ({f"c{n}": 1 for n in range(12)}, False),  # would remove 11, but 12 are few enough
        ({f"c{n}": 1 for n in range(12)} | {"c0": 2}, True),
        ({f"c{n}": 2 for n in range(100)}, False),  # no list would hold the buyer's
    ],
)
def test_it_asks_only_when_that_pays(colours, asks):
    assert (question(colours) is not None) == asks


@pytest.mark.parametrize("words", ["mug, any colour", "red mug", "mug, not red", "mug, no questions"])
def test_it_never_asks_about_what_it_was_told(words):
    assert question({"red": 20, "blue": 20, "green": 20}, words) is None


@pytest.mark.parametrize("asked", [["Color"], ["size", "brand", "material"]])
def test_it_never_asks_twice_or_a_fourth_time(asked):
    assert question({"red": 20, "blue": 20}, asked=asked) is None


def test_it_never_asks_about_bookkeeping():
    assert question({"5": 20, "7": 20}, attribute="Compare At Price") is None
