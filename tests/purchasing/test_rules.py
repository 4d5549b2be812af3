import json
import re
import subprocess
import sys
from decimal import Decimal

import pytest

from enclave import search
from enclave.purchasing.rule_parsing import read_rules
from enclave.purchasing.rules import Budget, Rules, objections
from enclave.store import Store
from tests.purchasing.office import lines, write_rules

BUDGET = "budget $500.00 with delivery"

READINGS = [
    (
        "under $1,200, we already have monitors, prioritise quality",
        ["budget $1,200.00 with delivery", "no monitors", "prefer best rated"],
    ),
    ("Budget is 500. No leather.", [BUDGET, "no leather"]),
    ("under $500 no monitors", [BUDGET, "no monitors"]),
    ("we only have $500", [BUDGET]),
    ("don’t spend anything over $500", [BUDGET]),
    ("under $500 for all items", [BUDGET]),
    ("no order over $500", [BUDGET]),
    ("between $100 and $500", [BUDGET]),
    ("under $900\nmax. $500", [BUDGET]),
    ("nothing over $50", ["up to $50.00 each"]),
    ("max $50 per item, total under 500", [BUDGET, "up to $50.00 each"]),
    ("under $500 and nothing over $50", [BUDGET, "up to $50.00 each"]),
    ("under $500 in total and $50 each", [BUDGET, "up to $50.00 each"]),
    ("chairs under $100 each", ["Chairs: up to $100.00 each"]),
    ("no chairs over $100", ["Chairs: up to $100.00 each"]),
    ("no monitors, chairs or desks", ["no monitors", "no chairs", "no desks"]),
    ("only from Timber or Volt", ["only supplier: Timber Works or Volt Supply"]),
    ("only oak", ["only material: oak"]),
    ("only chairs and desks", ["only category: Chairs or Desks"]),
    ("rated 4 stars or more, must arrive within 5 days", ["rated at least 4", "arrives in up to 5 days"]),
    ("at most 10 of anything", ["at most 10 of any item"]),
    ("under $500 and no express shipping", [BUDGET, "standard delivery only"]),
    ("Please keep each order under 500 dollars, including delivery", [BUDGET]),
    ("I can't spend more than $500 and no leather", [BUDGET, "no leather"]),
    ("We don't need any more monitors", ["no monitors"]),
    ("Never buy from Volt Supply", ["not from Volt Supply"]),
    ("under $500, don't buy anything made of oak", [BUDGET, "no oak"]),
    ("delivery within 2 weeks", ["arrives in up to 14 days"]),
    ("keep it cheap", ["prefer cheapest"]),
    ("", []),
]


@pytest.fixture
def catalogue(buyer):
    with buyer.store.read() as db:
        return search.load_catalogue(db)


def test_plain_words_are_read_as_rules(catalogue):
    read = {text: read_rules(text, catalogue) for text, _ in READINGS}
    assert {text: [rule.label("USD") for rule in rules.rules] for text, rules in read.items()} == dict(READINGS)
    assert [rules.unread for rules in read.values() if rules.unread] == []


@pytest.mark.parametrize("words", ["ask Maria first", "no more than 5 items", "spend at least $100"])
def test_what_cannot_be_enforced_is_reported_rather_than_guessed_at(catalogue, words):
    rules = read_rules(f"under $500, {words}", catalogue)
    assert ([rule.label("USD") for rule in rules.rules], rules.unread) == ([BUDGET], (words,))


@pytest.mark.parametrize(
    "words",
    [
        "Nothing over $50 unless it is from Timber",
        "Nothing over $50, unless it is from Timber",
        "Nothing over $50. Unless it is from Timber",
        "Unless it is from Timber, nothing over $50",
        "Nothing over $50 from Timber",
        "Nothing over $50, but chairs up to $200 each",
        "Nothing over $50; desks under $400 each",
        "Max $500 per month",
        "Max $500, per month",
        "$500 a week at most",
        "A monthly budget of $500",
        "Max $300 per supplier",
        "Under $500 in 2027",
        "Under $100 for chairs",
        "Under $500 excluding delivery",
        "Under $500 before delivery",
        "No oak except for desks",
        "No oak for desks",
        "No oak, but oak chairs are fine",
        "Nothing from Volt until March",
        "Only from Timber if they have it",
        "Only oak desks",
        "No express delivery on Fridays",
        "At most 10 of each chair",
        "Chairs and lamps under $50 each",
    ],
)
def test_a_rule_that_is_not_wholly_understood_is_not_half_applied(catalogue, words):
    rules = read_rules(f"No leather. {words}", catalogue)
    assert [rule.label("USD") for rule in rules.rules] == ["no leather"]
    assert set(re.findall(r"\w+", words)) - {"and", "but"} <= set(re.findall(r"\w+", " ".join(rules.unread)))


def test_half_a_rule_that_the_first_release_stored_is_read_again(empty_path, agent_on):
    with Store(empty_path) as store, store.write() as db:
        db.save(Rules(text="Max $500 per month", rules=(Budget(amount=500),)))
    with agent_on(empty_path).store.read() as db:
        assert (db.load(Rules).rules, db.load(Rules).unread) == ((), ("Max $500 per month",))


def test_what_a_launch_needs_of_the_desk_does_not_import_the_search():
    program = "import sys, enclave.purchasing.desk, enclave.purchasing.hooks; print('enclave.search' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "False"


@pytest.mark.parametrize(
    ("text", "inside", "outside"),
    [
        ("under $425", lines(DESK_1=1), lines(DESK_1=1, PEN_1=1)),
        ("we already have monitors", lines(DESK_1=1), lines(MON_1=1)),
        ("nothing from Volt Supply", lines(DESK_1=1), lines(DESK_3=1)),
        ("only from Timber Works", lines(DESK_1=1), lines(DESK_3=1)),
        ("desks under $220 each", lines(DESK_2=9, MON_1=1), lines(DESK_3=1)),
        ("rated 4.5 or more", lines(DESK_1=1), lines(MON_1=1)),
        ("at most 10 of anything", lines(PEN_1=10), lines(PEN_1=11)),
    ],
)
def test_each_kind_of_rule_holds_the_cart(buyer, text, inside, outside):
    write_rules(buyer.store, text)
    assert "rules" not in buyer("update_cart", lines=inside)["missing"]
    assert "rules" in buyer("update_cart", lines=outside, clear=True)["missing"]


@pytest.mark.parametrize("text", ["under $425", "no express delivery"])
def test_the_delivery_counts(buyer, text):
    write_rules(buyer.store, text)
    assert "rules" not in buyer("update_cart", lines=lines(DESK_1=1))["missing"]
    assert "rules" in buyer("set_shipping_details", speed="express")["missing"]


def test_the_operators_own_words_do_not_leave(buyer):
    write_rules(buyer.store, "under $500, ask Marguerite first, nothing from Zebulon")
    cart = buyer("get_cart")
    assert (cart["rules"], cart["rules_withheld"]) == ([BUDGET], 2)
    assert "marguerite" not in json.dumps(cart).lower()
    assert buyer("propose_constraint_change", reason="A guess", lift=["Zebulon"])["code"] == "not_found"


def test_a_restock_outside_the_desk_is_held_to_the_rules_too(buyer):
    write_rules(buyer.store, "under $100, no mugs")
    with buyer.store.read() as db:
        assert objections(db, {"JAM-1": Decimal(2)}) == ()
        over_budget, refused = objections(db, {"MUG-1": Decimal(30)})
    assert "$120.00 is $20.00 over" in over_budget
    assert "Blue Mug goes against the rule “no mugs”" in refused


def test_a_product_whose_name_is_withheld_counts_against_the_budget(buyer):
    write_rules(buyer.store, "under $100")
    with buyer.store.write() as db:
        db.insert("product_records", product_id="OWN", name="Mug for Anna", unit_cost=60, name_private=True)
        assert "$120.00 is $20.00 over" in objections(db, {"OWN": Decimal(2)})[0]
