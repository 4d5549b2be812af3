"""The pane that shows the selected customer, and their orders."""

from dataclasses import dataclass
from functools import partial

from PySide6.QtWidgets import QLayout

from enclave.base import formats
from enclave.customers import profile
from enclave.customers.profile import Contact, CustomerOrder
from enclave.store import Reader
from enclave.ui.context import Context
from enclave.ui.details import details_form
from enclave.ui.table import Row
from enclave.ui.widgets import button, column, label, row

_ORDERS_SHOWN = 30


@dataclass(frozen=True)
class CustomerHistory:
    figures: Row
    contact: Contact
    purchases: list[CustomerOrder]
    favourites: list[str]


def history_of(db: Reader, customer: Row) -> CustomerHistory:
    key = customer["customer_id"]
    purchases = profile.purchases(db, key, _ORDERS_SHOWN + 1)
    return CustomerHistory(customer, profile.contact(db, key), purchases, profile.favourites(db, key))


def lay_out(context: Context, history: CustomerHistory) -> QLayout:
    figures = history.figures
    details = {**history.contact.details, "buys most": ", ".join(history.favourites) or None}
    left = column(
        label(history.contact.name, "heading", wrap=True),
        label(_rhythm(context, figures), "muted", wrap=True),
        details_form(details),
        None,
        spacing=6,
    )
    show_all = partial(context.view_wanted.emit, "orders", {"customer_id": figures["customer_id"]})
    right = column(row(label("Orders", "strong"), None, button("Show in Orders", show_all, "quiet")), spacing=4)
    for purchase in history.purchases[:_ORDERS_SHOWN]:
        right.addLayout(_purchase(context, purchase))
    if len(history.purchases) > _ORDERS_SHOWN:
        right.addWidget(label("The earlier ones are in Orders.", "muted"))
    right.addStretch(1)
    layout = row(left, right, spacing=28)
    layout.setContentsMargins(14, 10, 0, 10)
    layout.setStretch(0, 2)
    layout.setStretch(1, 3)
    return layout


def _rhythm(context: Context, figures: Row) -> str:
    if not figures["orders"]:
        return "No orders yet."
    said = f"{formats.counted(figures['orders'], 'order')} since {formats.day(figures['first_order'])}"
    if gap := figures["usual_gap"]:
        said += f", about every {formats.counted(gap, 'day')}" if gap > 1 else ", about every day"
    return f"{said}. {context.money(figures['spend'])} in all."


def _purchase(context: Context, purchase: CustomerOrder) -> QLayout:
    what = purchase.product or purchase.order_id or "Sale"
    what += f" and {purchase.lines - 1} more" * (purchase.lines > 1) + f" ({purchase.ending})" * bool(purchase.ending)
    day = label(formats.day(purchase.day), "muted")
    day.setMinimumWidth(84)
    layout = row(day, label(what, wrap=True), label(context.money(purchase.revenue)))
    layout.setStretch(1, 1)
    return layout
