import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from enclave.privacy import budget, log
from enclave.privacy.limits import Limits
from enclave.tools.definition import read_tool
from scripts import tool_reference
from tests.support import TESTER

THE_22 = """get_schema profile_column run_sql find_anomalies explain_change add_kpi add_chart add_table add_note
update_card remove_card highlight_points read_dashboard set_global_filter undo search_orders get_product
list_low_stock list_restock_orders create_restock_order set_product_price open_view""".split()
LINE = {"product_id": "P", "quantity": 1}
JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=30),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=8), inner, max_size=3),
    max_leaves=5,
)


def logged(agent):
    with agent.store.read() as db:
        return db.values("SELECT reply FROM calls ORDER BY called_at"), log.meter(db)


def test_exactly_the_22_tools_are_offered_until_the_desk_opens(agent):
    assert sorted(agent.offered()) == sorted(THE_22)
    closed = agent("get_cart")
    assert (closed["code"], "open_view" in closed["error"]) == ("unknown_tool", True)
    agent("open_view", view="purchasing")
    assert "get_cart" in agent.offered()


def test_the_tool_reference_is_current():
    assert tool_reference.PAGE.read_text(encoding="utf-8") == tool_reference.render(), "run scripts/tool_reference.py"


@pytest.mark.parametrize(
    ("tool", "arguments", "words"),
    [
        ("run_sql", {}, "`sql` is missing. Usage: run_sql(sql)."),
        ("run_sql", {"sql": "SELECT 1", "limit": 5}, "`limit` is not an argument"),
        ("run_sql", {"sql": 5}, "`sql` should be a valid string"),
        ("run_sql", ["SELECT 1"], "one JSON object"),
        ("open_view", {"view": "home"}, "'overview', 'orders'"),
        ("search_orders", {"date_from": "March"}, "`date_from` should be a valid date"),
        ("create_restock_order", {"lines": [LINE], "reason": "  "}, "`reason` must not be empty"),
        ("create_restock_order", {"lines": [], "reason": "r"}, "`lines` must not be empty"),
        ("create_restock_order", {"lines": [LINE | {"quantity": 0}], "reason": "r"}, "`lines[0].quantity` should be"),
        ("create_restock_order", {"lines": [LINE | {"quantity": True}], "reason": "r"}, "valid number"),
        ("create_restock_order", LINE, "Usage: create_restock_order(lines: [{product_id, quantity}], reason)."),
        ("add_note", {"markdown": "m", "span": 6.5}, "`span` should be a valid integer"),
        ("set_product_price", {"lines": [{"product_id": "P", "price": 0.004}], "reason": "r"}, "0.01"),
    ],
)
def test_bad_arguments_are_named(agent, tool, arguments, words):
    reply = agent.run(agent.registry.call(tool, arguments, TESTER)).body
    assert reply["code"] == "invalid"
    assert words in reply["error"]


def test_a_whole_number_may_be_written_with_a_point(agent):
    agent("add_note", markdown="m", span=4.0)
    assert agent("read_dashboard")["cards"][0]["span"] == 4


def test_null_leaves_an_optional_argument_out(agent):
    assert agent("list_low_stock", supplier=None) == agent("list_low_stock")


def test_a_misspelt_tool_gets_the_nearest(agent):
    assert "Did you mean run_sql?" in agent("runsql")["error"]


def test_an_internal_error_does_not_send_its_text(agent):
    @read_tool("Break")
    def broken(db):
        raise ValueError("Ada Lovelace")

    agent.registry.tools = {"broken": broken}
    reply = agent("broken")
    assert (reply["code"], "Ada" in str(reply)) == ("failed", False)
    assert logged(agent)[0] == [agent.received[0].text]


def test_a_spent_budget_stops_answers_and_changes_until_more_is_allowed(agent):
    asked = []
    agent.registry.budget_spent.subscribe(asked.append)
    with agent.store.write() as db:
        db.save(Limits(daily_bytes=30))
    refused = [agent("list_low_stock"), agent("get_product", query="a"), agent("add_note", markdown="x")]
    assert [set(reply) for reply in refused] == [{"ok", "code", "error"}] * 3
    assert ({reply["code"] for reply in refused}, set(asked)) == ({"budget"}, {TESTER})
    with agent.store.write() as db:
        budget.allow_more(db, 300)
    assert agent("read_dashboard")["cards"] == []


@settings(derandomize=True, deadline=None, max_examples=150, suppress_health_check=list(HealthCheck))
@given(st.data())
def test_the_meter_equals_the_bytes_that_callers_received(agent, data):
    tool = data.draw(st.sampled_from([*agent.registry.tools.values()]))
    likely = st.sampled_from(["purchasing", "2025-03", "region", "Nimbus", "SELECT count(*) FROM orders"])
    arguments = data.draw(st.fixed_dictionaries({}, optional=dict.fromkeys(tool.parameters, likely | JSON)))
    reply = agent(tool.name, **arguments)
    assert "internal error" not in reply.get("error", "")
    texts, meter = logged(agent)
    assert texts == [reply.text for reply in agent.received]
    sizes = [len(text.encode()) for text in texts]
    assert meter == log.Meter(sum(sizes), len(sizes), sum(not reply.ok for reply in agent.received))
    assert max(sizes) <= Limits().max_bytes


def test_a_limit_of_length_is_enforced_but_left_out_of_the_schemas(agent):
    assert not any("maxLength" in str(tool.listing) for tool in agent.registry.tools.values())
    assert "at most 200 characters" in agent("get_product", query="x" * 201)["error"]
