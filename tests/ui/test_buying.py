"""From the plan to the delivery, with the mouse and the keyboard."""

import csv
import email.policy
from datetime import timedelta
from decimal import Decimal
from pathlib import Path

import pytest
from PySide6.QtCore import QObject, Qt, QUrl, Slot
from PySide6.QtGui import QDesktopServices
from PySide6.QtPdf import QPdfDocument
from PySide6.QtWidgets import QDateEdit, QLineEdit

from enclave.ingest import identities
from enclave.inventory import BY_HAND, RestockLine, purchase_orders, raise_orders, suppliers
from enclave.inventory.suppliers import Supplier
from enclave.purchasing.delivery import Delivery
from enclave.store import Profile
from enclave.ui.restock import sending
from enclave.ui.restock.order import OrderDialog
from enclave.ui.restock.plan import PlanDialog
from enclave.ui.restock.receipt import ReceiptDialog
from enclave.ui.theme import theme
from tests.inventory.shops import NEWEST, add_product, order, sell

KILN = Supplier("Kiln Co", 10, Decimal(5000), "Sam", "orders@kiln.test", None, "2 Clay Lane\nStoke", "Net 30")


def pottery(db):
    for product_id, name, stock, supplier in (
        ("A", "Mug", 60, "Kiln Co"),
        ("B", "Bowl", 90, "Kiln Co"),
        ("C", "Tray", 0, "Woods"),
    ):
        add_product(db, product_id, name=name, stock=stock, supplier=supplier, price=20, unit_cost=8)
        sell(db, product_id, range(140), quantity=2)
    add_product(db, "D", name="Jug", stock=5, supplier="Kiln Co", unit_cost=3)
    db.insert("offers", product_id="A", name="Mug", supplier="Kiln Co", price=10, pack_size=12, supplier_sku="K-1")
    suppliers.save(db, KILN, was="Kiln Co")


def pages_of(path):
    document = QPdfDocument()
    document.load(str(path))
    pages = [" ".join(document.getAllText(page).text().split()) for page in range(document.pageCount())]
    document.close()
    return pages


class EmailProgram(QObject):
    opened = None

    @Slot(QUrl)
    def open(self, url):
        self.opened = Path(url.toLocalFile())


@pytest.fixture
def email_program():
    QDesktopServices.setUrlHandler("file", program := EmailProgram(), "open")
    yield program
    QDesktopServices.unsetUrlHandler("file")


def test_plan_order_edit_send_and_receive_in_part(shop, email_program, tmp_path):
    app = shop(pottery)
    app.click("Restock orders", app.workspace.sidebar)
    app.sees("No purchase orders yet")
    app.click("Plan a buy…")
    plan = app.dialog(PlanDialog)
    app.pick("Cover me", "for")
    app.qtbot.keyClick(app.type("Weeks", "10"), Qt.Key.Key_Tab)
    app.until(lambda: plan.suppliers.count() == 2 and plan.grid.cells.rows[0].until == NEWEST + timedelta(70))
    app.qtbot.keyClick(plan.suppliers, Qt.Key.Key_Home)
    app.qtbot.keyClick(plan.suppliers, Qt.Key.Key_Space)  # Woods has the most at stake, and is left for later
    app.qtbot.keyClick(plan.suppliers, Qt.Key.Key_Down)
    app.sees("Mug  ·  Expected to sell by 9 Jun 2025: 140")
    app.sees("the forecasts know no seasons")
    app.sees("under Kiln Co's minimum order of $5,000.00")
    app.type_in(plan.grid, "Mug", "Quantity", "100")
    app.type_in(plan.grid, "Bowl", "Quantity", "many")
    app.click("Make the purchase orders")
    app.sees("Write the quantity like")
    app.type_in(plan.grid, "Bowl", "Quantity", "50")
    app.click("Make the purchase orders")
    app.sees("1 open order · $1,400.00 still to come · 1 not sent")

    view = app.workspace.native_views["restock"]
    app.type("Search orders and their products", "k-1 kiln")
    app.click_row(view.table, 0)
    app.click("Open…")
    document = app.dialog(OrderDialog)
    app.click("Add a product…")
    app.pick("Product", "Jug · D")
    app.type("Quantity", "6")
    app.click("Add")
    app.sees("3 lines · $1,418.00", document)
    app.qtbot.keyClick(app.type_in(document.grid, "Bowl", "Unit cost", "7.5"), Qt.Key.Key_Return)
    app.until(lambda: document.grid.current().name == "Jug")  # Enter goes on to the next line
    app.click("Remove the line")
    app.sees("2 lines · $1,375.00")
    app.type_in(document.grid, "Mug", "Quantity", "120")
    app.type("Notes for the supplier", "Ring the bell")
    app.click("Email…")
    draft = email.message_from_bytes(app.until(lambda: email_program.opened).read_bytes(), policy=email.policy.default)
    assert (draft["To"], draft["Subject"]) == ("orders@kiln.test", "Purchase order PO-1 from Corner Shop")
    (attached,) = draft.iter_attachments()
    (tmp_path / "sent.pdf").write_bytes(attached.get_content())
    (page,) = pages_of(tmp_path / "sent.pdf")
    assert all(
        part in page for part in ["PO-1", "K-1 A Mug 120 $10.00 $1,200.00", "$1,575.00", "Net 30", "Ring the bell"]
    ), page
    assert app.rows("SELECT status FROM purchase_orders") == [("raised",)]
    app.click("Mark as sent")
    app.sees("Kiln Co · Sent")

    app.click("Receive…")
    receipt = app.dialog(ReceiptDialog)
    app.type("Location", "Back room")
    app.type_in(receipt.grid, "Mug", "Arrived", "121")
    app.click("Receive")
    app.sees("Only 120 of Mug are outstanding")
    app.type_in(receipt.grid, "Mug", "Arrived", "60")
    app.click("Receive")
    app.sees("Part received", document)
    assert app.rows("SELECT stock, on_order, unit_cost FROM products WHERE product_id = 'A'") == [(120, 60, 9)]
    assert app.rows("SELECT product_id, stock FROM stock_levels WHERE location = 'Back room' ORDER BY 1") == [
        ("A", 60),
        ("B", 50),
    ]
    app.click("Cancel the order…")
    app.click("Cancel the order")
    app.sees("Kiln Co · Received", document)


def test_a_postponed_delivery_makes_the_product_low_again(shop):
    def fill(db):
        add_product(db, stock=0, reorder_level=5, lead_time_days=7)
        order(db, 5)

    app = shop(fill)
    app.page_click("button", "PO-1")
    app.click("Due day…", app.dialog(OrderDialog))
    day = app.find("Due", QDateEdit)
    day.setCurrentSection(QDateEdit.Section.YearSection)
    app.qtbot.keyClick(day, Qt.Key.Key_Up)
    app.click("Save")
    app.until(lambda: len(app.dialogs()) == 1)
    assert app.call("list_low_stock")["products"][0]["due_too_late"] == 5


def test_type_a_supplier_add_a_product_edit_several_and_overrule_a_forecast(shop):
    def save(verb):
        app.click(verb, app.dialog())
        app.until(lambda: not app.dialogs())

    def choose(text):
        menu = app.find("Edit").menu()
        menu.aboutToShow.emit()
        next(action for action in menu.actions() if action.text() == text).trigger()

    app = shop(pottery)
    app.click("Restock orders", app.workspace.sidebar)
    app.open_tab("Orders or suppliers", "Suppliers")
    app.click("Add a supplier…")
    app.type("Name", "<b>Glass</b>", app.dialog())
    app.type("Email", "nobody")
    app.click("Save")
    app.sees("Write the email like")
    app.type("Email", "hello@glass.test")
    app.type("Lead time (days)", "21")
    save("Save")

    app.click("Products", app.workspace.sidebar)
    products = app.workspace.native_views["products"]
    app.click_row(products.table, 0)
    app.open_tab("Product details", "Forecast")
    app.sees("Next 4 weeks: 56")
    app.click("Overrule…")
    app.type("You expect", "114", app.dialog())
    save("Save")
    app.sees("Next 4 weeks: 156")
    app.click("How reliable?")
    app.sees("A plain average of the last three months", app.dialog())
    save("Close")

    app.click_row(products.table, 2, Qt.KeyboardModifier.ShiftModifier)
    choose("Edit the selected products…")
    app.type("Change the price by", "8%", app.dialog())
    app.pick("Round it", "To end in .99")
    app.pick("Supplier", "<b>Glass</b>")
    app.until(lambda: app.dialog().grid.cells.index(0, 2).data() == "$21.99")
    save("Apply")
    assert app.rows("SELECT price, count(*) FROM products WHERE supplier = '<b>Glass</b>' GROUP BY 1") == [
        (Decimal("21.99"), 3)
    ]

    choose("Add a product…")
    app.find("Name", QLineEdit, app.dialog()).setText("Vase")
    save("Add")
    app.until(lambda: app.cells(products.table, "name") == ["Vase"] and products.table.selected_count())
    choose("Archive")
    app.until(lambda: app.cells(products.table, "status") == ["Archived"])
    app.click("Show all products")
    app.until(lambda: products.table.model.rowCount() == 4)


@pytest.fixture
def letter(qapp, store):
    """`letter(names)` is a purchase order for products of these names, each of them known by its name alone."""
    theme()

    def make(names):
        with store.write() as db:
            for name in names:
                product_id, parent = identities.product_id(name), name.split(" - ")[0] if " - " in name else None
                add_product(db, product_id, name=name, parent=parent, supplier="../<i>Kiln</i>", unit_cost=2)
            lines = [RestockLine(identities.product_id(name), Decimal(3)) for name in sorted(names, key=len)]
            number = raise_orders(db, lines, BY_HAND)[0].purchase_order
            purchase_orders.set_notes(db, number, "<u>Mind</u> the step")
            db.save(Profile(name="Corner Shop", currency="USD", address="1 High Street"))
            db.save(Delivery(typed={"address": "Unit 9"}))
            found = sending.read_letter(db, number)
            db.cursor.rollback()
            db.cursor.begin()
        return found

    return make


def test_the_document_keeps_variants_together_and_text_as_text_and_invents_no_sku(letter, tmp_path):
    made = letter(["Tee - Small", "=1+1 <b>office</b> Ø (fi)", "Tee - Medium", "Tee shirt", "Tee - Large"])
    for name in ("order.pdf", "order.csv"):
        sending.save(made, tmp_path / name)
    (page,) = pages_of(tmp_path / "order.pdf")
    wanted = [
        "1 High Street",
        "Unit 9",
        "../<i>Kiln</i>",
        "=1+1 <b>office</b> Ø (fi)",
        "Small",
        "Medium",
        "Large",
        "Tee shirt",
        "<u>Mind</u>",
    ]
    assert all(part in page for part in wanted), page
    assert sorted(wanted[3:], key=page.index) == wanted[3:]
    assert "SKU" not in page
    with (tmp_path / "order.csv").open(encoding="utf-8-sig") as file:
        first = next(csv.DictReader(file))
    assert (first["SKU"], first["Product"][:2], made.order.file_stem) == ("", "'=", "PO-1 i Kiln i")


def test_the_total_never_stands_alone_on_a_page(letter, tmp_path):
    counts = set()
    for lines in range(20, 32):
        sending.save(letter([f"Item {number:02}" for number in range(lines)]), tmp_path / "order.pdf")
        pages = pages_of(tmp_path / "order.pdf")
        assert next(page for page in pages if "Total" in page).count("Item") >= 3
        assert sum(page.count("Item") for page in pages) == lines
        counts.add(len(pages))
    assert counts == {1, 2}
