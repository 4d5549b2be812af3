"""Scrolls, sorts and filters the real Orders view, and reports the event loop's longest stall.

Usage: python -m bench.scrolling STORE
"""

import resource
import sys
import timeit
from functools import partial
from pathlib import Path
from statistics import median

from PySide6.QtCore import Qt

from bench.probe import Probe, window_on
from bench.shops import GROUP_BY
from enclave.orders import Selection
from enclave.store import Store
from enclave.ui.orders import OrdersView

STEPS, STEP_ROWS = 150, 173
SEARCHES = ("N12345", "customer777777@", "Product 41")


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def measure(orders: OrdersView, store: Store) -> str:
    probe, table = Probe(), orders.table
    probe.reload(table, lambda: None)
    rows, memory = table.model.rowCount(), []
    probe.longest_stall = 0
    for half in range(2):
        for step in range(half * STEPS, (half + 1) * STEPS):
            probe.scroll_to(table, step * STEP_ROWS)
        memory.append(peak_megabytes())
    times = {
        "jump to the middle": probe.scroll_to(table, rows // 2),
        "next page": probe.scroll_to(table, rows // 2 + 400),
        "sort": probe.sort_by(table, "revenue"),
        "jump when sorted": probe.scroll_to(table, rows // 2),
        "filter": probe.reload(table, partial(orders.filters.select, Selection(region="North", status="returned"))),
    }
    table.view.horizontalHeader().setSortIndicator(0, Qt.SortOrder.DescendingOrder)
    for text in SEARCHES:
        times[f"search for {text}"] = probe.reload(table, partial(orders.filters.select, Selection(text=text)))
    with store.read() as db:
        times["one GROUP BY"] = median(timeit.repeat(partial(db.rows, GROUP_BY), number=1, repeat=5))
    return (
        f"longest stall {1000 * probe.longest_stall:.0f} ms; peak memory {memory[0]:.0f} MB after "
        f"{STEPS * STEP_ROWS:,} rows, {memory[1]:.0f} MB after twice that, {peak_megabytes():.0f} MB at the end; "
        + ", ".join(f"{what} {seconds:.2f} s" for what, seconds in times.items())
    )


def main() -> None:
    with window_on(Path(sys.argv[1])) as workspace:
        workspace.show_view("orders")
        orders = workspace.native_views["orders"]
        assert isinstance(orders, OrdersView)
        print(measure(orders, workspace.context.store))


if __name__ == "__main__":
    main()
