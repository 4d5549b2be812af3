"""A real process is killed at random moments while it syncs and sends."""

import random
import subprocess
import sys
import threading

import pytest

from tests.connections.conftest import Owner

# It writes after every page, so that most moments are in the middle of something.
WORKER = """
import sys
from pathlib import Path
from enclave.connections import keys
from enclave.runtime.syncing import platform_sync
from tests.connections.conftest import Owner
platform_sync.WRITE_INTERVAL = 0
keys.keep(sys.argv[3], keys.Keys.from_environment())
owner = Owner(Path(sys.argv[1]))
owner.send() if sys.argv[2] == "send" else owner.sync()
"""


@pytest.fixture
def killed(platform, tmp_path, monkeypatch):
    """`killed(work, request, skip)` runs the work, and kills it at such a request.

    With `or_later` it may be killed up to half a second afterwards, by when the work may be done.
    """
    monkeypatch.setenv("ENCLAVE_KEY", platform.key)
    monkeypatch.setenv("ENCLAVE_SECRET", platform.secret)
    print("seed", seed := random.randrange(10**6))
    chance = random.Random(seed)

    def run(work, request, skip, or_later=False):
        process = subprocess.Popen([sys.executable, "-c", WORKER, tmp_path / "shop.duckdb", work, platform.address])

        def kill(_, answer):
            if or_later and (delay := chance.choice([0, chance.uniform(0, 0.5), chance.uniform(0, 0.5)])):
                threading.Timer(delay, process.kill).start()
            else:
                process.kill()
            return answer()

        platform.at(request, kill, skip=chance.choice(skip))
        process.wait()
        platform.recover()
        return process.returncode

    return run


def test_nothing_is_doubled_or_lost(owner, platform, killed):
    skus = [f"S{number}" for number in range(6)]
    platform.add_variants("Sock", [(sku, sku, 1, 500) for sku in skus])
    for number in range(420 if platform.kind == "woocommerce" else 60):
        platform.sell({skus[number % 6]: 1})
        platform.wait(seconds=2)
    owner.connect(platform)
    owner.store.close()
    assert killed("sync", platform.ORDERS, [2, 3]) < 0
    killed("sync", platform.ORDERS, [0, 1, 2], or_later=True)

    owner = Owner(owner.store.path)
    owner.sync()
    assert owner.rows("SELECT count(*), count(DISTINCT order_id) FROM orders") == [(len(platform.orders),) * 2]
    before = platform.stock("S0")
    for sku in skus:
        owner.receive(sku, 10)
    owner.store.close()
    assert killed("send", platform.STOCK, [0, 1]) < 0
    for sku in skus:
        platform.sell({sku: 1})
    killed("send", platform.STOCK, [0, 1], or_later=True)

    owner = Owner(owner.store.path)
    with owner.store:
        owner.do(lambda db: db.execute("UPDATE send_attempts SET started_at = started_at - INTERVAL 3 MINUTE"))
        for _ in range(2):  # a change whose stock has moved since its first try is refused once
            if owner.waiting():
                owner.send()
        owner.sync()
        assert {figure for sku in skus for figure in (platform.stock(sku), owner.of(sku))} == {before + 9}
        assert owner.waiting() == []
