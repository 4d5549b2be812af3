"""Decides whether a column called "Discount" holds fractions, percentages or money."""

from enclave.importing.choices import Answer, Unsettled
from enclave.importing.findings import Findings, Part
from enclave.importing.problems import shown

# What a line is worth under each meaning of the bare number `d`.
_WORTH = {
    "fraction": "quantity * unit_price * (1 - d)",
    "percent": "quantity * unit_price * (1 - d / 100)",
    "money": "quantity * unit_price - abs(d)",
    "money each": "quantity * (unit_price - abs(d))",
}


def resolved(findings: Findings, part: Part) -> str:
    """The part's rows, with `discount` as a fraction and `discount_amount` as money."""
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
    if all(map(layout.has, ("amount", "quantity", "unit_price"))):
        tests = ", ".join(f"avg((abs({worth} - amount) < 0.011)::INT)" for worth in _WORTH.values())
        shares = dict(zip(_WORTH, staging.row(f"SELECT {tests} FROM {bare}"), strict=True))
        best = max(shares, key=lambda meaning: shares[meaning] or 0)
        if (shares[best] or 0) > 0.5:
            return best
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
            Answer(label, f'--map "{title}={meant}"', {"columns": {f"{part.name}:{title}": meant}})
            for label, meant in ((f"{most:g}% off", "discount_percent"), (f"{most:g} off the line", "discount_amount"))
        ),
    )
