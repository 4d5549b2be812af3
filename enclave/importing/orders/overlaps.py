"""Takes each sale once where several files of one import have it."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from enclave.base import formats
from enclave.base.formats import counted, shown
from enclave.importing.columns.fields import PRODUCT_FIELDS
from enclave.importing.log import Log, note
from enclave.importing.rows.parts import Part, Rows
from enclave.ingest import order_matching
from enclave.ingest.decisions import Answer, Overlap, Unsettled, overlap_answers
from enclave.ingest.identities.orders import reused_numbers
from enclave.ingest.order_matching import Verdict, key, one_of
from enclave.ingest.staging import Staging


def across_files(parts: Sequence[Part], overlap: Overlap | None) -> Rows:
    """The lines of all files, with `file` renumbered from oldest to newest. An order counts from its newest file.

    A different order that only has the same number as one in an older file gets its own `instance`.
    """
    staging, (counting, log) = parts[0].staging, _without_sums(parts)
    lines = Rows(staging, parts[0].name, staging.stacked([part.relation for part in counting]), log)
    names = {file: table.name for part in parts for file, table in part.loaded.tables.items()}
    if len(names) == 1:
        return lines
    ranks = staging.table(f"""
        SELECT file, row_number() OVER (ORDER BY max(order_date), file) AS rank FROM {lines.relation} GROUP BY file
    """)
    names = {rank: names[file] for file, rank in staging.rows(f"FROM {ranks}")}
    lines = lines.as_view(f"SELECT l.* REPLACE (rank AS file) FROM {lines.relation} l JOIN {ranks} USING (file)")
    by_till = all(part.exist("till IS NOT NULL") for part in parts)
    once = _each_day_once(_each_order_once(lines, names, by_till, overlap), names, overlap)
    return once.counted("Also in a newer file", lines)


def _each_order_once(rows: Rows, names: Mapping[int, str], by_till: bool, overlap: Overlap | None) -> Rows:
    staging, lines = rows.staging, rows.relation
    order = key("source", "order_id", "order_date", "till" if by_till else "NULL")
    copy = key(order, "file")
    repeated = staging.table(f"""
        SELECT {order} AS order_key FROM {lines} WHERE order_id IS NOT NULL GROUP BY ALL HAVING min(file) < max(file)
    """)
    if not staging.has_rows(repeated):
        return rows
    copies = staging.table(f"""
        SELECT {copy} AS key, order_key, file, source, order_id AS number, till, customer_id, order_date, product_id,
               status, quantity, amount
        FROM {lines} JOIN {repeated} ON order_key = {order}
    """)
    with_next_file = f"""(
        SELECT number, key AS old_key, file AS old_file,
               lead(key) OVER by_age AS new_key, lead(file) OVER by_age AS new_file
        FROM (SELECT DISTINCT key, order_key, file, number FROM {copies})
        WINDOW by_age AS (PARTITION BY order_key ORDER BY file))"""
    pairs = order_matching.judged(staging, with_next_file, order_matching.summaries(staging, copies), copies)
    # Copies that have no product in common hold different parts of an order.
    pairs = staging.amended(pairs, collides="(share OR neither_has_products) AND NOT is_refund")
    # They are different orders, though, if their customers differ or the files clearly reuse numbers.
    is_reusing = staging.has_rows(reused_numbers(staging, lines, key("source", "order_id")))
    unlike = one_of({Verdict.UNLIKE} if is_reusing else ())
    apart = f"other_customer AND NOT collides OR {unlike} OR {_declared_different(staging, pairs, names, overlap)}"
    older = f"FROM {pairs} WHERE collides AND NOT ({apart})"
    if count := staging.value(f"SELECT count(DISTINCT number) {older}"):
        rows = rows.logging(note(f"{counted(count, 'order')} found in several files, and taken from the newest."))
    if count := staging.count(f"{pairs} WHERE {one_of({Verdict.UNLIKE})} AND NOT ({apart})"):
        text = f"{counted(count, 'order has', 'orders have')} different lines in several files, which are joined."
        rows = rows.logging(note(text, Answer("They are different orders with one number", {"overlap": "add"})))
    return rows.as_table(f"""
        SELECT * REPLACE (if({copy} IN (SELECT new_key FROM {pairs} WHERE {apart}), 'file ' || file, NULL) AS instance)
        FROM {lines} WHERE {copy} NOT IN (SELECT old_key {older})
    """)


def _declared_different(staging: Staging, pairs: str, names: Mapping[int, str], overlap: Overlap | None) -> str:
    """SQL for the pairs that the operator has declared different orders. Asks where that is in doubt."""
    verdicts: dict[tuple[int, int], Counter[Verdict]] = defaultdict(Counter)
    examples: dict[tuple[int, int], str] = {}
    for old, new, verdict, count, colliding in staging.rows(f"""
        SELECT old_file, new_file, verdict, count(*), min(number) FILTER (collides) FROM {pairs} WHERE NOT is_refund
        GROUP BY ALL ORDER BY ALL
    """):
        verdicts[old, new][Verdict(verdict)] = count
        examples |= {(old, new): colliding} if colliding else {}
    if overlap == "add":
        different = [files for files, found in verdicts.items() if not order_matching.mostly_same(found)]
        return f"(old_file, new_file) IN ({', '.join(map(str, different))})" if different else "false"
    for (old, new), example in examples.items():
        if overlap is None and not order_matching.is_later_export(verdicts[old, new]):
            raise Unsettled(
                f"{names[old]} and {names[new]} have different orders with one number, such as {shown(example)}. "
                "If they are from two shops or tills, import each as a source of its own.",
                *overlap_answers(replace="The same orders: take the newer file's", add="Different orders: keep both"),
            )
    return "false"


def _each_day_once(rows: Rows, names: Mapping[int, str], overlap: Overlap | None) -> Rows:
    """Returns are compared only with returns, as they share their days with the sales."""
    staging = rows.staging
    shared_days = staging.table(f"""
        SELECT source, is_return, order_date, min(file) AS oldest, max(file) AS newest FROM {rows.relation} GROUP BY ALL
        HAVING oldest < newest AND bool_or(order_id IS NULL)
           AND count(DISTINCT file) FILTER (order_id IS NOT NULL) < count(DISTINCT file)
    """)
    for day, one, other in staging.rows(f"SELECT order_date, oldest, newest FROM {shared_days} ORDER BY ALL LIMIT 1"):
        if overlap is None:
            raise Unsettled(
                f"{names[one]} and {names[other]} both have sales on {formats.day(day)}, "
                "and no order ids tell whether they are the same.",
                *overlap_answers(replace="Take those days from the newer file only", add="Different sales: keep both"),
            )
        if overlap == "replace":
            return rows.as_view(f"""
                SELECT l.* FROM {rows.relation} l LEFT JOIN {shared_days} USING (source, is_return, order_date)
                WHERE file >= coalesce(newest, 0)
            """)
    return rows


def _without_sums(parts: Sequence[Part]) -> tuple[Sequence[Part], Log]:
    """Drops a table of only days and amounts if its total equals that of the detailed tables."""
    log = sum((part.log for part in parts), Log())
    detailed = [part for part in parts if part.layout.has("order_id", *PRODUCT_FIELDS)]
    if len(detailed) in (0, len(parts)):
        return parts, log
    totals = {part.name: part.value("coalesce(sum(amount), 0)") for part in parts}
    whole = sum(totals[part.name] for part in detailed)
    sums = [part for part in parts if part not in detailed and abs(totals[part.name] - whole) <= 0.011]
    for part in sums:
        log += note(f"{part.name} is not used: it adds up the other tables' sales.")
        log += Log(row_changes=((part.name, "Sums of other rows", -part.count()),))
    return [part for part in parts if part not in sums], log
