"""Checks columns matched by name against their values. One that plainly is something else is kept as it is."""

import re
from dataclasses import replace

from enclave.base.formats import shown
from enclave.importing import dates, matching, names, numbers, spellings, statuses
from enclave.importing.fields import FIELDS, KEEP, PRODUCT_FIELDS
from enclave.importing.findings import Findings
from enclave.importing.layouts import Layout
from enclave.importing.matching import Columns

MOST_WORDS = 100
# Without these there is no amount, so a bad cell in them is for the operator to see.
_ESSENTIAL = ("quantity", "unit_price", "amount", "gross_amount", "price")
_REPLACEABLE = frozenset(
    {"order_id", "order_date", "status", "sku", "quantity", "unit_price", "amount", "price", "stock"}
)
_SALUTATION = re.compile(r"(?i)(mr|mrs|ms|miss|dr|prof|herr|frau|mme|mlle|monsieur|madame)\.?")


def confirmed(findings: Findings, layout: Layout, rows: str, remembered_statuses: frozenset[str]) -> Layout:
    layout = _with_second_choices(findings, layout, rows)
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
        if field == "line_no" and not _fits(field, values, told):
            del columns[field]  # lines are numbered anyway
        elif field == "refund" and all(map(_is_yes_or_no, values)) and not layout.has("returned"):
            columns["returned"] = columns.pop(field)
        elif field == "returned" and not _fits(field, values, told) and all(map(str.isdecimal, values)):
            columns.setdefault("returned_quantity", columns.pop(field))
        elif not _fits(field, values, told):
            del columns[field]
            if not FIELDS[field].also_kept or kind == "status":
                findings.notes.append(
                    f"{layout.table.name}: {shown(layout.title(field))} holds {shown(values[0])}, so it is not read as "
                    f"{shown(FIELDS[field].label)}."
                    + " --status WORD=cancelled says what a word means."
                    * (kind == "status")
                )
    _confirm_labels(findings, layout, rows, columns)
    # Net sales are net of refunds already.
    if "refund" not in layout.chosen and not layout.platform and names.key(layout.title("amount")).startswith("net"):
        columns.pop("refund", None)
        columns.pop("returned_quantity", None)
    return replace(layout, columns=columns)


def _with_second_choices(findings: Findings, layout: Layout, rows: str) -> Layout:
    """A column that is empty, or says only whether there is stock, gives way to the next one named for its field."""
    if layout.platform:
        return layout
    columns = dict(layout.columns)
    free = [name if layout.field_of(at) == KEEP else "" for at, name in enumerate(layout.table.header)]
    seconds = matching.by_usual_names(free, layout.kind)
    for field in (columns.keys() & seconds.keys() & _REPLACEABLE) - layout.chosen:
        cell = f"c{layout.columns[field][0]}"
        says = f"{cell} IS NOT NULL"
        if field == "stock" and names.key(layout.title(field)) in ("instock", "enstock", "available"):
            says = rf"regexp_matches({cell}, '[2-9]|\d\d')"
        if not findings.staging.value(f"SELECT 1 FROM {rows} WHERE {says} LIMIT 1"):
            columns[field] = seconds[field]
    return replace(layout, columns=columns)


def _confirm_labels(findings: Findings, layout: Layout, rows: str, columns: Columns) -> None:
    """Any text fits these fields, but some is plainly another's."""

    def titled(field: str, titles: str) -> bool:
        guessed = not layout.platform and field not in layout.chosen
        return guessed and names.key(layout.title(field)) in names.keys(titles)

    def values(field: str) -> list[str]:
        cell = f"c{layout.columns[field][0]}"
        sql = f"SELECT DISTINCT {cell} FROM {rows} WHERE {cell} IS NOT NULL LIMIT {MOST_WORDS}"
        return findings.staging.values(sql) or [""]

    if layout.kind == "orders":
        # Two letters are Oklahoma.
        if titled("region", "state") and all(len(word) > 2 and statuses.meaning(word) for word in values("region")):
            columns.setdefault("status", columns.pop("region"))
        counts = "items, products, line item, order line item" + ", item" * layout.has("sku", "product_id")
        is_count = titled("product", counts) and all(re.fullmatch(r"\d{1,3}", text) for text in values("product"))
        if is_count or (
            titled("product", "title, titel, titre") and any(map(_SALUTATION.fullmatch, values("product")))
        ):
            del columns["product"]
        elif titled("product", "name, nom, nombre") and _varies_within_products(findings, layout, rows):
            columns.setdefault("customer_name", columns.pop("product"))
    # A bare date may be the day on which a product was added. It is a count's if products recur with other dates.
    if titled("counted_on", "date, datum, fecha") and not (layout.has("stock") and _recur(findings, layout, rows)):
        del columns["counted_on"]


def _varies_within_products(findings: Findings, layout: Layout, rows: str) -> bool:
    """A product keeps its name from line to line. Its buyers' names change."""
    product, name = (layout.columns.get("sku") or layout.columns["product_id"])[0], layout.columns["product"][0]
    varies = f"""SELECT min(c{name}) < max(c{name}) AS varies FROM {rows} WHERE c{product} IS NOT NULL
                 GROUP BY c{product} HAVING count(*) > 1"""
    return bool(findings.staging.value(f"SELECT avg(varies::INT) > 0.5 FROM ({varies})"))


def _recur(findings: Findings, layout: Layout, rows: str) -> bool:
    fields = sorted(layout.columns.keys() & {*PRODUCT_FIELDS, "variant", "location"})
    which, day = ", ".join(f"c{layout.columns[field][0]}" for field in fields), f"c{layout.columns['counted_on'][0]}"
    return bool(findings.staging.value(f"SELECT 1 FROM {rows} GROUP BY {which} HAVING min({day}) < max({day}) LIMIT 1"))


def _fits(field: str, values: list[str], told: frozenset[str]) -> bool:
    kind = FIELDS[field].type
    if kind == "status":
        return len(values) <= MOST_WORDS and any(names.key(word) in told or statuses.meaning(word) for word in values)
    if kind == "flag":
        return all(_is_yes_or_no(value) or statuses.meaning(value) or dates.parse(value) for value in values)
    parsed = map(numbers.PARSERS[kind], values)
    return (all if FIELDS[field].tentative else any)(each and (each.unit != "%" or kind == "rate") for each in parsed)


def _is_yes_or_no(value: str) -> bool:
    return value.lower() in statuses.YES + statuses.NO
