"""The seven tools, through the real call path."""

import pytest

from enclave import search
from enclave.purchasing.desk import close_desk, open_desk
from enclave.store import Topic
from scripts.search_benchmark import visits
from tests.search.goods import item, offer

ALWAYS = {"search_products", "refine_search", "revise_search", "parse_only", "list_attributes", "explain_ranking"}


def labels(reply):
    return [chip["label"] for chip in reply["understood"]]


def test_the_tools_come_and_go_with_the_desk_and_the_question(buyer):
    assert set(buyer.offered()) >= ALWAYS
    assert buyer("answer_question", value="red")["code"] == "unknown_tool"
    buyer("search_products", request="belt")
    assert "answer_question" in buyer.offered()
    with buyer.store.write() as db:
        close_desk(db)
    assert not {*ALWAYS, "answer_question"} & set(buyer.offered())


def test_each_answer_leaves_what_its_option_said_until_few_enough_are_left(buyer):
    reply = buyer("search_products", request="I need a belt")
    assert (reply["outcome"], "products" in reply) == ("need_more_evidence", False)
    option = reply["question"]["options"][0]
    reply = buyer("answer_question", value=option["value"])
    assert (reply["outcome"], reply["candidates"], len(reply["products"])) == ("answer", option["count"], 10)
    assert {"product_id", "name", "price"} <= set(reply["products"][0])
    assert "closure" in reply["differs"]
    assert "color" not in reply["differs"]
    assert "answer_question" not in buyer.offered()


def test_no_preference_is_remembered_and_there_are_three_questions_at_most(buyer):
    reply, asked = buyer("search_products", request="belt"), []
    while reply["outcome"] == "need_more_evidence":
        asked.append(reply["question"]["attribute"])
        reply = buyer("answer_question", value=None)
    assert len(asked) == len(set(asked)) == 3
    assert labels(reply) == ["belt", *(f"any {attribute}" for attribute in asked)]
    assert buyer("search_products", request="belt")["question"]["attribute"] == asked[0]


@pytest.mark.parametrize(
    ("value", "label"),
    [
        ("BLACK", "color: black"),
        ("navy", "color: navy blue"),
        (["red", "brown"], "color: red or brown"),
        ("blak please", "color: black"),
        ("anything but red", "no red"),
        ("I don't mind", "any color"),
        ("any", "any color"),
    ],
)
def test_an_answer_may_be_loose(buyer, value, label):
    buyer("search_products", request="belt")
    assert labels(buyer("answer_question", value=value)) == ["belt", label]


def test_an_answer_that_is_no_option_lists_them_and_leaves_the_question_open(buyer):
    asked = buyer("search_products", request="belt")["question"]
    reply = buyer("answer_question", value="tartan")
    assert (reply["code"], reply["options"]) == ("invalid", asked["options"])
    assert "answer_question" in buyer.offered()


def test_no_results_say_what_lifting_each_requirement_would_leave(buyer):
    reply = buyer("search_products", request="canvas belt, no snap, under $20")
    assert reply["outcome"] == "no_results"
    counts = {lifted["value"]: lifted["count"] for lifted in reply["relax"]}
    assert counts == {"up to $20.00": 16, "material: canvas": 8, "no snap": 0, "belt": 0}
    for value, count in counts.items():
        buyer("search_products", request="canvas belt, no snap, under $20")
        assert buyer("revise_search", value=value)["candidates"] == count


def test_structured_arguments_win_over_the_sentence(buyer):
    reply = buyer(
        "search_products",
        request="cheapest black leather belt, no snap, under $15",
        max_price=60,
        attributes={"Colour": "red", "closure": ["snap"]},
        exclude=["leather"],
        sort="most_expensive",
    )
    assert labels(reply) == [
        "belt",
        "color: red",
        "closure: snap",
        "no leather",
        "up to $60.00",
        "most expensive first",
    ]
    assert [each["price"] for each in reply["products"]] == [47, 46]


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("a brown belt", ["belt", "no snap", "$12.00 to $50.00", "color: brown"]),
        ("under $30", ["color: black", "belt", "no snap", "$12.00 to $30.00"]),
        ("under $11", ["color: black", "belt", "no snap", "up to $11.00"]),
        ("actually with a snap", ["color: black", "belt", "$12.00 to $50.00", "closure: snap"]),
        ("not black", ["belt", "no snap", "$12.00 to $50.00", "no black"]),
        ("any colour, no budget", ["belt", "no snap", "any price", "any color"]),
    ],
)
def test_refining_replaces_only_what_it_speaks_of(buyer, words, expected):
    buyer("search_products", request="black belt, $12 to $50, no snap")
    assert sorted(labels(buyer("refine_search", request=words))) == sorted(expected)


def test_refining_adds_a_second_value_where_an_item_can_have_both(buyer):
    buyer("search_products", request="monitor with usb-c")
    assert [each["product_id"] for each in buyer("refine_search", request="also hdmi")["products"]] == ["M1"]


@pytest.mark.parametrize(
    ("taken_back", "left"),
    [
        ({"value": "red"}, ["color: black", "belt", "up to $50.00", "no snap"]),
        ({"value": "snaps"}, ["color: black or red", "belt", "up to $50.00"]),
        ({"attribute": "colour"}, ["belt", "up to $50.00", "no snap"]),
        ({"budget": True}, ["color: black or red", "belt", "no snap"]),
        ({"everything": True}, []),
    ],
)
def test_revising_takes_back_one_thing(buyer, taken_back, left):
    buyer("search_products", request="black or red belt, no snap, under $50")
    assert labels(buyer("revise_search", **taken_back)) == left


@pytest.mark.parametrize(
    ("tool", "arguments", "said"),
    [
        ("revise_search", {}, "Say what to take back"),
        ("revise_search", {"value": "plaid"}, "nothing like 'plaid'"),
        ("refine_search", {}, "Say what to add"),
        ("search_products", {"request": "belt", "attributes": {"matrial": "x"}}, "Did you mean material?"),
        ("search_products", {"request": "belt", "min_price": 9, "max_price": 1}, "above `max_price`"),
        ("explain_ranking", {"product_id": "Z9"}, "No item in the catalogue"),
    ],
)
def test_a_bad_call_names_its_cause_and_changes_nothing(buyer, tool, arguments, said):
    buyer("search_products", request="mug")
    assert said in buyer(tool, **arguments)["error"]
    with buyer.store.read() as db:
        assert [chip.label for chip in search.current(db).understood] == ["mug"]


def test_a_dry_run_shows_each_pass_and_starts_no_search(buyer):
    reply = buyer("parse_only", request="lether belt, no snap, not over $50")
    passes = {each["pass"]: each for each in reply["passes"]}
    assert (passes["limits"]["found"], passes["limits"]["left"]) == (["up to $50.00"], "leather belt, no snap")
    assert passes["refusals"]["found"] == ["no snap"]
    assert reply["corrected"] == {"lether": "leather"}
    assert buyer("explain_ranking")["code"] == "not_found"


def test_attributes_are_those_of_the_candidates(buyer):
    buyer("search_products", request="monitor")
    listed = {each["attribute"]: each["values"] for each in buyer("list_attributes")["attributes"]}
    assert (listed["ports"], "closure" in listed) == ({"HDMI": 2, "USB-C": 1}, False)
    assert buyer("list_attributes", attribute="closure", whole_catalogue=True)["distinct"] == 3


def test_a_catalogue_with_many_attributes_names_them_all_and_gives_values_for_the_first(agent):
    agent("open_view", view="purchasing")
    reply = agent("list_attributes")
    first, *_, last = reply["attributes"]
    assert (len(reply["attributes"]), len(first["values"]), last["values"]) == (41, 4, {})
    assert agent("list_attributes", attribute=last["attribute"])["values"]


def test_the_ranking_explains_itself_the_same_way_each_time(buyer):
    products = buyer("search_products", request="leather belt, no snap, under $50", ask=False)["products"]
    explained = buyer("explain_ranking")
    assert explained == buyer("explain_ranking")
    assert [each["product_id"] for each in explained["products"]] == [each["product_id"] for each in products[:5]]
    scores = [each["score"] for each in explained["products"]]
    assert scores == sorted(scores, reverse=True)
    assert scores[0] == pytest.approx(sum(explained["products"][0]["terms"].values()), abs=0.001)
    (left_out,) = buyer("explain_ranking", product_id="B08")["products"]
    assert (left_out["rank"], left_out["kept_out_by"]) == (None, ["no snap"])


def test_a_search_survives_a_restart_and_a_click_is_the_same_step_as_a_call(buyer, agent_on, empty_path):
    buyer("search_products", request="belt, no snap")
    buyer.shop.close()
    again = agent_on(empty_path)
    assert labels(again("answer_question", value="red")) == ["belt", "no snap", "color: red"]
    with again.store.write() as db:
        chip = search.current(db).understood[1]
        search.remove_chip(db, chip.id)
        assert len(search.remove_chip(db, chip.id).items) == 12
    assert labels(again("refine_search", ask=False))[:2] == ["belt", "color: red"]


@pytest.mark.parametrize("word", ["Waterproof", "водонепроницаемый", "防水革製品"])
def test_ten_products_fit_however_long_their_names(buyer, word):
    with buyer.store.write() as db:
        offer(
            db, [item(f"L{n}", f"Parka {f'{word} ' * 60}{n}", supplier="S" * 50, trim=f"{n}" * 50) for n in range(11)]
        )
    reply = buyer("search_products", request="parka")
    assert (len(reply["products"]), "truncated" in reply) == (10, False)


def test_an_empty_catalogue_says_how_to_fill_it(agent_on, empty_path):
    agent = agent_on(empty_path)
    with agent.store.write() as db:
        open_desk(db)
    reply = agent("search_products", request="belt")
    assert (reply["outcome"], "price list" in reply["note"]) == ("no_results", True)


def test_simulated_buyers_find_the_demos_items(agent):
    with agent.store.write() as db:
        made = [visit for style in ("keywords", "sentences") for visit in visits(db, style, 30, seed=7)]
    assert [visit.request for visit in made if visit.failed] == []


@pytest.mark.parametrize(
    ("request_", "first"),
    [
        ("a zither strap", "Z2"),
        ("cheapest zither strap", "Z2"),
        ("zither straps", "Z1"),
        ("a box of zither straps", "Z1"),
    ],
)
def test_what_comes_only_in_packs_is_not_first_for_one_item(buyer, request_, first):
    with buyer.store.write() as db:
        db.execute("""
            INSERT INTO offers (product_id, name, price, pack_size, minimum_quantity) VALUES
            ('Z1', 'Zither Strap', 2, 12, NULL), ('Z2', 'Long Padded Zither Strap', 9, 1, NULL),
            ('Z3', 'Red Zither Strap', 3, NULL, 24)
        """)
        db.announce(Topic.OFFERS)
    assert buyer("search_products", request=request_, ask=False)["products"][0]["product_id"] == first
