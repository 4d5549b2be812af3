"""Opens Products or Customers in the real window, against one GROUP BY of its key.

Usage: python -m bench.filling STORE products|customers
"""

import sys
import time
import timeit
from functools import partial
from pathlib import Path
from statistics import median
from typing import cast

from bench.probe import Probe, window_on
from enclave.screen import View
from enclave.ui.customers import CustomersView
from enclave.ui.products import ProductsView
from enclave.ui.workspace import Workspace

KEYS: dict[View, str] = {"products": "product_id", "customers": "customer_id"}
# Long enough for Overview, which opens first, to finish its own queries.
SETTLING_SECONDS = 10
# Stalls count from here on, which takes in the building of Products ahead of its use.
LAUNCH_SECONDS = 4


def measure(workspace: Workspace, key: View) -> str:
    def view() -> ProductsView | CustomersView:
        shown = workspace.native_views[key]
        assert isinstance(shown, ProductsView | CustomersView)
        return shown

    opened = time.perf_counter()
    Probe().wait(lambda: None, lambda: time.perf_counter() > opened + LAUNCH_SECONDS)
    probe = Probe()
    probe.wait(lambda: None, lambda: time.perf_counter() > opened + SETTLING_SECONDS)
    ours = probe.wait(
        partial(workspace.show_view, key), lambda: view().table.model.rowCount() and view().table.model.row(0)
    )
    rows = view().table.model.rowCount()
    jump = probe.scroll_to(view().table, rows // 2)
    sort = probe.sort_by(view().table, "units" if key == "products" else "orders")
    with workspace.context.store.read() as db:
        grouping = partial(db.arrow, f"SELECT {KEYS[key]}, sum(revenue) FROM orders GROUP BY 1")
        bare = median(timeit.repeat(grouping, number=1, repeat=5))
    return (
        f"{ours / bare:.2f} times one GROUP BY ({ours:.2f} s against {bare:.2f} s) for {rows:,} rows; "
        f"longest stall {1000 * probe.longest_stall:.0f} ms; jump to the middle {jump:.2f} s, sort {sort:.2f} s"
    )


if __name__ == "__main__":
    with window_on(Path(sys.argv[1])) as opened:
        print(measure(opened, cast(View, sys.argv[2])))
