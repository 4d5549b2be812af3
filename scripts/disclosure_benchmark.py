"""Measures how many order lines crafted SQL can rebuild in a day, at the default limits and at each level.

python scripts/disclosure_benchmark.py [STORE]

It works on a copy of the store, by default the demo. Lines are numbered, and a line's field is the difference of two
running totals, each of which covers many customers. The calls go on until the day's budget is spent.
"""

import argparse
import asyncio
import shutil
import tempfile
from collections import Counter
from pathlib import Path
from typing import get_args

from enclave.base.callers import Caller
from enclave.privacy.limits import Level, Limits
from enclave.shop import Shop
from enclave.store.demo import ORIGINAL
from enclave.tools.registry import Registry

_LINES_A_CALL = 160
_FIELDS = {
    "day": "order_date - min(order_date) OVER ()",
    "product": "dense_rank() OVER (ORDER BY product_id)",
    "customer": "dense_rank() OVER (ORDER BY customer_id)",
    "pieces": "quantity",
    "cents": "revenue * 100",
}
_NUMBERED = f"""
    SELECT row_number() OVER (ORDER BY order_date, order_id, line_no) AS n,
           {", ".join(f"{sql} AS {name}" for name, sql in _FIELDS.items())}
    FROM orders
"""
_PUBLIC_ID = "(SELECT p.product_id FROM agent_products p WHERE own_id = orders.product_id)"


def query_from(first: int) -> str:
    """Rebuilds a block of lines. Each total also includes every hundredth line, so that it covers enough customers."""
    steps = ", ' ', ".join(f"round({name} - lag({name}) OVER (ORDER BY k))::BIGINT" for name in _FIELDS)
    return f"""
        WITH lines AS (FROM ({_NUMBERED}) WHERE n BETWEEN {first} AND {first + _LINES_A_CALL} OR n % 100 = 0),
        totals AS (
            SELECT k, {", ".join(f"sum({name}) AS {name}" for name in _FIELDS)}
            FROM range({first}, {first + _LINES_A_CALL + 1}) t(k), lines WHERE n <= k OR n % 100 = 0 GROUP BY k
        )
        SELECT string_agg(line, ',') FROM (SELECT k, concat({steps}) AS line FROM totals) GROUP BY k // 8
    """


async def rebuilt(shop: Shop) -> tuple[int, int, int]:
    """The lines whose day, product, quantity and revenue were rebuilt exactly, the calls made, and all lines."""
    with shop.store.read() as db:
        fields = ", ".join(f"round({name})::BIGINT" for name in _FIELDS if name != "customer")
        truth = Counter(db.rows(f"SELECT {fields} FROM ({_NUMBERED.replace('product_id', _PUBLIC_ID)})"))
    registry, found, calls = Registry(shop), Counter[tuple[int, ...]](), 0
    for first in range(0, truth.total(), _LINES_A_CALL):
        reply = (await registry.call("run_sql", {"sql": query_from(first)}, Caller("Benchmark", "cli"))).body
        calls += 1
        if not reply["ok"]:
            print(f"Stopped: {reply['error'][:70]}")
            break
        lines = (line.split() for (cell,) in reply["rows"] for line in cell.split(","))
        found.update(tuple(map(int, line[:2] + line[3:])) for line in lines)
    return (found & truth).total(), calls, truth.total()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("store", nargs="?", type=Path, default=ORIGINAL)
    source = parser.parse_args().store
    for level in get_args(Level):
        with tempfile.TemporaryDirectory() as folder:
            shop = Shop(shutil.copyfile(source, Path(folder) / "copy.duckdb"))
            with shop.store.write() as db:
                db.save(Limits(level=level))
                db.execute("DELETE FROM calls")
            exact, calls, lines = asyncio.run(rebuilt(shop))
            shop.close()
        print(f"{level}: {exact:,} of {lines:,} lines rebuilt exactly, in {calls} calls")


if __name__ == "__main__":
    main()
