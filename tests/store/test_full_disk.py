import json
import subprocess

import pytest

from tests.support import COMMAND, Conversation

resource = pytest.importorskip("resource")


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux, to limit another process's files")
def test_a_full_disk_gets_a_true_reply_and_loses_nothing(demo_path):
    with Conversation(demo_path) as call:
        assert call("add_note", markdown="before")["ok"]
        _, most = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.prlimit(call.process.pid, resource.RLIMIT_FSIZE, (1024, most))
        for reply in (call("add_note", markdown="during " * 500), call("list_low_stock")):
            assert (reply["code"], "disk" in reply["error"], "products" in reply) == ("failed", True, False)
        resource.prlimit(call.process.pid, resource.RLIMIT_FSIZE, (most, most))
        assert call("add_note", markdown="after")["ok"]
    board = subprocess.run([*COMMAND, "call", "read_dashboard", "--store", demo_path], capture_output=True).stdout
    assert [card["markdown"] for card in json.loads(board)["cards"]] == ["before", "after"]
