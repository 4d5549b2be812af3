import subprocess
import sys
from pathlib import Path

import pytest

from tests.fake_model import FakeModel, call, completed, message, outputs

SCRIPT = Path(__file__).parents[2] / "scripts" / "live_agent_check.py"


@pytest.mark.parametrize(("wire", "kept", "verdict"), [("chat", 4, "yes"), ("responses", 3, "no (left out: ")])
def test_reports_rounds_failed_calls_bytes_and_the_restock(wire, kept, verdict):
    def propose(request):
        low = outputs(request)[-1]["products"][:kept]
        lines = [{"product_id": product["product_id"], "quantity": product["suggested_quantity"]} for product in low]
        return completed(call("create_restock_order", lines=lines, reason="Out of stock."))

    with FakeModel(wire) as model:
        model.expect(
            completed(call("run_sql", sql="SELECT * FROM orders"), call("list_low_stock", supplier="Aurora Supply")),
            propose,
            completed(message("Aurora Supply ran out.")),
        )
        command = [sys.executable, SCRIPT, "--base-url", model.url, "--model", "small"]
        done = subprocess.run(command, capture_output=True, text=True)

    sent = model.requests[-1]["input"]
    assert sent[0]["content"] == "EMEA fell in March. Find the cause and fix it."
    received = sum(len(item["output"].encode()) for item in sent if "output" in item)
    assert f"rounds: 3\ncalls: 3\nfailed calls: 1\nbytes: {received}\n" in done.stdout
    assert f"right restock proposed: {verdict}" in done.stdout
    assert done.returncode == (verdict != "yes")
