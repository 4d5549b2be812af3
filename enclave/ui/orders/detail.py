"""The pane that shows the whole order of the selected line, with its customer."""

from dataclasses import dataclass

from PySide6.QtWidgets import QLayout

from enclave.base import formats
from enclave.customers.profile import Contact, contact
from enclave.ingest.sources import UNNAMED
from enclave.store import Reader
from enclave.store.columns import columns
from enclave.ui.context import Context
from enclave.ui.details import details_form
from enclave.ui.table import Row
from enclave.ui.widgets import column, label, row

_LINES_SHOWN = 100


@dataclass(frozen=True)
class ShownOrder:
    line: Row
    lines: list[Row]
    customer: Contact | None
    imported: list[str]


def order_of(db: Reader, line: Row) -> ShownOrder:
    lines: list[Row] = db.records(dict, "SELECT * FROM orders WHERE order_id = ? ORDER BY line_no", [line["order_id"]])
    customer = contact(db, line["customer_id"]) if line["customer_id"] else None
    imported = [found.name for found in columns(db, "orders") if found.role == "imported"]
    return ShownOrder(line, lines or [line], customer, imported)


def lay_out(context: Context, order: ShownOrder) -> QLayout:
    line = order.line
    source = line["source"] != UNNAMED and line["source"]
    about = filter(None, [formats.day(line["order_date"]), source, line["channel"], line["country"], line["region"]])
    left = column(
        label(f"Order {line['order_id']}" if line["order_id"] else "Sale", "heading", wrap=True),
        label(" · ".join(dict.fromkeys(about)), "muted", wrap=True),
        *(_line(context, other) for other in order.lines[:_LINES_SHOWN]),
        spacing=5,
    )
    if len(order.lines) > _LINES_SHOWN:
        left.addWidget(label(f"and {formats.counted(len(order.lines) - _LINES_SHOWN, 'more line')}", "muted"))
    revenue = context.money(sum(other["revenue"] for other in order.lines))
    left.addLayout(row(label("Revenue", "strong"), None, label(revenue, "strong")))
    left.addStretch(1)
    buyer = (
        {"customer": order.customer.name, **order.customer.details} if order.customer else {"customer": "Not recorded"}
    )
    details = details_form(buyer | {name: line.get(name) for name in order.imported})
    layout = row(left, column(details, None), spacing=28)
    layout.setContentsMargins(14, 14, 0, 10)
    layout.setStretch(0, 1)
    layout.setStretch(1, 1)
    return layout


def _line(context: Context, line: Row) -> QLayout:
    words = f"{formats.number(line['quantity'])} × " if line["quantity"] is not None else ""
    words += line["product"] or line["product_id"] or "Sale"
    notes = [f"{formats.percent(line['discount'])} off"] if line["discount"] else []
    notes += [line["status"]] if line["status"] != "completed" else []
    layout = row(
        label(f"{words} ({', '.join(notes)})" if notes else words, wrap=True), label(context.money(line["amount"]))
    )
    layout.setStretch(0, 1)
    return layout
