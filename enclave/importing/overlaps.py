"""Lines that are there twice: in two files of one import, or in a file and in the store."""

from collections.abc import Sequence
from dataclasses import dataclass

from enclave.base import formats
from enclave.importing.choices import Answer, Overlap, Unsettled
from enclave.importing.fields import PRODUCT_FIELDS
from enclave.importing.findings import Findings, Part
from enclave.importing.problems import shown
from enclave.importing.staging import Staging, lent
from enclave.store import Reader


def across_files(findings: Findings, parts: Sequence[Part], relations: Sequence[str]) -> str:
    """The lines of all files, with a `source` that rises with their newness. An order counts from the newest only."""
    staging = findings.staging
    parts, relations = _without_sums(findings, parts, relations)
    if len(relations) == 1:
        return staging.amended(relations[0], source="0")
    newest = [staging.value(f"SELECT coalesce(max(order_date), DATE '1900-01-01') FROM {each}") for each in relations]
    ranked = sorted(range(len(parts)), key=lambda index: newest[index])
    lines = staging.stacked([staging.amended(relations[index], source=str(rank)) for rank, index in enumerate(ranked)])
    # Files that share no product of an order hold different parts of it.
    older = staging.table(f"""
        SELECT DISTINCT order_id, unnest(list_filter(sources, lambda source: source < list_max(sources))) AS source
        FROM (SELECT order_id, list(DISTINCT source) AS sources FROM {lines} WHERE order_id IS NOT NULL
              GROUP BY order_id, order_date, product_id, amount < 0 HAVING min(source) < max(source))
    """)
    if count := staging.value(f"SELECT count(DISTINCT order_id) FROM {older}"):
        findings.notes.append(f"{formats.counted(count, 'order')} found in several files, and taken from the newest.")
        lines = staging.view(f"FROM {lines} ANTI JOIN {older} USING (order_id, source)")
    shared_days = staging.table(f"""
        SELECT order_date, min(source) AS oldest, max(source) AS newest FROM {lines} GROUP BY order_date
        HAVING oldest < newest AND bool_or(order_id IS NULL)
           AND count(DISTINCT source) FILTER (order_id IS NOT NULL) < count(DISTINCT source)
    """)
    for day, one, other in staging.rows(f"FROM {shared_days} ORDER BY order_date LIMIT 1"):
        if findings.choices.overlap is None:
            raise _ask(
                f"{parts[ranked[one]].name} and {parts[ranked[other]].name} both have sales on {formats.day(day)}, "
                "and no order ids tell whether they are the same.",
                replace="Take those days from the newer file only",
                add="They are different sales: keep both",
            )
        if findings.choices.overlap == "replace":
            lines = staging.view(f"""
                SELECT l.* FROM {lines} l LEFT JOIN {shared_days} USING (order_date) WHERE source >= coalesce(newest, 0)
            """)
    return lines


def _without_sums(
    findings: Findings, parts: Sequence[Part], relations: Sequence[str]
) -> tuple[Sequence[Part], Sequence[str]]:
    """A table of only days and amounts, which comes to as much as the detailed ones, is their sums."""
    detailed = [at for at, part in enumerate(parts) if part.layout.has("order_id", *PRODUCT_FIELDS)]
    if len(detailed) in (0, len(parts)):
        return parts, relations
    totals = [findings.staging.value(f"SELECT coalesce(sum(amount), 0) FROM {each}") for each in relations]
    whole = sum(totals[at] for at in detailed)
    kept = [at for at, total in enumerate(totals) if at in detailed or abs(total - whole) > 0.011]
    findings.notes += [
        f"{part.name} is not used: it adds up the other tables' sales."
        for at, part in enumerate(parts)
        if at not in kept
    ]
    return [parts[at] for at in kept], [relations[at] for at in kept]


@dataclass(frozen=True)
class Replaced:
    """Which of the store's lines give way."""

    # A staging table of order_id and order_date. Where either is NULL, the other alone decides.
    keys: str
    lines: int

    @staticmethod
    def condition(keys: str) -> str:
        return f"""(order_id IN (SELECT order_id FROM {keys} WHERE order_date IS NULL)
            OR order_date IN (SELECT order_date FROM {keys} WHERE order_id IS NULL)
            OR (order_id, order_date) IN (SELECT (order_id, order_date) FROM {keys}
                                          WHERE order_id IS NOT NULL AND order_date IS NOT NULL))"""


def with_store(staging: Staging, db: Reader, lines: str, choice: Overlap | None) -> Replaced | None:
    """An order replaces the one of its id. Where that may be wrong, or there is no id, the operator is asked."""
    if not db.value("SELECT 1 FROM orders LIMIT 1"):
        return None
    staging.report("Comparing with the store")
    new = staging.table(f"SELECT order_id, order_date, sum(amount) AS amount FROM {lines} GROUP BY ALL")
    with lent(db, staging.arrow(f"SELECT DISTINCT order_id, order_date FROM {new}")) as keys:
        old = staging.table_of(
            db.arrow(f"""
            SELECT order_id, order_date, sum(amount)::DOUBLE AS amount, count(*) AS lines FROM orders
            WHERE order_id IN (SELECT order_id FROM {keys}) OR order_date IN (SELECT order_date FROM {keys})
            GROUP BY ALL
            """)
        )
    # A later export may hold only an order's refund, and the sale of an earlier day stays.
    whole = f"SELECT order_id FROM {new} WHERE order_id IS NOT NULL GROUP BY order_id HAVING max(amount) >= 0"
    if choice != "replace" and _ids_are_reused(staging, new, old, whole, choice):
        whole += " AND false"
    days = f"""
        SELECT order_date FROM {old} WHERE order_id IS NULL INTERSECT SELECT order_date FROM {new}
        UNION (SELECT order_date FROM {new} WHERE order_id IS NULL INTERSECT SELECT order_date FROM {old})
    """
    count, first, last = staging.row(f"SELECT count(*), min(order_date), max(order_date) FROM ({days})")
    if count and choice is None:
        span = formats.day(first) + (f" to {formats.day(last)}" if count > 1 else "")
        raise _ask(
            f"The store already has sales on {formats.counted(count, 'day')} of this import ({span}), and no order ids "
            "tell whether they are the same.",
            replace="Replace the store's lines of those days",
            add="They are different sales: keep both",
        )
    replaced = staging.table(f"""
        SELECT order_id, NULL::DATE AS order_date FROM ({whole}) SEMI JOIN {old} USING (order_id)
        UNION ALL SELECT order_id, order_date FROM {new} SEMI JOIN {old} USING (order_id, order_date)
        UNION ALL SELECT NULL, order_date FROM ({days}) WHERE {choice == "replace"}
    """)
    return Replaced(
        replaced, staging.value(f"SELECT coalesce(sum(lines), 0) FROM {old} WHERE {Replaced.condition(replaced)}")
    )


def _ids_are_reused(staging: Staging, new: str, old: str, whole: str, choice: Overlap | None) -> bool:
    """Some tills start their numbers again each year, or each day."""
    matched, strange, example = staging.row(f"""
        SELECT count(*), count(*) FILTER (NOT alike), min(order_id) FILTER (NOT alike)
        FROM (SELECT order_id, bool_or(n.order_date = o.order_date OR abs(n.amount - o.amount) < 0.005) AS alike
              FROM {new} n JOIN {old} o USING (order_id) WHERE order_id IN ({whole}) GROUP BY order_id)
    """)
    if strange * 2 > matched and choice is None:
        raise _ask(
            f"The store has {formats.counted(strange, 'order')} with the same id but another day and amount, such as "
            f"{shown(example)}. The numbering may have started again.",
            replace="They are the same orders: replace them",
            add="They are different orders: keep both",
        )
    return bool(strange * 2 > matched)


def _ask(question: str, **labels: str) -> Unsettled:
    return Unsettled(question, *(Answer(label, f"--overlap {way}", {"overlap": way}) for way, label in labels.items()))
