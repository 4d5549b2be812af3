"""Saves each supplier's purchase order as a PDF to send and a CSV to import."""

import html
import itertools
from collections.abc import Iterable, Sequence
from pathlib import Path

from PySide6.QtGui import QFont, QPageSize, QPdfWriter, QTextDocument
from PySide6.QtWidgets import QWidget

from enclave.base import formats
from enclave.base.exporting import replacing, write_table
from enclave.base.formats import exact_money
from enclave.inventory import RestockOrder
from enclave.inventory.purchase_orders import PurchaseOrder, purchase_orders
from enclave.purchasing.delivery import Delivery
from enclave.ui.context import Context
from enclave.ui.file_dialogs import choose_folder

_HEADINGS = (
    "Purchase order", "Supplier", "Reference", "SKU", "Product", "Quantity", "Unit cost", "Amount", "Currency", "Due"
)  # fmt: skip
_STYLE = """
    h1 { font-size: 20pt; margin: 0; }
    .muted { color: #63656f; }
    .line { border-bottom: 1px solid #d8d8de; }
    .head { border-bottom: 1px solid #1b1c20; color: #63656f; }
"""


def export_purchase_orders(context: Context, owner: QWidget, numbers: Sequence[int]) -> None:
    def ask(orders: list[PurchaseOrder]) -> None:
        title = f"Folder for {formats.counted(len(orders), 'purchase order')}"
        choose_folder(owner, title, lambda folder: context.work(owner, lambda: save_all(orders, folder), context.tell))

    context.read(owner, lambda db: purchase_orders(db, numbers, db.load(Delivery).confirmed_address), ask)


def save_all(orders: Sequence[PurchaseOrder], folder: Path) -> str:
    """Never overwrites a file, since an earlier version may be the one that was sent."""
    stems = []
    for order in orders:
        stems.append(stem := _free_stem(folder, order.file_stem))
        _write_pdf(order, folder / f"{stem}.pdf")
        write_table(folder / f"{stem}.csv", _HEADINGS, (_csv_row(order, line) for line in order.lines))
    saved = stems[0] if len(stems) == 1 else formats.counted(len(stems), "purchase order")
    return f"Saved {saved} as PDF and CSV in {folder}."


def _free_stem(folder: Path, stem: str) -> str:
    stems = itertools.chain([stem], (f"{stem} ({copy})" for copy in itertools.count(2)))
    return next(free for free in stems if not any((folder / f"{free}.{kind}").exists() for kind in ("pdf", "csv")))


def _csv_row(order: PurchaseOrder, line: RestockOrder) -> list[object]:
    figures = [line.quantity, line.unit_cost, line.cost, order.shop.currency, line.due_on]
    return [order.id, order.supplier, line.id, line.product_id, line.name, *figures]


def _write_pdf(order: PurchaseOrder, path: Path) -> None:
    document = QTextDocument()
    document.setDefaultFont(QFont("Inter", 9))
    document.setDefaultStyleSheet(_STYLE)
    document.setHtml(_html(order))
    with replacing(path) as draft:
        writer = QPdfWriter(str(draft))
        writer.setTitle(f"Purchase order {order.id}")
        writer.setCreator("Enclave")
        writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
        document.print_(writer)


def _html(order: PurchaseOrder) -> str:
    currency = order.shop.currency
    lines = (
        [
            line.id,
            line.product_id,
            line.name,
            formats.day(line.due_on),
            formats.number(line.quantity),
            exact_money(line.unit_cost, currency),
            formats.money(line.cost, currency),
        ]
        for line in order.lines
    )
    total = formats.money(order.total if order.unpriced < len(order.lines) else None, currency)
    unpriced = (
        f"The total leaves out {formats.counted(order.unpriced, 'line')} without a cost." if order.unpriced else ""
    )
    address = f"<br>Deliver to: {html.escape(order.deliver_to)}" if order.deliver_to else ""
    return f"""
        <h1>Purchase order</h1>
        <p class="muted">{order.id} · {formats.day(order.day)}</p>
        <table width="100%" style="margin: 14px 0 22px"><tr>
            <td width="50%"><span class="muted">From</span><br><b>{html.escape(order.shop.name)}</b>{address}</td>
            <td><span class="muted">To</span><br><b>{html.escape(order.supplier or formats.MISSING)}</b></td>
        </tr></table>
        <table width="100%" cellpadding="5" style="border-collapse: collapse">
            <thead>{_row(["Reference", "SKU", "Product", "Due", "Quantity", "Unit cost", "Amount"], "head")}</thead>
            {"".join(_row(cells, "line") for cells in lines)}
            <tr><td colspan="6" align="right"><b>Total</b></td><td align="right"><nobr><b>{total}</b></nobr></td></tr>
        </table>
        <p class="muted">Amounts are without shipping and tax. {unpriced}</p>
    """


def _row(cells: Iterable[str], style: str) -> str:
    whole, wrapped, figure = "nowrap", "", 'nowrap align="right"'
    layouts = (whole, wrapped, wrapped, whole, figure, figure, figure)
    tags = (f'<td class="{style}" {how}>{html.escape(cell)}</td>' for cell, how in zip(cells, layouts, strict=True))
    return f"<tr>{''.join(tags)}</tr>"
