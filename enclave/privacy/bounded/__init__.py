"""Runs an agent's SQL, and every card, within limits of time, memory and disk.

DuckDB can be interrupted only between steps, and some steps take minutes or gigabytes. So a query runs on the store's
own cursor only if all its steps are known to be short. Any other runs in a process of its own, which can be killed.

`runner` makes that choice, with the tests in `expressions` and `joins`. `isolation` starts and feeds the other process,
whose code is `worker`. `watchdog` enforces the limits in both cases.
"""

from enclave.privacy.bounded.runner import Runner

__all__ = ["Runner"]
