from enclave import restoring
from enclave.base.callers import OPERATOR
from enclave.board import boards, editing, withholding
from enclave.privacy import product_names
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
