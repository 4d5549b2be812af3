"""Times a first `enclave sync` against just downloading the same orders, and counts the requests of a second one.

python scripts/sync_benchmark.py woocommerce|shopify [ORDERS]   against the tests' stand-in, by default with 50,000
python scripts/sync_benchmark.py woocommerce URL                against a test shop on this computer, whose key is
                                                                in $ENCLAVE_KEY and $ENCLAVE_SECRET
"""

import itertools
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import httpx2

from enclave.connections.shopify import operations
from enclave.connections.woocommerce.replies import WooOrder


def download_woocommerce(client: httpx2.Client, key: str, secret: str) -> int:
    """Only the fields that Enclave asks for, and no refunds or products."""
    count = 0
    for page in itertools.count(1):
        query = {"per_page": "100", "offset": str(count), "orderby": "id", "order": "asc", "_fields": WooOrder.fields()}
        reply = client.get("/wp-json/wc/v3/orders", params=query, auth=(key, secret)).raise_for_status()
        count += len(reply.json())
        if page * 100 >= int(reply.headers["x-wp-total"]):
            break
    return count


def download_shopify(client: httpx2.Client, key: str, secret: str) -> int:
    form = {"grant_type": "client_credentials", "client_id": key, "client_secret": secret}
    headers = {"X-Shopify-Access-Token": client.post("/admin/oauth/access_token", data=form).json()["access_token"]}
    after, search, count = None, None, 0
    for number in itertools.count(1):
        variables = {"first": 100, "after": after, "query": search, "withCustomers": True}
        asked = {"query": operations.ORDERS, "variables": variables}
        reply = client.post(f"/admin/api/{operations.VERSION}/graphql.json", json=asked, headers=headers)
        page = reply.json()["data"]["page"]
        after, count = page["pageInfo"]["endCursor"], count + len(page["nodes"])
        if not page["pageInfo"]["hasNextPage"]:
            break
        if number % 50 == 0:  # Shopify limits how far one search can be paged
            after, search = None, f"updated_at:>='{page['nodes'][-1]['updatedAt']}'"
    return count


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    print(" ", work())
    return time.perf_counter() - start


def measure(kind: str, address: str, key: str, secret: str, requests: Callable[[], str]) -> None:
    """`requests()` says how many requests the shop has had since it was last called."""
    with tempfile.TemporaryDirectory() as folder, httpx2.Client(base_url=address, timeout=120) as client:
        keyring = "keyring.backends.fail.Keyring"
        own = {"ENCLAVE_HOME": folder, "ENCLAVE_KEY": key, "ENCLAVE_SECRET": secret, "PYTHON_KEYRING_BACKEND": keyring}

        def enclave(*arguments: str) -> str:
            command = [sys.executable, "-m", "enclave", *arguments, "--store", f"{folder}/shop.duckdb"]
            return subprocess.run(
                command, env=os.environ | own, check=True, capture_output=True, text=True
            ).stdout.strip()

        download = download_shopify if kind == "shopify" else download_woocommerce
        downloading = timed(lambda: f"{download(client, key, secret):,} orders downloaded")
        enclave("connect", kind, address)
        syncing = timed(lambda: enclave("sync"))
        print(f"Download {downloading:.1f} s, first sync {syncing:.1f} s: {syncing / downloading:.2f} times")
        requests()
        again = timed(lambda: enclave("sync"))
        print(f"With nothing new: {again:.1f} s, {requests()} requests")


def main(kind: str, size_or_address: str = "50000") -> None:
    if not size_or_address.isdecimal():
        measure(kind, size_or_address, os.environ["ENCLAVE_KEY"], os.environ["ENCLAVE_SECRET"], lambda: "uncounted")
        return
    command = [sys.executable, "-m", "tests.connections.big_shop", kind, size_or_address]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, cwd=Path(__file__).parents[1], stdin=pipe, stdout=pipe, text=True) as shop:

        def requests() -> str:
            assert shop.stdout
            print(file=shop.stdin, flush=True)
            return str(shop.stdout.readline().strip())

        assert shop.stdout
        address, key, secret = shop.stdout.readline().split()
        measure(kind, address, key, secret, requests)


if __name__ == "__main__":
    main(*sys.argv[1:])
