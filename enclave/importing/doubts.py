"""Checks columns matched by name against their values. One that plainly is something else is kept as it is."""

from dataclasses import replace

from enclave.importing import dates, names, numbers, spellings, statuses
from enclave.importing.fields import FIELDS
from enclave.importing.findings import Findings
from enclave.importing.layouts import Layout
from enclave.importing.problems import shown

MOST_WORDS = 100
# Without these there is no amount, so a bad cell in them is for the operator to see.
_ESSENTIAL = ("quantity", "unit_price", "amount", "gross_amount", "price")


def confirmed(findings: Findings, layout: Layout, rows: str, remembered_statuses: frozenset[str]) -> Layout:
    columns = dict(layout.columns)
    told = remembered_statuses | set(map(names.key, findings.choices.statuses))
    for field, (index, *_) in layout.columns.items():
        kind = FIELDS[field].type
        trusted = (field in layout.chosen or layout.platform) and kind != "status"
        if trusted or field in _ESSENTIAL or kind not in ("status", "flag", *numbers.PARSERS):
            continue
        cell = spellings.without_time(f"c{index}") if kind == "flag" else f"c{index}"
        values = findings.staging.values(
            f"SELECT DISTINCT {cell} FROM {rows} WHERE c{index} IS NOT NULL LIMIT {MOST_WORDS + 1}"
        )
        values = sorted(value for value in values if value.lower() not in numbers.NO_VALUE)
        if not values:
            continue
        if field == "refund" and all(map(_is_yes_or_no, values)) and not layout.has("returned"):
            columns["returned"] = columns.pop(field)
        elif not _fits(field, values, told):
            del columns[field]
            if not FIELDS[field].also_kept or kind == "status":
                findings.notes.append(
                    f"{layout.table.name}: {shown(layout.title(field))} holds {shown(values[0])}, so it is not read as "
                    f"{shown(FIELDS[field].label)}."
                    + " --status WORD=cancelled says what a word means."
                    * (kind == "status")
                )
    # Net sales are net of refunds already.
    if "refund" not in layout.chosen and not layout.platform and names.key(layout.title("amount")).startswith("net"):
        columns.pop("refund", None)
    return replace(layout, columns=columns)


def _fits(field: str, values: list[str], told: frozenset[str]) -> bool:
    kind = FIELDS[field].type
    if kind == "status":
        return len(values) <= MOST_WORDS and any(names.key(word) in told or statuses.meaning(word) for word in values)
    if kind == "flag":
        return all(_is_yes_or_no(value) or statuses.meaning(value) or dates.parse(value) for value in values)
    return (all if FIELDS[field].tentative else any)(map(numbers.PARSERS[kind], values))


def _is_yes_or_no(value: str) -> bool:
    return value.lower() in statuses.YES + statuses.NO
