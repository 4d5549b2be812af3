"""Gets a purchase order to its supplier: as a file, or as the draft of an email. Enclave itself sends nothing."""

from email.message import EmailMessage
from email.policy import SMTP
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QWidget

from enclave.base import formats, home
from enclave.base.errors import EnclaveError
from enclave.base.exporting import replacing, write_table
from enclave.inventory import purchase_orders
from enclave.purchasing.delivery import Delivery
from enclave.store import Profile, Reader
from enclave.ui.context import Context
from enclave.ui.file_dialogs import TABLE_FILES, choose_new_file
from enclave.ui.prompts import inform
from enclave.ui.restock.pdf import Letter, as_pdf

_HEADINGS = (
    "Purchase order", "Supplier", "Supplier's SKU", "SKU", "Product", "Quantity", "Unit cost", "Amount",
    "Currency", "Due",
)  # fmt: skip


def read_letter(db: Reader, number: int) -> Letter:
    order = purchase_orders.get(db, number)
    if not order.lines:
        raise EnclaveError(f"{order.id} is cancelled, so there is nothing to send.")
    return Letter(order, db.load(Profile), db.load(Delivery).confirmed_lines)


def save_as(context: Context, parent: QWidget, number: int) -> None:
    def ask(letter: Letter) -> None:
        def start(path: Path) -> None:
            context.work(context, lambda: save(letter, path), lambda _: context.tell(f"Saved {path}"))

        choose_new_file(parent, letter.order.file_stem, {"PDF": "pdf", **TABLE_FILES}, start)

    context.read(parent, lambda db: read_letter(db, number), ask)


def draft_email(context: Context, parent: QWidget, number: int) -> None:
    def show(path: Path) -> None:
        if QDesktopServices.openUrl(QUrl.fromLocalFile(path)):
            context.tell("The draft is in your email program. Once you have sent it, mark the order as sent.")
        else:
            inform(
                parent,
                "No email program opened the draft",
                f"It is saved as {path}. You can also save the PDF, and attach it yourself.",
            )

    context.read(parent, lambda db: write_draft(read_letter(db, number)), show)


def save(letter: Letter, path: Path) -> None:
    """Writes a table if the file's extension is .csv or .xlsx, and otherwise a PDF."""
    order, currency = letter.order, letter.shop.currency
    if path.suffix.lower().removeprefix(".") not in TABLE_FILES.values():
        with replacing(path) as draft:
            draft.write_bytes(as_pdf(letter))
        return
    rows = (
        [
            *(order.id, line.supplier, line.supplier_sku, line.own_sku, line.name, line.ordered, line.unit_cost),
            *(None if line.unit_cost is None else line.ordered * line.unit_cost, currency, line.due_on),
        ]
        for line in order.lines
    )
    write_table(path, _HEADINGS, rows)


def write_draft(letter: Letter) -> Path:
    """Writes the draft as an .eml file, because a mailto: link cannot carry an attachment."""
    order, shop, message = letter.order, letter.shop, EmailMessage(SMTP)
    if order.supplier and (addresses := order.supplier.email_addresses):
        message["To"] = ", ".join(addresses)
    message["Subject"] = " ".join(f"Purchase order {order.id} from {shop.name}".split())
    # These headers make Outlook, Thunderbird and Apple Mail open the message as a draft.
    message["X-Unsent"], message["X-Uniform-Type-Identifier"] = "1", "com.apple.mail-draft"
    greeting = f"Hello {order.supplier.contact}," if order.supplier and order.supplier.contact else "Hello,"
    due = f" We expect it by {formats.day(order.due_on)}." if order.due_on else ""
    request = f"Our purchase order {order.id} is attached. Please confirm it.{due}"
    message.set_content(f"{greeting}\n\n{request}\n\nThank you,\n{shop.name}\n")
    message.add_attachment(as_pdf(letter), "application", "pdf", filename=f"{order.file_stem}.pdf")
    (folder := home.folder() / "drafts").mkdir(exist_ok=True)
    with replacing(path := folder / f"{order.file_stem}.eml") as draft:
        draft.write_bytes(message.as_bytes())
    return path
