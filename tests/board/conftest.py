import pytest

from enclave.board import boards
from enclave.store import Store


@pytest.fixture
def shop_path(empty_path):
    """A small shop with no sale in February, and none in the South in March."""
    with Store(empty_path) as store, store.write() as db:
        db.execute("""
            INSERT INTO customers (customer_id, name) VALUES ('1', 'Anna Quill'), ('2', 'Bo Reed');
            INSERT INTO orders (order_id, order_date, customer_id, region, status, product_id, product, quantity,
                                amount, revenue)
            VALUES ('A', '2025-01-01', '1', 'North', 'completed', 'P1', 'Tea', 1, 100, 100),
                   ('B', '2025-01-31', '2', 'South', 'completed', 'P2', '=1+1', 2, 40, 40),
                   ('C', '2025-03-01', '1', 'North', 'completed', 'P3', '<img src=x onerror=alert(1)>', 3, 60, 60),
                   ('D', '2025-03-02', '2', 'North', 'returned', 'P1', 'Tea', 1, 25, 0)
        """)
    return empty_path


@pytest.fixture
def agent(agent_on, shop_path):
    return agent_on(shop_path)


@pytest.fixture
def board_on(app_on):
    """`board_on(path)` opens the window on a shop's empty board."""

    def open_board(path):
        with Store(path) as store, store.write() as db:
            boards.switch_to(db, boards.own(db).id)
        app = app_on(path)
        app.click("Analytics")
        app.page_sees("Nothing on this board yet")
        return app

    return open_board


@pytest.fixture
def app(board_on, shop_path):
    return board_on(shop_path)
