"""How fast tools answer, against the same work on bare DuckDB or another MCP server."""

import asyncio
import shutil
import time
from collections.abc import Awaitable, Callable
from functools import partial
from itertools import islice
from pathlib import Path
from statistics import median

import duckdb
from mcp import Client, StdioServerParameters

from bench.shops import ENCLAVE, GROUP_BY, Shops, analyst_queries
from enclave.analysis.metrics import METRICS
from enclave.base.callers import COMMAND_LINE
from enclave.privacy.limits import Limits
from enclave.shop import Shop
from enclave.tools.registry import Registry

PERIODS = {"day": "2026-11-17", "week": "2026-W46", "month": "2026-11", "quarter": "2026-Q3"}
_OFFLINE = {"FASTMCP_CHECK_FOR_UPDATES": "off"}  # or the other server asks the internet for its newest version
LOGGED_CALLS = 100_000


async def milliseconds(work: Callable[[], Awaitable[object]], runs: int = 3) -> float:
    """The median, after one run that loads the data."""
    times = []
    for _ in range(runs + 1):
        started = time.perf_counter()
        await work()
        times.append(1000 * (time.perf_counter() - started))
    return median(times[1:])


async def run_sql(shops: Shops, size: str) -> str:
    """Each query is timed both ways in turn, since a shared machine's speed drifts from minute to minute."""
    queries, copy = analyst_queries(), shutil.copyfile(shops.store(size), shops.work / "bare-copy.duckdb")
    answered, bare = {}, []
    for sql in queries:
        if ms := (await _through_registry(shops.store(size), [("run_sql", {"sql": sql})]))[0]:
            answered[sql] = ms
            bare += await _on_bare_duckdb(copy, [sql])
    ratios = [ours / theirs for ours, theirs in zip(answered.values(), bare, strict=True)]
    return (
        f"median ratio {median(ratios):.2f}, worst {max(ratios):.1f}, over {len(answered)} of {len(queries)} queries "
        f"(median {median(answered.values()):.0f} ms against {median(bare):.0f} ms)"
    )


async def analysis(shops: Shops, size: str) -> str:
    """A line for each tool and metric, with a ratio for each grain."""
    (bare,) = await _on_bare_duckdb(shops.store(size), [GROUP_BY], runs=15)
    report = [f"times one GROUP BY ({bare:.0f} ms), by {', '.join(PERIODS)}"]
    questions = {
        "explain_change": [{"period": period} for period in PERIODS.values()],
        "find_anomalies": [{"grain": grain} for grain in PERIODS],
    }
    for tool, asked in questions.items():
        calls: list[tuple[str, object]] = [(tool, {"metric": metric, **each}) for metric in METRICS for each in asked]
        times = iter(await _through_registry(shops.store(size), calls))
        for metric in METRICS:
            ratios = (f"{ms / bare:5.1f}" if ms else "failed" for ms in islice(times, len(asked)))
            report.append(f"  {tool} {metric:8} {' '.join(ratios)}")
    return "\n".join(report)


async def long_log(shops: Shops, size: str) -> str:
    path = shutil.copyfile(shops.store(size), shops.work / "long-log.duckdb")
    calls: list[tuple[str, object]] = [("run_sql", {"sql": GROUP_BY})]
    (before,) = await _through_registry(path, calls, runs=50)
    with duckdb.connect(str(path)) as db:
        db.execute(f"""
            INSERT INTO calls SELECT c.* REPLACE (md5(n::VARCHAR) AS call_id, reply || n AS reply)
            FROM (FROM calls ORDER BY called_at DESC LIMIT 1) c, range({LOGGED_CALLS}) t(n)""")
    (after,) = await _through_registry(path, calls, runs=50)
    return f"a call takes {after:.1f} ms after {LOGGED_CALLS:,} calls, and {before:.1f} ms before"


async def mcp(shops: Shops, size: str) -> str:
    rival = shutil.which("mcp-server-motherduck")
    if rival is None:
        return "not measured: mcp-server-motherduck is not on the PATH"
    store, times = str(shops.store(size)), []
    servers = {"run_sql": [*ENCLAVE, "mcp", "--store", store], "execute_query": [rival, "--db-path", store]}
    _lift_the_budget(shops.store(size))
    for tool, (command, *arguments) in servers.items():
        async with Client(StdioServerParameters(command=command, args=arguments, env=_OFFLINE)) as client:
            calls = [partial(client.call_tool, tool, {"sql": sql}) for sql in analyst_queries()]
            times.append(median([await milliseconds(call) for call in calls]))
    return f"{times[0] / times[1]:.2f} times mcp-server-motherduck (median {times[0]:.1f} ms against {times[1]:.1f} ms)"


async def _through_registry(store: Path, calls: list[tuple[str, object]], runs: int = 3) -> list[float | None]:
    """None for a call that is refused."""
    _lift_the_budget(store)
    with Shop(store) as shop:
        works = [partial(Registry(shop).call, tool, arguments, COMMAND_LINE) for tool, arguments in calls]
        return [await milliseconds(work, runs) if (await work()).ok else None for work in works]


async def _on_bare_duckdb(store: Path, queries: list[str], runs: int = 3) -> list[float]:
    with duckdb.connect(str(store), read_only=True) as db:
        db.execute("SET enable_progress_bar = false")
        works = [partial(asyncio.to_thread, lambda sql: db.execute(sql).fetchall(), sql) for sql in queries]
        return [await milliseconds(work, runs) for work in works]


def _lift_the_budget(store: Path) -> None:
    with Shop(store) as shop, shop.store.write() as db:
        db.save(Limits(daily_bytes=1_000_000_000))
