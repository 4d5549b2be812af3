"""The guard between an agent's SQL and the shop's orders. `ask` is the way in.

The agent's own text never runs on the data. The guard is a small compiler: it reads DuckDB's parse tree, resolves every
name against the columns that an agent may use, and writes a new query. That query computes the same result and, beside
it, which customers each row and cell is based on. Rows based on too few are dropped only at the very end, so shares and
ranks stay true. In outline:

    written   SELECT region, sum(revenue) FROM orders GROUP BY 1
    compiled  SELECT region, sum(revenue), bit_or(bit), bit_or(bit) FILTER (revenue <> 0) FROM orders GROUP BY 1
    shown     the rows in which both of the added columns have 3 bits or more, or none

These terms are used throughout:

- A *mask* is SQL for a set of customers, as bits (see `privacy.group_sizes`). Every value has masks, and so has every
  row. A final row is shown only if each of its masks *passes*: it has enough customers, or none.
- To *pool* masks is to `bit_or` them over a group or a window.
- Rows are *personal* if each belongs to one customer: lines, customers, or groups by an order's or a customer's id.
  Personal rows may be used in an inner step, but are never the result.
- A subquery is *tied* if it is joined on such an id to the outer row, and so reads only that row's customer.
- A value's *origins* say what kind of data it was made from, and its *unit* what it measures (see `values`).

The modules, in the order in which a query meets them:

| `execution`      | Checks, compiles and runs a query, and drops the hidden rows.                   |
| `queries`        | A whole query, with its CTEs.                                                   |
| `from_clause`    | FROM and WHERE. `store_tables` gives the tables, and `pivots` PIVOT, UNPIVOT.   |
| `selects`        | The rest of a SELECT, with `select_list` and `grouping`.                        |
| `set_operations` | UNION, INTERSECT and EXCEPT.                                                    |
| `expressions`    | Hands each expression to `scalars`, `aggregates` or `subqueries`.               |

They pass round `values` (a compiled expression), `relations` (a compiled query) and `scope` (what names mean). Three
modules add a rule each: `units` refuses sums that several fields were packed into, `plain_tables` is the strict level,
and `baskets` narrows a "bought together" query that is too large to run.
"""

from enclave.privacy.guard.execution import GuardedResult, ask

__all__ = ["GuardedResult", "ask"]
