import pytest

from enclave.base.callers import OPERATOR
from enclave.board import boards, drawing, editing
from enclave.store import Store
from tests.analysis.steady_shop import A_DAY, trade

WEEK, PRODUCTS, CUSTOMERS, STOCK, TOGETHER = range(-1, -6, -1)


def names(store):
    with store.read() as db:
        return [entry.name for entry in boards.listed(db)]


def drawn(store, board_id):
    """Each card's drawing, by its title."""
    with store.write() as db:
        boards.switch_to(db, board_id)
    with store.read() as db:
        content = boards.current(db).content

    def draw(card):
        with store.read() as db:  # as in the window: a card's period narrows `orders` until its transaction ends
            return drawing.draw(db, card, content.filter, content.period)

    return {card.title: draw(card) for card in content.cards}


def starting(cards, words):
    return next(card for title, card in cards.items() if title.startswith(words))


def test_the_boards_follow_what_the_shop_has(store):
    assert names(store) == ["My board"]
    with store.write() as db:
        db.execute("INSERT INTO orders (order_date, status, amount, revenue) VALUES ('2024-12-31', 'completed', 5, 5)")
    assert names(store) == ["The week", "My board"]
    assert drawn(store, WEEK)["Revenue"]["kpi"]["value"] == 5
    with store.write() as db:
        trade(db, "2025-01-01", "2025-03-05")
    assert names(store) == ["The week", "Products", "Customers", "My board"]
    assert "Best sellers" in drawn(store, WEEK)


def test_every_card_of_the_demo_draws(demo_path):
    with Store(demo_path) as store:
        assert names(store) == ["The week", "Products", "Customers", "Stock", "Bought together", "My board"]
        cards = {title: card for board in range(WEEK, TOGETHER - 1, -1) for title, card in drawn(store, board).items()}
    assert [title for title, card in cards.items() if list(card) == ["remarks"]] == ["Sold at a loss"]


def test_the_week_rolls_on_with_the_orders(store):
    with store.write() as db:
        trade(db, "2025-01-01", "2025-03-05", "day = '2025-02-25'")
    revenue = drawn(store, WEEK)["Revenue"]["kpi"]
    assert (revenue["value"], revenue["previous"]) == (6 * A_DAY, 7 * A_DAY)
    with store.write() as db:
        trade(db, "2025-03-06", "2025-03-12")
    revenue = drawn(store, WEEK)["Revenue"]["kpi"]
    assert (revenue["value"], revenue["previous"]) == (7 * A_DAY, 6 * A_DAY)


def test_a_cohort_leaves_an_unfinished_month_blank(store):
    with store.write() as db:
        trade(db, "2025-01-01", "2025-04-02", "day >= '2025-02-01' AND n < 3 OR day >= '2025-03-01' AND n < 6")
    (cohort,) = starting(drawn(store, CUSTOMERS), "Cohorts")["table"]["rows"]
    assert cohort[1:5] == [12, 75, 50, None]


def test_pairs_are_counted_by_order_and_without_postage(store):
    with store.write() as db:
        trade(db, "2025-01-01", "2025-01-10")
        db.execute("UPDATE orders SET order_id = order_date, line_no = 1 + customer_id[2:]::INTEGER")
        db.execute("UPDATE product_records SET is_goods = false WHERE name = 'Oats'")
    assert starting(drawn(store, TOGETHER), "Most often")["table"]["rows"] == [["Jam", "Tea", 10, 100]]


def test_a_changed_board_keeps_its_cards_until_the_change_is_undone(store):
    with store.write() as db:
        trade(db, "2025-01-01", "2025-03-05")
        boards.switch_to(db, WEEK)
        editing.remove_card(db, OPERATOR, boards.current(db).content.cards[0].id)
        db.execute("UPDATE orders SET cost = 30")
    assert drawn(store, WEEK).keys().isdisjoint({"Revenue", "Margin"})
    with store.write() as db:
        boards.undo(db, OPERATOR)
    assert drawn(store, WEEK).keys() >= {"Revenue", "Margin"}


@pytest.mark.parametrize("board_id", [WEEK, CUSTOMERS])
def test_an_agent_reads_and_builds_the_operators_own_board(agent, board_id):
    before = drawn(agent.store, board_id).keys()
    assert agent("read_dashboard")["cards"] == []
    assert agent("add_note", markdown="Found it.")["id"] == "c1"
    with agent.store.read() as db:
        assert boards.current(db).name == "My board"
    assert drawn(agent.store, board_id).keys() == before
