"""The pane for the selected restock order: who raised it and why, its steps so far, and when it is due."""

from datetime import date

from PySide6.QtCore import QDate
from PySide6.QtWidgets import QLayout

from enclave.base import clock, formats
from enclave.base.callers import OPERATOR
from enclave.base.formats import exact_money
from enclave.inventory import RestockOrder, restock, wording
from enclave.inventory.history import Entry
from enclave.ui.context import Context
from enclave.ui.day_field import day_field
from enclave.ui.prompts import Dialog
from enclave.ui.widgets import button, column, form, label, row


def lay_out(context: Context, order: RestockOrder, steps: list[Entry]) -> QLayout:
    currency = context.profile.currency
    terms = formats.number(order.quantity)
    if order.unit_cost is not None:
        terms += f" × {exact_money(order.unit_cost, currency)} = {context.money(order.cost)}"
    if 0 < order.received < order.quantity:
        terms += f" · {formats.number(order.received)} received"
    actions = row(button("Show product", lambda: context.view_wanted.emit("products", {"show": [order.product_id]})))
    if order.is_open:
        actions.addWidget(button("Change due day…", lambda: _ask_due_day(context, order)))
    actions.addStretch(1)
    about = column(
        label(f"{order.id} · {order.name}", "heading", wrap=True),
        label(" · ".join(filter(None, [order.product_id, order.supplier, terms])), "muted", wrap=True),
        label(order.reason or "", wrap=True),
        None,
        actions,
        spacing=5,
    )
    told = [(order.raised_at, f"Raised by {'you' if order.raised_by == OPERATOR.name else order.raised_by}")]
    told += [(step.changed_at, wording.described(step, currency)) for step in steps if step.kind != "raised"]
    timeline = form((formats.day(clock.local(moment)), label(text, wrap=True)) for moment, text in told)
    timeline.setVerticalSpacing(4)
    layout = row(about, column(timeline, None), spacing=28)
    layout.setContentsMargins(14, 14, 0, 10)
    layout.setStretch(0, 4)
    layout.setStretch(1, 3)
    return layout


def _ask_due_day(context: Context, order: RestockOrder) -> None:
    dialog = Dialog(context.window, f"When is {order.id} due?")
    due = order.due_on or clock.today()
    field = day_field()
    field.setDate(QDate(due.year, due.month, due.day))

    def save() -> None:
        day = date(field.date().year(), field.date().month(), field.date().day())
        context.write(dialog, lambda db: restock.reschedule(db, order.number, day), lambda _: dialog.accept())

    hint = label(
        "A delivery due later than twice the lead time does not keep a product from being low.", "muted", wrap=True
    )
    dialog.lay_out(form([("Due", field)]), hint, dialog.answers("Save", save))
    dialog.open()
