"""The answer of profile_column: a column's counts, range and commonest values.

Each figure is a query that goes through the guard, so the rules of run_sql hold here too.
"""

from enclave.base.errors import EnclaveError
from enclave.base.spelling import did_you_mean
from enclave.privacy import exposure, guard
from enclave.privacy.briefing import shared_columns
from enclave.privacy.limits import Limits
from enclave.privacy.replies import Answer
from enclave.privacy.sql.tree import fold
from enclave.privacy.sql.vocabulary import RELATIONS
from enclave.store import Reader, quote
from enclave.store.columns import columns

_COMMONEST = 15
_MIN_AND_MAX = {"min": "min({})", "max": "max({})"}
_ROWS = {"count": "count(*)"}
_COUNTS = _ROWS | {"nulls": "count(*) - count({})", "distinct": "count(DISTINCT {})"}
_STRICT_COUNTS = dict.fromkeys(("order_id", "customer_id"), _ROWS | {"distinct": "count(DISTINCT {})"})
_MEAN = {"mean": "avg({})"}
_MEAN_AND_MEDIAN = _MEAN | {"median": "median({})"}
_OUTER_DECILES = {"p10": "quantile_cont({}, 0.1)", "p90": "quantile_cont({}, 0.9)"}


def profile(db: Reader, column: str, table: str | None) -> Answer:
    table, column, kind = _find(db, column, table)
    limits, name = db.load(Limits), quote(column)

    def figures(wanted: dict[str, str]) -> dict[str, object]:
        result = guard.ask(db, f"SELECT {', '.join(sql.format(name) for sql in wanted.values())} FROM {table}", limits)
        return dict(zip(wanted, result.rows[0], strict=True)) if result.rows else {}

    answer: dict[str, object] = {"table": table, "column": column, "type": kind}
    is_open = table not in exposure.PRIVATE
    is_strict = limits.is_strict and not is_open
    answer |= figures(_STRICT_COUNTS.get(column, _ROWS) if is_strict else _COUNTS)
    if "count" not in answer:
        return answer | {"hidden": 1, "note": f"All of {table} has fewer than {limits.group_size} customers."}
    if kind == "id":
        return answer | {"note": "An id can be counted and joined, and its values are never shown."}
    if is_strict and kind in ("date", "number"):
        return answer | (
            figures(_MEAN) if kind == "number" else figures(_MIN_AND_MAX) if column == "order_date" else {}
        )
    if kind == "date" or (kind == "number" and is_open):
        answer |= figures(_MIN_AND_MAX)
    if kind == "number":
        answer |= figures(_MEAN_AND_MEDIAN) | ({} if is_open else figures(_OUTER_DECILES))
    if kind == "date":
        return answer
    source = f"(SELECT unnest(map_keys({name})) AS {name} FROM {table})" if kind == "map" else table
    sql = f"SELECT {name}, count(*) FROM {source} WHERE {name} IS NOT NULL GROUP BY 1 ORDER BY 2 DESC, 1"
    common = guard.ask(db, sql, limits.model_copy(update={"max_rows": min(_COMMONEST, limits.max_rows)}))
    values = [{"value": value, "count": count} for value, count in common.rows]
    return answer | {"values": values, "hidden": common.hidden, "truncated": common.truncated}


def _find(db: Reader, column: str, table: str | None) -> tuple[str, str, str]:
    """The column's table, exact name and kind.

    If no table is given, either as `table` or as in `products.price`, it is the first that has such a column.
    """
    prefix, dot, rest = column.partition(".")
    if dot and fold(prefix) in RELATIONS and table in (None, fold(prefix)):
        table, column = fold(prefix), rest
    known = {name: shared_columns(db, name) for name in RELATIONS if table in (None, name)}
    for name, kinds in known.items():
        for candidate, kind in kinds.items():
            if fold(candidate) == fold(column):
                return name, candidate, kind
    if any(fold(c.name) == fold(column) for name in exposure.PRIVATE if name in known for c in columns(db, name)):
        raise exposure.private_column(column)
    names = [candidate for kinds in known.values() for candidate in kinds]
    hint = did_you_mean(column, names)
    listing = "".join(f" The columns of {name}: {', '.join(kinds)}." for name, kinds in known.items())
    raise EnclaveError(f"There is no column {column[:80]}.{hint}{listing}", "not_found")
