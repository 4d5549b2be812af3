"""Asks about money columns whose values speak against their names, where no other column can settle it."""

from collections.abc import Callable

from enclave.base.formats import shown
from enclave.importing import extras, layouts, names
from enclave.importing.findings import Findings, Part
from enclave.ingest.batch import EXTRA
from enclave.ingest.decisions import Answer, Unsettled

# Most files clear themselves of a suspicion within their first rows.
FIRST_ROWS = 5_000
_GOODS = "coalesce(product_id, category)"


def require_plain_meanings(findings: Findings, part: Part, lines: str, has: set[str]) -> None:
    layout = part.layout
    guessed = layout.columns.keys() - layout.chosen
    if "amount" in guessed and "order_id" in has and _holds(findings, lines, _repeats_order_total):
        raise _ask(
            part, "amount", "is the same on every line of an order",
            order_total="It is the whole order's total", amount="It is each line's own amount",
        )  # fmt: skip
    bare_price = "unit_price" in guessed and names.key(layout.title("unit_price")) in (
        "price",
        "preis",
        "prix",
        "precio",
    )
    if bare_price and "quantity" in has and "amount" not in has and _holds(findings, lines, _grows_with_quantity):
        raise _ask(
            part, "unit_price", "rises in step with the quantity",
            amount="It is the whole line's amount", unit_price="It is the price of one piece",
        )  # fmt: skip


def one_piece_each(findings: Findings, part: Part, lines: str) -> str:
    """For lines with no amount and no quantity. Outside an order, or beside what may be a count, that is not sure."""
    types = findings.staging.types(lines)
    counts = [
        name
        for name, kind in findings.staging.types(part.relation).items()
        if name.startswith(EXTRA) and not extras.is_code(name[1:]) and kind == "BIGINT"
    ]
    if counts or "order_id" not in types:
        if not part.layout.has("unit_price"):
            raise layouts.missing_column(part.layout, "amount or the quantity")
        finding = "has no quantity beside it. If a column is one, say so with --map COLUMN=quantity"
        raise _ask(part, "unit_price", finding, amount="Each row is one sale, worth this price")
    findings.notes.append(f"{part.name} has no quantities, so each row counts as one piece.")
    return findings.staging.amended(lines, quantity="1::DOUBLE")


def _holds(findings: Findings, lines: str, test: Callable[[str], str]) -> bool:
    first = f"(FROM {lines} LIMIT {FIRST_ROWS})"
    return all(findings.staging.value(test(rows)) for rows in (first, lines))


def _repeats_order_total(lines: str) -> str:
    """A shop with one price for everything also has orders of like lines, but there a piece always costs the same."""
    return f"""
        SELECT bool_and(alike) AND (count(*) > 1 OR bool_or(counted))
           AND (SELECT count(DISTINCT ({_GOODS}, round(amount / coalesce(quantity, 1), 2))) > count(DISTINCT [{_GOODS}])
                FROM {lines} WHERE amount > 0)
        FROM (SELECT min(amount) = max(amount) AND count(amount) > 1 AS alike, count(quantity) > 0 AS counted
              FROM {lines}
              WHERE order_id IS NOT NULL GROUP BY order_id HAVING min({_GOODS}) < max({_GOODS}))
    """


def _grows_with_quantity(lines: str) -> str:
    return f"""
        SELECT avg(in_step::INT) > 0.8
        FROM (SELECT max(unit_price / quantity) < 1.02 * min(unit_price / quantity) AS in_step FROM {lines}
              WHERE quantity > 0 AND unit_price > 0 AND {_GOODS} IS NOT NULL
              GROUP BY {_GOODS} HAVING max(quantity) > 1.2 * min(quantity))
    """


def _ask(part: Part, field: str, finding: str, **labels: str) -> Unsettled:
    title = part.layout.title(field)
    return Unsettled(
        f"{part.name}: {shown(title)} {finding}.",
        *(Answer(label, f'--map "{title}={meant}"', part.choice(title, meant)) for meant, label in labels.items()),
    )
