from enclave import restoring
from enclave.base.callers import OPERATOR
from enclave.board import boards, editing, withholding
from enclave.privacy import product_names
from enclave.store import Store
from tests.support import back_up


def test_restoring_shares_nothing_that_has_since_been_made_private(agent):
    with agent.store.write() as db:
        withholding.share_card(db, editing.add_card(db, OPERATOR, "note", {"markdown": "Call Anna"}), True)
    backup = back_up(agent.store)
    with agent.store.write() as db:
        withholding.share_card(db, boards.current(db).content.cards[0], False)
        product_names.set_withheld(db, "NW-1121", True)
    restoring.restore(agent.store, backup.path)
    assert agent("read_dashboard")["cards"][0]["withheld"] == ["markdown"]
    assert agent("get_product", query="NW-1121")["name"] == "NW-1121"


def test_a_store_with_a_spoiled_block_says_so_and_can_be_restored(demo_path, agent_on):
    with Store(demo_path) as store:
        backup = back_up(store)
        with store.read() as db:
            block = db.value("SELECT max(block_id) FROM pragma_storage_info('orders') WHERE column_name = 'amount'")
            block_size = db.value("SELECT max(block_size) FROM pragma_database_size()")
    with demo_path.open("r+b") as file:
        file.seek(3 * 4096 + block * block_size + 100)
        file.write(b"spoiled")
    agent, sql = agent_on(demo_path), "SELECT sum(amount) FROM orders"
    assert "damaged" in agent("run_sql", sql=sql)["error"]
    assert "cannot be listed" in restoring.losses(agent.store, backup.path)[0]
    restoring.restore(agent.store, backup.path)
    assert agent("run_sql", sql=sql)["ok"]
