import pytest

MONTHLY = """
    SELECT date_trunc('month', order_date) AS month, region, sum(revenue) AS revenue, count(*) AS lines
    FROM orders GROUP BY ALL
""".strip()
CHART = {"title": "Revenue", "chart_type": "line", "sql": MONTHLY, "x": "month", "y": "revenue"}


def cards(agent):
    return agent("read_dashboard")["cards"]


def test_a_card_answers_with_its_id_and_columns_only(agent):
    assert agent("add_chart", **CHART) == {"ok": True, "id": "c1", "columns": ["month", "region", "revenue", "lines"]}
    assert agent("add_table", title="People", sql="SELECT name FROM customers")["columns"] == ["name"]
    assert agent("add_kpi", title="Sales", sql="SELECT sum(revenue) AS sales FROM orders", format="Currency")["ok"]
    assert agent("add_note", markdown="**Found it**") == {"ok": True, "id": "c4"}
    assert [(card["kind"], card["span"], card.get("format")) for card in cards(agent)] == [
        ("chart", 6, None),
        ("table", 6, None),
        ("kpi", 3, "money"),
        ("note", 6, None),
    ]


def test_an_error_that_needs_rows_never_reaches_the_agent(agent):
    reply = agent("add_table", title="t", sql="SELECT name::INTEGER AS n FROM customers")
    assert reply == {"ok": True, "id": "c1", "columns": ["n"]}


@pytest.mark.parametrize("spelling", ["stacked bar", "stacked_bar", "Stacked-Bar", "stackedBar", "stacked bar chart"])
def test_chart_types_are_read_as_models_spell_them(agent, spelling):
    agent("add_chart", **CHART | {"chart_type": spelling, "y": ["Revenue", "lines"]})
    assert (cards(agent)[0]["chart_type"], cards(agent)[0]["y"]) == ("stacked_bar", ["revenue", "lines"])


@pytest.mark.parametrize(
    ("wrong", "code", "said"),
    [
        ({"y": "sales"}, "invalid", "month, region, revenue, lines"),
        ({"y": []}, "invalid", "month, region, revenue, lines"),
        ({"y": "region"}, "invalid", "Numeric columns: revenue, lines"),
        ({"series": "area"}, "invalid", "`series`"),
        ({"series": "region", "y": ["revenue", "lines"]}, "invalid", "not both"),
        ({"series": "region", "chart_type": "pie"}, "invalid", "stacked bar"),
        ({"chart_type": "scatter"}, "invalid", "`x` must be a number"),
        ({"chart_type": "radar"}, "invalid", "stacked_bar"),
        ({"span": 13}, "invalid", "12"),
        ({"title": " "}, "invalid", "title"),
        ({"sql": "SELECT revenu FROM orders"}, "invalid", "revenue"),
        ({"sql": "DELETE FROM orders"}, "refused", "SELECT"),
        ({"sql": "SELECT * FROM board_versions"}, "refused", "orders"),
    ],
)
def test_a_wrong_chart_is_told_what_to_send(agent, wrong, code, said):
    reply = agent("add_chart", **CHART | wrong)
    assert reply["code"] == code
    assert said in reply["error"]
    assert cards(agent) == []


@pytest.mark.parametrize("axis", ["x", "y"])
def test_a_chart_without_an_axis_is_told_its_querys_columns(agent, axis):
    reply = agent("add_chart", **{name: value for name, value in CHART.items() if name != axis})
    assert reply["error"] == f"`{axis}` is missing. The query's columns: month, region, revenue, lines."
    assert axis in agent.registry.tools["add_chart"].listing["inputSchema"]["required"]


def test_an_update_keeps_the_other_fields(agent):
    agent("add_note", markdown="first")
    agent("add_chart", **CHART, series="region")
    assert agent("update_card", id="c2", chart_type="area", series="", span=12, position=1)["ok"]
    chart, note = cards(agent)
    assert chart == {
        **CHART,
        "id": "c2",
        "kind": "chart",
        "by": "agent",
        "chart_type": "area",
        "span": 12,
        "y": ["revenue"],
    }
    assert note["id"] == "c1"


def test_an_update_that_cannot_apply_changes_nothing(agent):
    agent("add_chart", **CHART)
    before = cards(agent)
    assert "no `markdown`" in agent("update_card", id="c1", markdown="x")["error"]
    assert agent("update_card", id="c1", title="New", sql="SELECT 1 AS one")["columns"] == ["one"]
    assert "at least one field" in agent("update_card", id="c1")["error"]
    missing = agent("update_card", id="c9", title="x")
    assert (missing["code"], missing["ids"]) == ("not_found", ["c1"])
    assert cards(agent) == before


def test_only_a_chart_has_points_to_highlight(agent):
    agent("add_chart", **CHART)
    agent("add_note", markdown="x")
    assert agent("highlight_points", id="c1", values=["2025-03", 2024])["highlights"] == ["2025-03", "2024"]
    assert not agent("highlight_points", id="c2", values=["x"])["ok"]
    agent("highlight_points", id="c1", values=[])
    assert "highlights" not in cards(agent)[0]


def test_the_filter_is_one_checked_condition(agent):
    assert agent("set_global_filter", where="WHERE region = 'EMEA'")["filter"] == "region = 'EMEA'"
    for wrong in ("regoin = 1", "true; DROP TABLE orders", "true UNION SELECT * FROM orders", "sum(revenue) > 1"):
        assert agent("set_global_filter", where=wrong)["code"] in ("invalid", "refused")
    assert agent("read_dashboard")["filter"] == "region = 'EMEA'"
    agent("set_global_filter")
    assert agent("read_dashboard")["filter"] is None


def test_undo_walks_back_through_every_change_after_a_restart(agent, agent_on, shop_path):
    states = []
    for tool, arguments in [
        ("add_chart", CHART),
        ("highlight_points", {"id": "c1", "values": ["2025-03"]}),
        ("set_global_filter", {"where": "region = 'EMEA'"}),
        ("update_card", {"id": "c1", "span": 12}),
        ("remove_card", {"id": "c1"}),
    ]:
        states.append(agent("read_dashboard"))
        assert agent(tool, **arguments)["ok"]
    agent.close()
    again = agent_on(shop_path)
    for state in reversed(states):
        assert again("undo")["ok"]
        assert again("read_dashboard") == state
    assert "nothing to undo" in again("undo")["error"]
    assert again("add_note", markdown="x")["id"] == "c2"


def test_a_large_board_is_read_whole_in_pages(agent):
    notes = [f"Finding {n}: " + 'é"' * 40 * n for n in range(30)] + ["長" * 10_000]
    for note in notes:
        agent("add_note", markdown=note)
    read = {}
    for page in range(1, agent("read_dashboard")["pages"] + 1):
        reply = agent("read_dashboard", page=page)
        assert "truncated" not in reply
        for piece in reply["cards"]:
            read[piece["id"]] = read.get(piece["id"], "") + piece.get("markdown", "")
    assert list(read.values()) == notes
    assert f"ends on page {page}" in agent("read_dashboard", page=page + 1)["error"]
