"""Applies the platforms' rules for rows, while the cells are still text."""

import re

from enclave.importing import names
from enclave.importing.columns import platforms
from enclave.importing.columns.layouts import Layout
from enclave.importing.columns.platforms import Cells, RowRule
from enclave.importing.read.loading import FILE
from enclave.importing.rows.parts import Part
from enclave.importing.values import statuses
from enclave.store import literal

# The columns that rules add. `not_revenue` holds the reason.
MARKS = ("not_revenue", "untracked", "archived", "not_goods")


def applied(part: Part) -> Part:
    layout = part.layout
    if layout.platform and layout.platform.splits_lines and layout.has("currency"):
        cell = f"c{layout.at('currency')}"
        part = part.amended(**{cell: f"max({cell}) OVER (PARTITION BY {FILE})"}).kept()
    for rule in platforms.rules(layout.kind, layout.platform):
        if not all(_cell(layout, column) for column in rule.when):
            continue
        fits = _condition(layout, rule)
        if rule.leave_out:
            part = part.without(fits, rule.leave_out)
        elif rule.blank:
            part = part.amended(**{f"c{at}": f"if({fits}, NULL, c{at})" for at in layout.columns.get(rule.blank, ())})
        elif rule.mark:
            part = part.amended(**{rule.mark: f"{fits} OR {rule.mark}" if rule.mark in part.has else fits})
        elif rule.not_revenue and part.exist(fits):
            others = "not_revenue" if "not_revenue" in part.has else "NULL"
            part = part.amended(not_revenue=f"if({fits}, {literal(rule.not_revenue)}, {others})")
    return part


def _condition(layout: Layout, rule: RowRule) -> str:
    return " AND ".join([_fitting(layout, rule.when), *(f"NOT ({_fitting(layout, cells)})" for cells in rule.unless)])


def _fitting(layout: Layout, cells: Cells) -> str:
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
    """None if the table lacks it, or the operator said to leave it alone."""
    if column.startswith("@"):
        return f"c{layout.at(column[1:])}" if layout.has(column[1:]) else None
    at = names.find(layout.table.header, column)
    return None if at is None or at in layout.skipped else f"c{at}"
