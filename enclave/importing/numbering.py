"""Tells apart the orders that share a number, as receipts do where each till starts again every day."""

import re

from enclave.importing import names
from enclave.importing.fields import KEEP
from enclave.importing.layouts import Layout
from enclave.ingest.recognition import key
from enclave.ingest.staging import Staging

_TILL = re.compile(
    "(sales|pos)?(till|register|cashregister|terminal|store|shop|branch|outlet|location|storelocation|kasse|kassen"
    "|filiale|caisse|magasin|boutique|caja|tienda|sucursal)(id|no|nr|number|nummer|code|name)?"
)


def till_columns(layout: Layout) -> list[int]:
    """The columns that say where an order was taken. A platform numbers all its tills' orders together."""
    if layout.platform or layout.kind != "orders":
        return []
    header = enumerate(layout.table.header)
    return [index for index, name in header if layout.field_of(index) == KEEP and _TILL.fullmatch(names.key(name))]


def reused_numbers(staging: Staging, lines: str, number: str) -> str:
    """A table of the `number`s, an SQL expression, that stand for sales on several days or at several tills.

    One order may span those too, if a customer or a platform vouches for it. A credit may come on any day.
    """
    has = staging.types(lines)
    is_credit = [f"{field} < 0" for field in ("amount", "quantity") if field in has] + ["is_credit"] * (
        "is_credit" in has
    )
    voucher = "coalesce(customer_id, if(has_own_numbers, '', NULL))"
    return staging.table(f"""
        SELECT {number} AS reused FROM {lines}
        WHERE order_id IS NOT NULL AND ({" OR ".join([*is_credit, "false"])}) IS NOT TRUE GROUP BY ALL
        HAVING (min(order_date) < max(order_date) OR min(hash(till)) < max(hash(till)))
           AND (count({voucher}) < count(*) OR min(hash({voucher})) < max(hash({voucher})))
    """)


def instance(reused: str, number: str) -> str:
    """SQL for what sets a line's order apart from others with its number, or NULL if there are none."""
    return f"CASE WHEN {number} IN (FROM {reused}) THEN {key('till', 'order_date')} END"
