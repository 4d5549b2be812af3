import json

import pytest

from enclave.agents.assistant.conversation import Conversation
from enclave.agents.assistant.history import Called, Interrupted, Narrated
from enclave.agents.walkthrough import INVESTIGATION, PURCHASE, script
from enclave.privacy.limits import set_level
from enclave.purchasing.rule_parsing import write_rules
from enclave.store import Profile, Topic


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr(script, "READING_SECONDS", 0)


def play(walkthrough, agent):
    """What it said, and its calls by tool."""
    conversation = Conversation.new(agent.registry, walkthrough.title)
    agent.run(walkthrough.play(conversation))
    entries = conversation.entries
    assert [entry for entry in entries if isinstance(entry, Interrupted)] == []
    calls = {
        each.tool: (json.loads(each.arguments), json.loads(each.reply)) for each in entries if type(each) is Called
    }
    return "\n".join(entry.text for entry in entries if isinstance(entry, Narrated)), calls


@pytest.mark.parametrize("level", ["standard", "strict"])
def test_finds_the_demos_story_and_proposes_its_restock(agent, level):
    with agent.store.write() as db:
        set_level(db, level)
    said, calls = play(INVESTIGATION, agent)

    assert all(words in said for words in ("March 2025", "EMEA **fell 52%**", "Aurora Supply", "Nimbus Charging Dock"))
    proposal, reply = calls.pop("create_restock_order")
    low = agent("list_low_stock", supplier="Aurora Supply")["products"]
    assert proposal["lines"] == [{"product_id": p["product_id"], "quantity": p["suggested_quantity"]} for p in low]
    assert reply["code"] == "no_operator"
    assert all(reply["ok"] for _, reply in calls.values())


def test_a_second_run_adds_no_second_pair_of_cards(agent):
    play(INVESTIGATION, agent)
    play(INVESTIGATION, agent)
    assert len(agent("read_dashboard")["cards"]) == 2


def test_follows_the_replies_whatever_the_shop_calls_things(agent):
    name = "O'Neill *&* <Sons>"
    with agent.store.write() as db:
        tables = "SELECT table_name FROM duckdb_columns() SEMI JOIN duckdb_tables() USING (table_oid)"
        for table in db.values(f"{tables} WHERE column_name = 'supplier'"):
            db.execute(f"UPDATE {table} SET supplier = ? WHERE supplier = 'Aurora Supply'", [name])

    said, calls = play(INVESTIGATION, agent)

    assert r"O'Neill \*\&\* \<Sons\>" in said
    assert calls["list_low_stock"][0] == {"supplier": name}
    with agent.store.read() as db:
        assert name in {part for _, part, _ in db.rows(calls["add_chart"][0]["sql"])}


def test_a_shop_in_which_nothing_stands_out_gets_its_last_whole_month_charted(agent_on, empty_path):
    agent = agent_on(empty_path)
    with agent.store.write() as db:
        db.execute("""INSERT INTO orders (order_id, order_date, status, amount, revenue)
                      SELECT n, DATE '2024-11-01' + (n // 10)::INTEGER, 'completed', 5, 5 FROM range(1000) t(n)""")
        db.announce(Topic.ORDERS)

    said, calls = play(INVESTIGATION, agent)

    assert "Nothing stands out" in said
    assert calls["explain_change"][0] == {"period": "2025-01"}
    assert calls["add_chart"][1]["ok"]


def test_an_empty_shop_is_told_what_it_lacks(agent_on, empty_path):
    agent = agent_on(empty_path)
    assert "no stock counts" in play(INVESTIGATION, agent)[0]
    assert "Import a supplier's price list" in play(PURCHASE, agent)[0]


def test_the_purchase_answers_the_searchs_questions_and_stops_at_the_approval(agent):
    _, calls = play(PURCHASE, agent)

    assert calls["update_cart"][0]["lines"][0]["product_id"] == calls["answer_question"][1]["products"][0]["product_id"]
    assert calls["request_approval"][1]["code"] == "no_operator"
    assert "checkout" not in calls


def test_the_purchase_asks_before_it_breaks_a_rule(agent):
    with agent.store.write() as db:
        write_rules(db, "under $2")

    _, calls = play(PURCHASE, agent)

    assert calls["propose_constraint_change"][1]["code"] == "no_operator"
    assert "request_approval" not in calls


def test_the_purchase_invents_no_address_for_a_real_shop(agent):
    with agent.store.write() as db:
        db.save(Profile(name="A real shop"))

    said, calls = play(PURCHASE, agent)

    assert "Fill in the delivery details" in said
    assert "set_shipping_details" not in calls
