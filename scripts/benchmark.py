"""Measures the figures in docs/performance.md. Each is a ratio to a yardstick that is measured in the same run.

Usage: benchmark.py WORK_FOLDER [PART:SIZE ...], as in `benchmark.py shops run_sql:6m memory:60m`.
"""

import argparse
import asyncio
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import median

from bench import answers
from bench.shops import ENCLAVE, Shops, cost_of

SCRIPTS = Path(__file__).parent
EVERYTHING = """import:6m add_day:6m run_sql:600k run_sql:6m analysis:6m mcp:60k log:60k launch:demo
call:demo products:6m customers:6m memory:60m launch:60m scrolling:60m""".split()
SETTLING_SECONDS = 10


def importing(shops: Shops, size: str) -> str:
    target = shops.work / "bare.duckdb"
    tables = [f"CREATE TABLE {file.stem} AS FROM read_csv('{file}')" for file in shops.files(size).glob("*.csv")]
    script = f"import duckdb; db = duckdb.connect({str(target)!r}); db.execute({'; '.join(tables)!r}); db.close()"
    bare = cost_of([sys.executable, "-c", script])
    target.unlink()
    ours = shops.import_afresh(size)
    return (
        f"{ours.seconds / bare.seconds:.2f} times CREATE TABLE AS ({ours.seconds:.1f} s against {bare.seconds:.1f} s), "
        f"peak memory {ours.megabytes:.0f} MB"
    )


def adding_a_day(shops: Shops, size: str) -> str:
    grown = shutil.copy(shops.store(size), shops.work / "grown.duckdb")
    runs = []
    for day in shops.next_days(size, 5):
        (empty := shops.work / "empty.duckdb").unlink(missing_ok=True)
        runs.append([cost_of([*ENCLAVE, "import", day, "--store", store]).seconds for store in (grown, empty)])
    ours, alone = map(median, zip(*runs, strict=True))
    return f"{ours / alone:.2f} times importing it into an empty shop ({ours:.2f} s against {alone:.2f} s)"


def memory(shops: Shops, size: str) -> str:
    cost = shops.import_afresh(size)
    return f"an import peaks at {cost.megabytes:.0f} MB, and takes {cost.seconds:.0f} s"


def launch(shops: Shops, size: str) -> str:
    def seconds(*arguments: str | Path) -> dict[str, float]:
        """Until each line that the probe prints."""
        started = time.perf_counter()
        command = [sys.executable, SCRIPTS / "launch_probe.py", *arguments]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
            return {line.strip(): time.perf_counter() - started for line in process.stdout or ()}

    store = _store(shops, size)
    runs = [(seconds("window", "--store", store), seconds("bare")) for _ in range(8)][1:]
    bare = median(theirs["drawn"] for _, theirs in runs)
    ours = {stage: median(each[stage] for each, _ in runs) for stage in ("shown", "drawn")}
    stages = (f"{stage} after {taken / bare:.2f} times ({taken:.2f} s)" for stage, taken in ours.items())
    return f"{' and '.join(stages)} a bare window's {bare:.2f} s"


def calling(shops: Shops, size: str) -> str:
    """A whole `enclave call` while a window holds the store, against the least that a DuckDB program takes."""
    store = _store(shops, size)
    call: list[str | Path] = [*ENCLAVE, "call", "list_restock_orders", "--store", store]
    with subprocess.Popen([*ENCLAVE, "--store", store], stderr=subprocess.DEVNULL) as window:
        time.sleep(SETTLING_SECONDS)
        runs = [(cost_of(call).seconds, cost_of([sys.executable, "-c", "import duckdb"]).seconds) for _ in range(21)]
        window.terminate()
    ours, bare = map(median, zip(*runs, strict=True))
    return f"{ours / bare:.2f} times importing duckdb ({1000 * ours:.0f} ms against {1000 * bare:.0f} ms)"


def _store(shops: Shops, size: str) -> Path:
    from enclave.store.demo import own_demo

    return own_demo() if size == "demo" else shops.store(size)


def in_a_window(module: str, store: Path, *arguments: str) -> str:
    command: list[str | Path] = [sys.executable, "-m", f"bench.{module}", store.resolve(), *arguments]
    return subprocess.run(command, cwd=SCRIPTS, capture_output=True, text=True, check=True).stdout.strip()


PARTS: dict[str, Callable[[Shops, str], str]] = {
    "import": importing,
    "add_day": adding_a_day,
    "memory": memory,
    "run_sql": lambda shops, size: asyncio.run(answers.run_sql(shops, size)),
    "analysis": lambda shops, size: asyncio.run(answers.analysis(shops, size)),
    "mcp": lambda shops, size: asyncio.run(answers.mcp(shops, size)),
    "log": lambda shops, size: asyncio.run(answers.long_log(shops, size)),
    "launch": launch,
    "call": calling,
    "products": lambda shops, size: in_a_window("filling", shops.store(size), "products"),
    "customers": lambda shops, size: in_a_window("filling", shops.store(size), "customers"),
    "scrolling": lambda shops, size: in_a_window("scrolling", shops.store(size)),
}


def measure(part: str, shops: Shops, size: str) -> str:
    return PARTS[part](shops, size)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, help="where the made-up shops are kept; 60m needs about 30 GB")
    parser.add_argument("parts", nargs="*", default=EVERYTHING, help=f"a part is one of {', '.join(PARTS)}")
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    os.environ["ENCLAVE_HOME"] = str(options.work.resolve() / "home")
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    for wanted in options.parts:
        part, size = wanted.split(":")
        shops = Shops(options.work)
        # Each in a process of its own, since a child's peak memory starts from its parent's.
        with ProcessPoolExecutor(1, max_tasks_per_child=1) as apart:
            if size != "demo":
                apart.submit(shops.files, size).result()
            print(f"{wanted}: {apart.submit(measure, part, shops, size).result()}", flush=True)


if __name__ == "__main__":
    main()
