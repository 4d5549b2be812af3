"""Drops the rows that are not data, such as totals and blanks, and applies the platforms' rules for rows."""

import re
from collections.abc import Mapping, Sequence

from enclave.base import formats
from enclave.importing import names
from enclave.importing.choices import Status
from enclave.importing.columns import extras, platforms
from enclave.importing.columns.fields import CUSTOMER_FIELDS, FIELDS, KEEP, PRODUCT_FIELDS
from enclave.importing.columns.layouts import Layout
from enclave.importing.read.loading import FILE
from enclave.importing.rows.parts import Part
from enclave.importing.values import statuses
from enclave.ingest.decisions import Answer
from enclave.store import literal, literals

# The columns that rules add. `not_revenue` holds the reason.
MARKS = ("not_revenue", "untracked", "archived", "not_goods")
_WHAT = {"total": "row of totals", "remark": "row of remarks", "unlabelled": "last row with only figures"}


def only_sales(part: Part, chosen: Mapping[str, Status]) -> Part:
    """Where the type of entry calls some rows sales, drops those that it calls something else, such as purchases."""
    layout = part.layout
    if layout.platform or not layout.has("is_credit"):
        return part
    at = layout.at("is_credit")
    words = sorted(filter(None, part.staging.values(f"SELECT DISTINCT c{at} FROM {part.relation}")))
    types = {word: statuses.type_of(word, chosen) for word in words}
    if "sale" not in map(statuses.type_of, words):
        return part
    for word in (word for word in words if not types[word]):
        labels = {
            "completed": "They count as they stand",
            "returned": "They are refunds",
            "cancelled": "They are no sales",
        }
        answers = (Answer(label, {"statuses": {word: status}}) for status, label in labels.items())
        text = f"{layout.shown(at)} calls some rows sales. What about those that it calls {formats.shown(word)}?"
        raise layout.asking(text, *answers, layout.answer("Every row counts", KEEP, at))
    others = [word for word in words if types[word] == "no_sale"]
    return part.without(f"c{at} IN ({literals(others)})", "No sale or refund") if others else part


def without_closed_days(part: Part) -> Part:
    """In a list of days and their takings, a day without a figure is no fault."""
    layout = part.layout
    if layout.kind != "orders" or not layout.has("amount") or layout.has("order_id", *PRODUCT_FIELDS, *CUSTOMER_FIELDS):
        return part
    cells = ", ".join(f"c{at}" for at in (*layout.columns["amount"], *layout.indexes("quantity", "unit_price")))
    return part.without(_matches(f"coalesce({cells}, '')", "closed"), "Days without sales")


def of_data(part: Part) -> Part:
    staging, layout, raw = part.staging, part.layout, part.relation
    # Labels are the cells that say what a row is about, as opposed to its figures.
    labels = [f"c{at}" for f, each in layout.columns.items() if FIELDS[f].type in ("id", "text", "date") for at in each]
    repeats_header = " AND ".join(f"c{i} = {literal(name)}" for i, name in enumerate(layout.table.header[:2]))
    is_rule = f"({repeats_header}) OR (starts_with(c0, '--') AND c0 = repeat('-', strlen(c0)))"
    # A row with three labels is data, so if three label columns have no gaps, no other column need be read.
    gaps = " OR ".join([is_rule, *(f"{cell} IS NULL" for cell in labels[:3])])
    if len(labels) >= 3 and not part.exist(gaps):
        return part
    first = f"coalesce({', '.join(f'c{index}' for index in layout.every)})"
    odd = staging.table(f"""
        FROM (SELECT position, text, {_kind_of_row(layout, labels)} AS kind
              FROM (SELECT *, {first} AS text, {_count_filled(labels)} AS labelled, {is_rule} AS is_rule FROM {raw})
              WHERE labelled <= 2 OR is_rule)
        WHERE kind IS NOT NULL
    """)
    last = f"SELECT {FILE} AS file, max(position) AS last FROM {raw} ANTI JOIN {odd} USING (position) GROUP BY ALL"
    if staging.count(f"{odd} WHERE kind = 'unlabelled'"):
        staging.execute(
            f"DELETE FROM {odd} USING ({last}) WHERE kind = 'unlabelled' AND file = {FILE} AND position < last"
        )
    found = staging.rows(f"SELECT kind, count(*), arg_min(text, position) FROM {odd} GROUP BY kind ORDER BY kind")
    for kind, count, text in found:
        part = part.changed_by(-count, "Blank rows, totals and remarks")
        if what := _WHAT.get(kind):
            part = part.noting(
                f"left out {formats.counted(count, what, what.replace('row', 'rows'))} ({formats.shown(text)})."
            )
    return part.as_view(f"FROM {raw} WHERE position NOT IN (SELECT position FROM {odd})") if found else part


def _kind_of_row(layout: Layout, labels: Sequence[str]) -> str:
    """SQL that is NULL for data. `text` is a row's first filled cell, and `labelled` counts its filled labels."""
    cells, of_orders = [f"c{index}" for index in layout.every], layout.kind == "orders"
    # Among orders, a row without a date is not a sale. Elsewhere "Total Care Toothpaste" may well be a product.
    is_nameless = of_orders or (layout.has("product") and f"c{layout.at('product')} IS NULL")
    is_total = f"{_matches('text', 'only_total')} OR ({is_nameless} AND {_matches('text', 'some_total')})"
    # A day's total may have a date too.
    tills = (f"c{at}" for at in extras.till_columns(layout))
    named_total = [_matches(cell, "period_total") for cell in (*labels, *tills) if of_orders]
    price = f"c{layout.at('unit_price')}" if layout.has("unit_price") else "NULL"
    # Formulas copied down below the data leave rows of zeros.
    day = f"c{layout.at('order_date')}" if layout.has("order_date") else "true"
    figures = f"concat({', '.join(['NULL', *(cell for cell in cells if cell not in labels)])})"
    alone = f"{len(cells) > 2 and (of_orders or len(labels) > 1)} AND {_count_filled(cells)} = 1"
    prose = rf"regexp_matches(text, '{names.entry('cell.remark')}') OR (labelled = 0 AND regexp_matches(text, '^\pL'))"
    # In a list of products, one cell without a name is a heading, or a number given out in advance.
    if layout.kind == "products" and layout.has("product") and not layout.platform:
        prose += f" OR c{layout.at('product')} IS NULL"
    return f"""CASE
        WHEN text IS NULL OR is_rule THEN 'blank'
        WHEN {price} IS NULL AND ({" OR ".join([*named_total, "false"])}) THEN 'total'
        WHEN labelled = 2 THEN NULL
        WHEN regexp_full_match(concat({", ".join(cells)}), '[[:punct:]–—… ]+') THEN 'blank'
        WHEN {day} IS NULL AND regexp_full_match({figures}, '[$€£ ]*(0[.,$€£ ]*)+') THEN 'blank'
        WHEN {is_total} THEN 'total'
        WHEN {alone} AND ({prose}) THEN 'remark'
        WHEN {len(labels) > 1 and not layout.platform.variant_rows} AND labelled = 0 THEN 'unlabelled' END"""


def _matches(cell: str, entry: str) -> str:
    return f"regexp_full_match({cell}, {literal(names.entry(f'cell.{entry}'))})"


def _count_filled(cells: Sequence[str]) -> str:
    if len(cells) > 12:  # a long sum would be nested too deeply
        return f"list_count([{', '.join(cells)}])"
    return "(" + " + ".join(["0", *(f"({cell} IS NOT NULL)::TINYINT" for cell in cells)]) + ")"


def with_rules(part: Part) -> Part:
    layout = part.layout
    if layout.platform.splits_lines and layout.has("currency"):
        cell = f"c{layout.at('currency')}"
        part = part.amended(**{cell: f"max({cell}) OVER (PARTITION BY {FILE})"}).kept()
    for rule in platforms.rules(layout.kind, layout.platform):
        if not all(_cell(layout, column) for column in rule.when):
            continue
        fits = " AND ".join([_fitting(layout, rule.when), *(f"NOT ({_fitting(layout, no)})" for no in rule.unless)])
        if rule.leave_out:
            part = part.without(fits, rule.leave_out)
        elif rule.blank:
            part = part.amended(**{f"c{at}": f"if({fits}, NULL, c{at})" for at in layout.columns.get(rule.blank, ())})
        elif rule.mark:
            part = part.amended(**{rule.mark: f"{fits} OR {rule.mark}" if rule.mark in part.has else fits})
        elif rule.not_revenue and part.exist(fits):
            part = part.marked(fits, rule.not_revenue)
    return part


def _fitting(layout: Layout, cells: platforms.Cells) -> str:
    tests = ["true"]
    for column, pattern in cells.items():
        for word, spellings in (("{yes}", statuses.YES), ("{no}", statuses.NO)):
            pattern = pattern.replace(word, "|".join(map(re.escape, spellings)))
        # On the bare column, DuckDB tests each different value only once.
        filled, empty = (
            f"regexp_full_match({each}, {literal(pattern)}, 'i')" for each in (_cell(layout, column) or "NULL", "''")
        )
        tests.append(f"coalesce({filled}, {empty})")
    return " AND ".join(tests)


def _cell(layout: Layout, column: str) -> str | None:
    """SQL for a column that a rule names. None if the table lacks it, or the operator has skipped it."""
    if column.startswith("@"):
        return f"c{layout.at(column[1:])}" if layout.has(column[1:]) else None
    found = names.find(layout.table.header, column)
    return f"c{found[0]}" if found and found[0] not in layout.skipped else None
