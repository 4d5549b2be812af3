"""Tells a table's data from its titles, totals and blank rows."""

from collections.abc import Sequence

from enclave.base import formats
from enclave.base.formats import shown
from enclave.importing.columns.fields import CUSTOMER_FIELDS, FIELDS, PRODUCT_FIELDS
from enclave.importing.columns.layouts import Layout
from enclave.importing.read.loading import FILE, TOTAL
from enclave.importing.rows.parts import Part
from enclave.store import literal

_PART_TOTAL = rf"(?i)((day|daily|week|weekly|month|monthly|order|invoice) |tages|monats)?({TOTAL})"
_AVERAGE = "average|durchschnitt|mittelwert|moyenne|promedio"
_CLOSED = "|closed|geschlossen|ruhetag|ferm[eé]|cerrado|fechado|chiuso|gesloten"
_WHAT = {"total": "row of totals", "remark": "row of remarks", "unlabelled": "last row with only figures"}


def without_closed_days(part: Part) -> Part:
    """In a list of days and their takings, a day without a figure is no fault."""
    layout = part.layout
    if layout.kind != "orders" or not layout.has("amount") or layout.has("order_id", *PRODUCT_FIELDS, *CUSTOMER_FIELDS):
        return part
    cells = ", ".join(f"c{layout.at(field)}" for field in ("amount", "quantity", "unit_price") if layout.has(field))
    return part.without(f"regexp_full_match(coalesce({cells}, ''), '{_CLOSED}', 'i')", "Days without sales")


def of_data(part: Part) -> Part:
    staging, layout, raw = part.staging, part.layout, part.relation
    # The columns that say what a row is about, as opposed to its figures.
    labelling = [indexes for field, indexes in layout.columns.items() if FIELDS[field].type in ("id", "text", "date")]
    labels = [f"c{index}" for indexes in labelling for index in indexes]
    repeats_header = " AND ".join(f"c{i} = {literal(name)}" for i, name in enumerate(layout.table.header[:2]))
    is_rule = f"({repeats_header}) OR (starts_with(c0, '--') AND c0 = repeat('-', strlen(c0)))"
    # A row with three labels is data, so three full columns spare the others a reading.
    gaps = " OR ".join([is_rule, *(f"{cell} IS NULL" for cell in labels[:3])])
    if len(labels) >= 3 and not part.exist(gaps):
        return part
    first = f"coalesce({', '.join(f'c{index}' for index in range(len(layout.table.header)))})"
    odd = staging.table(f"""
        FROM (SELECT position, text, {_kind_of_row(layout, labels)} AS kind
              FROM (SELECT *, {first} AS text, {_count_filled(labels)} AS labelled, {is_rule} AS is_rule FROM {raw})
              WHERE labelled <= 2 OR is_rule)
        WHERE kind IS NOT NULL
    """)
    last = f"SELECT {FILE} AS file, max(position) AS last FROM {raw} ANTI JOIN {odd} USING (position) GROUP BY ALL"
    if staging.value(f"SELECT count(*) FROM {odd} WHERE kind = 'unlabelled'"):
        staging.execute(
            f"DELETE FROM {odd} USING ({last}) WHERE kind = 'unlabelled' AND file = {FILE} AND position < last"
        )
    found = staging.rows(f"SELECT kind, count(*), arg_min(text, position) FROM {odd} GROUP BY kind ORDER BY kind")
    for kind, count, text in found:
        part = part.changed_by(-count, "Blank rows, totals and remarks")
        if what := _WHAT.get(kind):
            part = part.noting(f"left out {formats.counted(count, what, what.replace('row', 'rows'))} ({shown(text)}).")
    return part.as_view(f"FROM {raw} WHERE position NOT IN (SELECT position FROM {odd})") if found else part


def _kind_of_row(layout: Layout, labels: Sequence[str]) -> str:
    """SQL that is NULL for data. `text` is a row's first filled cell, and `labelled` counts its filled labels."""
    cells, of_orders = [f"c{index}" for index in range(len(layout.table.header))], layout.kind == "orders"
    # Among orders a row without a date is no sale. Elsewhere "Total Care Toothpaste" may well be a product.
    total = rf"(?i)(.*\s)?({TOTAL}|{_AVERAGE})([\s:(].*)?" if of_orders else rf"(?i)({TOTAL})\s*:?"
    # A day's total may stand beside its date. The endings spare most rows the pattern.
    named_total = [
        f"CASE WHEN suffix({cell}, 'otal') OR suffix({cell}, 'OTAL') OR suffix({cell}, 'umme') "
        f"THEN regexp_full_match({cell}, {literal(_PART_TOTAL)}) END"
        for cell in labels
        if of_orders
    ]
    price = f"c{layout.at('unit_price')}" if layout.has("unit_price") else "NULL"
    # Formulas copied down below the data leave rows of zeros.
    day = f"c{layout.at('order_date')}" if layout.has("order_date") else "true"
    figures = f"concat({', '.join(['NULL', *(cell for cell in cells if cell not in labels)])})"
    alone = f"{len(cells) > 2 and (of_orders or len(labels) > 1)} AND {_count_filled(cells)} = 1"
    prose = r"regexp_matches(text, '\pL.*\s|^(--|==|\*\*)') OR (labelled = 0 AND regexp_matches(text, '^\pL'))"
    return f"""CASE
        WHEN text IS NULL OR is_rule THEN 'blank'
        WHEN labelled = 2 THEN CASE WHEN {price} IS NULL AND ({" OR ".join([*named_total, "false"])}) THEN 'total' END
        WHEN regexp_full_match(concat({", ".join(cells)}), '[[:punct:]–—… ]+') THEN 'blank'
        WHEN {day} IS NULL AND regexp_full_match({figures}, '[$€£ ]*(0[.,$€£ ]*)+') THEN 'blank'
        WHEN regexp_full_match(text, {literal(total)}) THEN 'total'
        WHEN {alone} AND ({prose}) THEN 'remark'
        WHEN {len(labels) > 1} AND labelled = 0 THEN 'unlabelled' END"""


def _count_filled(cells: Sequence[str]) -> str:
    if len(cells) > 12:  # a long sum would be nested too deeply
        return f"list_count([{', '.join(cells)}])"
    return "(" + " + ".join(["0", *(f"({cell} IS NOT NULL)::TINYINT" for cell in cells)]) + ")"
