"""Decides whether a column called "Discount" holds fractions, percentages or money, and what it comes off."""

from enclave.base.formats import shown
from enclave.importing import names
from enclave.importing.fields import DISCOUNT_FIELDS
from enclave.importing.findings import Findings, Part
from enclave.importing.layouts import Layout
from enclave.importing.neighbours import SUBTOTAL
from enclave.ingest.decisions import Answer, Unsettled

# What a line of the value `gross` is worth under each meaning of the bare number `d`.
_WORTH = {
    "fraction": "gross * (1 - d)",
    "percent": "gross * (1 - d / 100)",
    "money": "gross - sign(gross) * abs(d)",
    "money each": "gross - pieces * abs(d)",
}


def resolved(findings: Findings, part: Part) -> str:
    """The part's rows, with `discount` as a fraction, `discount_amount` as money, and `amount` after both."""
    rows = _in_known_units(findings, part)
    layout = part.layout
    if layout.has(*DISCOUNT_FIELDS) and _has_subtotal(layout):
        rows = _with_subtotals_discounted(findings, part, rows)
    return rows


def _has_subtotal(layout: Layout) -> bool:
    return "amount" not in layout.chosen and bool(SUBTOTAL.search(names.key(layout.title("amount"))))


def _with_subtotals_discounted(findings: Findings, part: Part, rows: str) -> str:
    """A subtotal comes before the discount in one shop's files, and after it in the next one's."""
    has = findings.staging.types(rows)
    offs = [f"nullif(abs({field}), 0)" for field in ("discount_amount", "order_discount") if field in has]
    off = f"coalesce({', '.join([*offs, *['amount * discount'] * ('discount' in has), '0'])})"
    proofs = [_comes_to(part.layout, f"amount - {off}", "order_total")] if "order_total" in has else []
    if {"quantity", "unit_price"} <= has.keys() and "order_discount" not in has:
        proofs.append("abs(amount - quantity * unit_price) < 0.011")
    discounted = f"FROM {rows} WHERE amount > 0 AND {off} > 0"
    if not any(findings.staging.value(f"SELECT avg(({proof})::INT) > 0.9 {discounted}") for proof in proofs):
        return rows
    findings.notes.append(
        f"{part.name}: {shown(part.layout.title('amount'))} is before the discount, which is taken off."
    )
    return findings.staging.amended(rows, amount=f"amount - {off}")


def _comes_to(layout: Layout, worth: str, total: str) -> str:
    """Whether the total is this worth, with or without the tax and the shipping."""
    tax, shipping = (f"coalesce({field}, 0)" if layout.has(field) else "0" for field in ("tax", "shipping"))
    added = dict.fromkeys(("0", tax, shipping, f"{tax} + {shipping}"))
    return "(" + " OR ".join(f"abs({worth} + {each} - {total}) < 0.011" for each in added) + ")"


def _in_known_units(findings: Findings, part: Part) -> str:
    staging, layout = findings.staging, part.layout
    field = next((name for name in ("discount_percent", "discount") if layout.has(name)), None)
    if field is None:
        return part.relation
    unit = f"{field}_unit"
    meaning = _meaning(findings, part, field)
    rate = {"fraction": field, "percent": f"abs({field}) / 100"}.get(meaning or "", "NULL")
    money = {"money": field, "money each": f"{field} * quantity"}.get(meaning or "", "NULL")
    columns = {"discount": f"(CASE {unit} WHEN '%' THEN abs({field}) / 100 WHEN '' THEN {rate} END)::DOUBLE"}
    in_money = money != "NULL" or staging.value(f"SELECT 1 FROM {part.relation} WHERE {unit} NOT IN ('', '%') LIMIT 1")
    if in_money and not layout.has("discount_amount"):
        columns["discount_amount"] = f"(CASE {unit} WHEN '%' THEN NULL WHEN '' THEN {money} ELSE {field} END)::DOUBLE"
    rows = findings.reject(
        part.loaded, part.relation, f"{columns['discount']} > 1", layout.title(field), field, "is more than 100%"
    )
    return staging.amended(rows, **columns)


def _meaning(findings: Findings, part: Part, field: str) -> str | None:
    staging, layout = findings.staging, part.layout
    bare = f"(SELECT *, {field} AS d FROM {part.relation} WHERE {field}_unit = '' AND {field} <> 0)"
    least, most = staging.row(f"SELECT min(d), max(d) FROM {bare}")
    if most is None:
        return "fraction"
    if field in layout.chosen and field == "discount_percent":
        return "percent"
    if proven := _by_arithmetic(findings, layout, bare):
        return proven
    if 0 < least < 1 and most <= 1:
        return "fraction"
    units = staging.values(f"SELECT DISTINCT {field}_unit FROM {part.relation} WHERE {field}_unit <> ''")
    if field == "discount_percent" or units == ["%"]:
        return "percent"
    if units or most < 0 or most > 100:
        return "money"
    title = layout.title(field)
    if layout.has("amount"):
        findings.notes.append(
            f"{part.name}: {shown(title)} could be percent or money, so it is left out. The stated amounts count."
        )
        return None
    raise Unsettled(
        f"{part.name}, column {shown(title)}: a discount of {most:g} could be a percentage or money.",
        *(
            Answer(label, f'--map "{title}={meant}"', part.choice(title, meant))
            for label, meant in ((f"{most:g}% off", "discount_percent"), (f"{most:g} off the line", "discount_amount"))
        ),
    )


def _by_arithmetic(findings: Findings, layout: Layout, discounted: str) -> str | None:
    """The meaning under which a value before the discount gives the one after it, on most rows."""
    pieces = "quantity" if layout.has("quantity") else "1"
    for before, after, fields in (
        ("quantity * unit_price", "amount", ("quantity", "unit_price")),
        ("gross_amount", "amount", ("gross_amount",)),
        ("amount", "order_total", ("amount",)),
        ("quantity * unit_price", "order_total", ("quantity", "unit_price")),
    ):
        if all(map(layout.has, (*fields, after))):
            tests = ", ".join(f"avg({_comes_to(layout, worth, after)}::INT)" for worth in _WORTH.values())
            rows = f"(SELECT *, {before} AS gross, {pieces} AS pieces FROM {discounted})"
            shares = dict(zip(_WORTH, findings.staging.row(f"SELECT {tests} FROM {rows}"), strict=True))
            best = max(shares, key=lambda meaning: shares[meaning] or 0)
            if (shares[best] or 0) > 0.5:
                return best
    return None
