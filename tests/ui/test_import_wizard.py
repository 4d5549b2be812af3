import subprocess
from decimal import Decimal

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QPushButton, QTableView, QTableWidget

from enclave.ingest import history
from enclave.inventory import BY_HAND, edit
from enclave.store import backups, columns
from enclave.ui.approval.dialog import ApprovalDialog
from enclave.ui.importing.past import PastImportsDialog
from enclave.ui.importing.wizard import ImportWizard
from tests.inventory.shops import add_product, order, receive
from tests.support import COMMAND, back_up

SALES = "Order,Date,Item,Qty,Price,Customer ID,Gift Wrap\n1,2025-01-05,<b>Mug for Anna</b>,2,10,K1,yes\n"


@pytest.fixture
def app(app_on, empty_path):
    return app_on(empty_path)


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (tmp_path / "sales.csv").write_text(text)
        return tmp_path / "sales.csv"

    return save


def begin(app, path):
    app.context.import_wanted.emit([path])
    return app.dialog(ImportWizard)


def finish(app):
    app.click("Import")
    app.until(lambda: not app.dialogs(ImportWizard))


def test_a_chosen_file_is_previewed_and_imported_with_what_the_operator_shares(app, saved):
    app.context.import_wanted.emit([])
    app.click("Choose files…")
    app.choose_file(saved(SALES))
    app.dialog(ImportWizard)
    app.sees("$20.00")
    app.open_tab("Steps", "Preview")
    assert app.find("Preview", QTableWidget).item(0, 2).text() == "<b>Mug for Anna</b>"
    app.open_tab("Steps", "Privacy")
    app.sees("Mug for Anna")
    app.click("Share orders.gift_wrap")
    assert not app.rows("SELECT * FROM orders")
    finish(app)
    assert app.rows("SELECT revenue, name_private FROM orders JOIN product_records USING (product_id)") == [(20, True)]
    with app.store.read() as db:
        assert [each.shared for each in columns.columns(db, "orders") if each.name == "gift_wrap"] == [True]


def test_several_columns_can_be_taken_off_the_amount(app, saved):
    begin(app, saved("Date,Amount,Levy,Duty\n2025-03-04,50,3,2\n"))
    for column, left in (("Levy", "$47.00"), ("Duty", "$45.00")):
        app.pick(f"{column} is read as", "Tax or charge within the amount")
        app.sees(left)
    finish(app)
    assert app.rows("SELECT revenue FROM orders") == [(45,)]


def test_the_operator_corrects_columns_answers_questions_and_is_not_asked_twice(app, saved):
    begin(app, saved("Date,Kasse,Note\n03/04/2025,5,a\n03/05/2025,lots,b\n"))
    app.click("Month first: 4 Mar 2025")
    app.sees("Say below which is which")
    app.pick("Kasse is read as", "Line amount, after discounts")
    app.sees('line 3, column "Kasse": "lots"')
    assert not app.find("Import", QPushButton).isEnabled()
    app.click("Skip the rows that cannot be read, and list them")
    app.sees("1 row will be skipped")
    finish(app)
    begin(app, saved("Date,Kasse,Note\n03/06/2025,7,c\n"))
    finish(app)
    assert app.rows("SELECT order_date::VARCHAR, revenue FROM orders") == [("2025-03-04", 5), ("2025-03-06", 7)]


def test_answers_show_their_totals_and_a_notes_remedy_is_a_button(app, saved):
    begin(app, saved("Date,Sales,Total,Voided at till\n2025-01-05,10,13,no\n2025-01-06,5,9,yes\n"))
    app.sees("Gives revenue $22.00")
    app.click('"Sales"')
    app.sees("not used in any figure")
    app.open_tab("Steps", "Notes")
    assert "--" not in app.text()
    app.click('"Voided at till" cancels a line')
    app.sees("Cancelled or returned")
    finish(app)
    assert app.rows("SELECT sum(revenue) FROM orders") == [(10,)]


def test_one_button_takes_columns_named_for_places_as_their_stock(app, saved):
    places = ["Harbour warehouse", "Hill street corner", "Market hall stand", "Station arcade"]
    begin(app, saved(f"SKU,Name,{','.join(places)}\nA,Mug,2,3,4,5\nB,Pot,4,,,\n"))
    app.sees("not used in any figure")
    app.open_tab("Steps", "Notes")
    buttons = app.find('"Station arcade" is the stock', QPushButton).parent().findChildren(QPushButton)
    app.until(lambda: all(each.visibleRegion().boundingRect() == each.rect() for each in buttons))
    app.click("Each is the stock at one location")
    app.sees("Units in stock")
    finish(app)
    stock = app.rows("SELECT location, sum(stock)::INT FROM stock_levels GROUP BY 1 ORDER BY 1")
    assert stock == list(zip(places, (6, 3, 4, 5), strict=True))


def test_the_encoding_can_be_changed_and_a_products_own_column_shared(app, tmp_path):
    text = "SKU,Name,Price,Stock,Fach\nA,Łyżka stołowa,5,1,top\nB,Delivery,2,,\n"
    (tmp_path / "goods.csv").write_bytes(text.encode("cp1250"))
    begin(app, tmp_path / "goods.csv")
    app.sees("choose another encoding")
    app.pick("Encoding", "Central European")
    app.sees('which gives "Łyżka"')
    app.sees("You can review that in Products.")
    app.open_tab("Steps", "Privacy")
    app.click("Share products.fach")
    finish(app)
    assert app.rows("SELECT name, attributes FROM products WHERE stock = 1") == [("Łyżka stołowa", {"fach": ["top"]})]


def test_cancelling_changes_nothing_and_leaves_no_scratch_files(app, saved, home):
    begin(app, saved(SALES))
    app.click("Cancel")
    app.until(lambda: not app.dialogs(ImportWizard) and not list(home.glob("import-*")))
    assert not app.rows("SELECT * FROM orders")


def test_on_the_demo_a_new_shop_is_made_and_opened(app_on, demo_path, saved):
    app = app_on(demo_path)
    begin(app, saved(SALES))
    app.sees("never mixed into the demo")
    app.type("Name of the new shop", "Harbour Goods")
    finish(app)
    app.until(lambda: app.window.windowTitle() == "Harbour Goods - Enclave")
    assert app.rows("SELECT sum(revenue) FROM orders") == [(20,)]


@pytest.mark.parametrize(("answer", "status", "lines"), [("Approve", 0, 1), ("Decline", 1, 0)])
def test_an_import_from_the_command_line_waits_for_the_operator(app, saved, answer, status, lines):
    with subprocess.Popen([*COMMAND, "import", saved(SALES), "--store", app.store.path]) as command:
        dialog = app.dialog(ApprovalDialog)
        app.sees("$20.00", dialog)
        assert not app.rows("SELECT * FROM orders")
        app.click(answer, dialog)
        app.until(lambda: command.poll() is not None)
    assert (command.returncode, app.rows("SELECT count(*) FROM orders")) == (status, [(lines,)])


def test_the_approval_of_an_import_says_that_rows_are_skipped(app, saved):
    path = saved(SALES + "2,2025-01-06,Jug,1,call us,K2,no\n")
    with subprocess.Popen([*COMMAND, "import", path, "--store", app.store.path, "--skip-bad-rows"]) as command:
        dialog = app.dialog(ApprovalDialog)
        said = app.text(dialog)
        app.click("Decline", dialog)
        app.until(lambda: command.poll() is not None)
    assert "1 row will be skipped" in said


def test_a_tills_orders_get_a_source_of_their_own_which_is_remembered(app, saved):
    def ready():
        app.until(app.find("Import", QPushButton).isEnabled)

    begin(app, saved("Order,Date,SKU,Amount\n1,2025-01-05,MUG,10"))
    finish(app)
    begin(app, saved("Order,Date,SKU,Amount\n1,2025-01-05,SOFA,500"))
    app.click("From another shop or till")
    ready()
    app.type("Source", "Till")
    finish(app)  # with no Enter, and no other field taking the focus
    begin(app, saved("Order,Date,SKU,Amount\n2,2025-01-06,SOFA,600"))
    app.sees("Source\nTill\nOrders added\n1")
    finish(app)
    assert app.rows("SELECT source, order_id FROM orders ORDER BY revenue") == [
        ("Imported", "1"),
        ("Till", "1 (Till)"),
        ("Till", "2"),
    ]


def test_the_wizard_asks_before_work_done_here_is_overwritten(app, saved):
    with app.store.write() as db:
        add_product(db, price=10, unit_cost=4, stock=4)
        receive(db, order(db, 24).number, 24)
        edit(db, "unit_cost", {"A": Decimal(5)}, BY_HAND)
    begin(app, saved("SKU,Price,Cost,Stock\nA,11,4,4"))
    app.sees("24 received here")
    model = app.find("Figures that differ", QTableView).model()
    assert [[model.index(at, cell).data() for cell in (1, 2, 3)] for at in range(model.rowCount())] == [
        ["Stock", "28", "4"],
        ["Cost", "$5.00", "$4.00"],
        ["Price", "$10.00", "$11.00"],
    ]
    assert model.headerData(4, Qt.Orientation.Horizontal) == "Changed in Enclave"
    assert not app.find("Import", QPushButton).isEnabled()
    app.click("No: keep my stock")
    app.click("Keep my figures")
    app.pick("Figures typed here", "Take the file's")
    finish(app)
    assert app.rows("SELECT price, unit_cost, stock FROM products") == [(11, 4, 28)]


def test_the_latest_import_is_undone_from_the_list(app, saved):
    for day in (5, 6):
        begin(app, saved(f"Date,Amount\n2025-01-0{day},{day}"))
        finish(app)
    app.menu("File", "Past imports…")
    table = app.dialog(PastImportsDialog).table
    app.click_row(table, 1)
    app.until(lambda: not app.find("Undo the latest…", QPushButton).isEnabled())
    app.click_row(table, 0)
    app.click("Undo the latest…")
    app.click("Undo it")
    app.until(lambda: (table.model.row(0) or {}).get("state") == "Undone")
    assert app.rows("SELECT revenue FROM orders") == [(5,)]


def test_a_declined_import_leaves_the_backups_alone(app, saved):
    with app.store.write() as db:
        add_product(db)
    kept = [back_up(app.store) for _ in range(backups.KEPT)]
    with subprocess.Popen([*COMMAND, "import", saved(SALES), "--store", app.store.path]) as command:
        app.decline()
        app.until(lambda: command.poll() is not None)
    assert backups.newest_first(app.store.path) == kept[::-1]


@pytest.mark.parametrize(("days", "occasions"), [(6, []), (7, ["closing"])])
def test_a_week_of_small_imports_is_backed_up_when_the_window_closes(app, saved, empty_path, days, occasions):
    begin(app, saved(SALES))
    finish(app)
    with app.store.write() as db:
        db.execute(f"UPDATE imports SET imported_at = imported_at - INTERVAL {days} DAY")
    app.launcher.close()
    assert [backup.occasion for backup in backups.newest_first(empty_path)] == occasions


def test_a_file_can_be_dropped_on_the_dialog_that_covers_the_window(app, saved):
    app.click("Import your data")
    files = QMimeData()
    files.setUrls([QUrl.fromLocalFile(saved(SALES))])
    drop = QDropEvent(
        QPointF(), Qt.DropAction.CopyAction, files, Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
    )
    app.dialog().dropEvent(drop)
    assert app.dialog(ImportWizard).windowTitle() == "Import sales.csv"


def test_the_first_import_offers_the_level_of_privacy_and_undoing_it_keeps_that(app, saved):
    begin(app, saved(SALES))
    app.sees("For an agent that you trust")
    app.pick("Privacy", "Strict")
    app.sees("might pry")
    finish(app)
    dialog = begin(app, saved(SALES.replace("1,2025-01-05", "2,2025-01-06")))
    app.until(app.find("Import", QPushButton).isEnabled)
    assert "might pry" not in app.text(dialog)
    finish(app)
    with app.store.write() as db:
        for import_id in (2, 1):
            history.undo(db, import_id)
    assert app.call("get_schema")["level"] == "strict"
