import json
import random
import subprocess
import sys
import threading
from contextlib import ExitStack
from pathlib import Path

import duckdb

from enclave.store import Store
from tests.support import Conversation

OPERATOR = [sys.executable, Path(__file__).with_name("eager_operator.py")]


def test_after_kill_9_the_store_holds_exactly_the_changes_that_were_acknowledged(empty_path):
    with Store(empty_path) as store, store.write() as db:
        db.insert("product_records", product_id="MUG", name="Mug", price=9, unit_cost=4)
    chance, replies = random.Random(7), []
    line = {"product_id": "MUG", "quantity": 4}
    with Conversation(empty_path) as call:
        assert call("get_product", query="Mug")["ok"]
        for _ in range(5):
            with subprocess.Popen([*OPERATOR, empty_path], stdout=subprocess.PIPE) as window, ExitStack() as at_the_end:
                at_the_end.callback(window.kill)
                assert window.stdout.readline() == b"ready\n"
                replies.append(call("create_restock_order", lines=[line], reason="r"))
                threading.Timer(chance.uniform(0, 0.6), window.kill).start()
                while replies[-1]["ok"]:
                    replies.append(call("create_restock_order", lines=[line], reason="r"))
            assert replies[-1]["code"] in ("cancelled", "no_operator")
    acknowledged = [reply["orders"][0]["id"] for reply in replies if reply["ok"]]
    with duckdb.connect(str(empty_path), read_only=True) as db:
        raised = db.sql("SELECT 'RS-' || number FROM restock_orders ORDER BY number").fetchall()
        logged = db.sql("SELECT reply FROM calls WHERE tool = 'create_restock_order' ORDER BY called_at").fetchall()
        states = [state for (state,) in db.sql("SELECT state FROM proposals").fetchall()]
    assert [order for (order,) in raised] == acknowledged
    assert [json.loads(text) for (text,) in logged] == replies
    assert (states.count("approved"), "waiting" in states) == (len(acknowledged), False)
    assert len(acknowledged) >= 5
