"""The guard between an agent's SQL and the shop's orders.

It is a small compiler. It reads DuckDB's parse tree, resolves every name against the columns that an agent may know,
and writes a new query that computes the same result and, beside it, masks of the customers behind each row and cell
(see `crowd`). Nothing is dropped until the final rows, so shares and ranks stay true. `units` keeps sums from
being packed, and `plain_tables` is the strict level.

    queries ► sources ► selects, set_operations, pivots ► expressions ► scalars, aggregates, subqueries
"""

from enclave.privacy.guard.answers import GuardedResult, ask

__all__ = ["GuardedResult", "ask"]
