"""Every test plants "Quill" in what the operator types, and ends by looking for it in all that the agent received."""

import pytest

from enclave.base.callers import OPERATOR
from enclave.board import boards, editing, sharing, withholding
from enclave.board.recipes import CardRecipe

HER_ORDERS = """
    SELECT order_date AS day, sum(revenue) AS "Quill's spend", count(*) FILTER (name = 'Anna Quill') -- ask Quill
    FROM orders JOIN customers USING (customer_id) GROUP BY 1
"""
CHART = {"title": "Quill", "sql": HER_ORDERS, "chart_type": "bar", "x": "day", "y": ["Quill's spend"]}


def by_hand(agent, change, *arguments):
    with agent.store.write() as db:
        return change(db, OPERATOR, *arguments)


def share(agent, card, shared=True):
    with agent.store.write() as db:
        withholding.share_card(db, card, shared)


def stored(agent):
    with agent.store.read() as db:
        return boards.current(db).content


def heard(agent):
    return "".join(reply.text for reply in agent.received).lower()


def test_typed_text_is_withheld_and_the_shape_of_a_query_is_not(agent):
    by_hand(agent, editing.add_card, "chart", CHART)
    by_hand(agent, editing.add_card, "note", {"markdown": "Quill owes us"})
    by_hand(agent, editing.set_filter, "product = 'Mug for Quill' AND quantity > 2")
    board = agent("read_dashboard")
    chart, note = board["cards"]
    assert board["filter"] == "product = '<withheld>' AND quantity > 2"
    assert "sum(revenue) AS name_1, count(*) FILTER (name = '<withheld>')" in chart["sql"]
    assert (chart["x"], chart["y"], chart["withheld"], chart["by"]) == ("day", ["name_1"], ["sql", "title"], "operator")
    assert note["markdown"] == "<withheld>"
    assert "quill" not in heard(agent)


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT $$Quill$$, $a$ Quill $a$, E'x\\' Quill', 'é''Quill'",
        "/* Quill /* Quill */ Quill */ SELECT 1 AS quill --Quill",
        "WITH quill(Quill_2) AS (SELECT 1) SELECT {'Quill': quill_2} FROM quill",
        "PIVOT customers ON name IN ('Quill') USING count(*)",
        "SELECT 'a'\n'Quill' FROM customers WHERE phone::BIGINT = 5550123",
        "SELECT 'never closed Quill",
        "Quill \0 Quill `Quill` #Quill",
    ],
)
def test_no_way_of_writing_a_name_gets_past_the_mask(agent, sql):
    cards = [{"kind": "table", "title": "Quill", "sql": sql}]
    with agent.store.write() as db:
        sharing.add(db, sharing.SharedBoard(format="enclave-board", version=1, name="Quill", cards=cards))
    assert agent("read_dashboard")["cards"][0]["withheld"] == ["sql", "title"]
    assert "quill" not in heard(agent)
    assert "5550123" not in heard(agent)


def test_editing_one_field_reveals_no_other_even_in_errors(agent):
    by_hand(agent, editing.add_card, "chart", CHART)
    assert agent("update_card", id="c1", chart_type="line")["columns"] == ["day", "name_1", "<withheld>"]
    assert stored(agent).cards[0].y == ("Quill's spend",)
    assert "day, name_1" in agent("update_card", id="c1", y="nope")["error"]
    assert not agent("update_card", id="c1", y="<withheld>")["ok"]
    assert not agent("update_card", id="c1", sql="SELECT current_date AS day, 1 AS other")["ok"]
    assert agent("update_card", id="c1", title="Mine")["ok"]
    assert agent("read_dashboard")["cards"][0]["withheld"] == ["sql"]
    assert agent("update_card", id="c1", sql="SELECT current_date AS day, 1 AS name_1")["ok"]
    assert "withheld" not in agent("read_dashboard")["cards"][0]
    for _ in range(3):
        agent("undo")
        agent("read_dashboard")
    assert stored(agent).cards[0].title == "Quill"
    assert "quill" not in heard(agent)


def test_a_right_guess_at_a_withheld_column_is_answered_like_a_wrong_one(agent):
    by_hand(agent, editing.add_card, "chart", CHART)
    right, wrong = (agent("update_card", id="c1", y=f"{name}'s spend")["error"] for name in ("Quill", "Reed"))
    assert right.replace("Quill", "Reed") == wrong


def test_a_query_that_does_not_fit_keeps_its_words_out_of_the_error(agent):
    card = CHART | {"kind": "chart", "sql": "SELECT quill FROM orders", "highlights": ["Quill"]}
    with agent.store.write() as db:
        sharing.add(db, sharing.SharedBoard(format="enclave-board", version=1, name="B", cards=[card]))
    assert "Send a new `sql`" in agent("update_card", id="c1", chart_type="line")["error"]
    assert agent("update_card", id="c1", span=12)["ok"]
    agent("read_dashboard")
    assert "quill" not in heard(agent)


def test_a_masked_query_cannot_be_saved_over_the_true_one(agent):
    by_hand(agent, editing.add_card, "chart", CHART)
    masked = agent("read_dashboard")["cards"][0]["sql"]
    assert "has not shared" in agent("update_card", id="c1", sql=masked)["error"]
    assert stored(agent).cards[0].sql == HER_ORDERS.strip()


def test_sharing_covers_the_present_text_and_nothing_that_undo_brings_back(agent):
    by_hand(agent, editing.add_card, "note", {"markdown": "Quill owes us"})
    share(agent, by_hand(agent, editing.update_card, "c1", {"markdown": "Chase the invoices"}))
    assert agent("read_dashboard")["cards"][0]["markdown"] == "Chase the invoices"
    agent("undo")
    assert agent("read_dashboard")["cards"][0]["markdown"] == "<withheld>"


def test_undo_does_not_share_again_what_the_operator_took_back(agent):
    card = by_hand(agent, editing.add_card, "note", {"markdown": "Quill owes us"})
    share(agent, card)
    by_hand(agent, editing.update_card, "c1", {"span": 12})
    share(agent, card, False)
    agent("undo")
    assert agent("read_dashboard")["cards"][0]["markdown"] == "<withheld>"


def test_an_agents_card_is_withheld_only_where_the_operator_rewrote_it(agent):
    agent("add_table", title="North", sql="SELECT count(*) FROM orders WHERE region = 'North'")
    by_hand(agent, editing.update_card, "c1", {"title": "For Quill"})
    (card,) = agent("read_dashboard")["cards"]
    assert (card["withheld"], card["by"]) == (["title"], "agent")
    assert "'North'" in card["sql"]


def test_a_guided_card_has_nothing_to_withhold(agent):
    recipe = CardRecipe("revenue", "customer")
    by_hand(agent, editing.add_card, "table", {"title": recipe.title, "sql": recipe.sql})
    (card,) = agent("read_dashboard")["cards"]
    assert (card["title"], card["sql"]) == ("Top 10 customers by revenue", recipe.sql)
