"""The real page, with the mouse and the keyboard."""

import json

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtPdf import QPdfDocument
from python_calamine import CalamineWorkbook

from enclave.board import drawing
from enclave.privacy.bounded import watchdog
from enclave.store import Profile, Store
from enclave.ui.boards.sharing import OpenSharedDialog, ShareDialog

Key, Modifier = Qt.Key, Qt.KeyboardModifier
TOTAL = "SELECT sum(revenue) AS revenue FROM orders"
BY_PRODUCT = "SELECT product, sum(revenue) AS revenue FROM orders GROUP BY 1 ORDER BY 2"
MARKUP = "<img src=x onerror=alert(1)>"


def card(card_id):
    return f"[data-id={card_id}]"


def layout(app):
    """The cards' ids and widths, in the order shown."""
    found = "[...document.querySelectorAll('#analytics .board > *')]"
    return dict(app.js(f"{found}.map(card => [card.dataset.id, Number(card.style.getPropertyValue('--span'))])"))


def shows(app, **cards):
    app.until(lambda: list(layout(app).items()) == list(cards.items()))


def holds(app, expression):
    app.until(lambda: app.js(expression))


def settled(app):
    holds(app, "!document.querySelector('#analytics [aria-busy=true]')")


def press(app, key, modifier):
    app.qtbot.keyClick(app.window.page.focusProxy(), key, modifier)


def write(app, name, text):
    app.page_click(f"dialog [name={name}]")
    press(app, Key.Key_A, Modifier.ControlModifier)
    app.page_keys(text)
    holds(app, f"document.querySelector('dialog [name={name}]').value === {json.dumps(text)}")


def pick(app, name, first_letters):
    app.page_point(f"dialog [name={name}]")
    app.js(f"document.querySelector('dialog [name={name}]').focus()")
    app.page_keys(first_letters)
    holds(app, f"document.activeElement.selectedOptions[0].text.startsWith({json.dumps(first_letters)})")


def submit(app):
    settled(app)
    app.page_click("dialog .primary")
    holds(app, "!document.querySelector('#analytics dialog')")


def from_menu(app, opener, title):
    app.page_click(opener)
    app.page_click("[role=menuitem]", title)


def drag(app, start, end):
    page = app.window.page.focusProxy()
    app.qtbot.mousePress(page, Qt.MouseButton.LeftButton, pos=start)
    for at in ((start + end) / 2, end):
        app.qtbot.mouseMove(page, at)
    app.qtbot.mouseRelease(page, Qt.MouseButton.LeftButton, pos=end)


def test_an_agents_cards_are_drawn_marked_and_never_read_as_html(app):
    app.call("add_chart", title=MARKUP, chart_type="bar", sql=BY_PRODUCT, x="product", y="revenue")
    app.call("add_note", markdown=f"**Found** {MARKUP} ![a](http://127.0.0.1:9/a.png)")
    app.call("add_table", title="Products", sql=BY_PRODUCT)
    app.call("add_kpi", title="Revenue", sql=TOTAL)
    app.page_sees("$200.00", card("c4"))
    app.page_sees(f"{MARKUP} $60.00", card("c3"))
    app.page_sees("Found", f"{card('c2')} strong")
    assert app.page_text(".board .tag.agent") == "Agent Agent Agent Agent"

    app.page_point(f"{card('c1')} svg")
    app.js("document.querySelector('#analytics .plot').focus()")
    app.page_keys(Key.Key_Right, Key.Key_Right)
    app.page_sees(f"{MARKUP} ● revenue $60.00", "#analytics .chart-tooltip")
    assert app.js("document.querySelectorAll('#analytics :is(img, a)').length") == 0

    app.call("set_global_filter", where="region = 'South'")
    app.page_sees("$40.00", card("c4"))
    app.page_sees("Only orders where region is South Agent", ".filter")
    app.call("undo")
    app.page_sees("$200.00", card("c4"))


def test_slow_and_broken_cards_hold_up_no_other(app, monkeypatch):
    monkeypatch.setattr(watchdog, "TIME_LIMIT_SECONDS", 150)
    for _ in range(3):
        app.call("add_kpi", title="Slow", sql="SELECT sum(a.range * b.range) FROM range(900000) a, range(900000) b")
    app.call("add_table", title="Broken", sql="SELECT name::INTEGER FROM customers")
    app.call("add_kpi", title="Revenue", sql=TOTAL)
    app.page_sees("$200.00", card("c5"))
    app.page_sees("Could not convert string 'Anna Quill'", card("c4"))
    assert "Loading" in app.page_text(card("c1"))


def test_the_operator_makes_and_edits_cards_by_hand(app):
    app.page_click("#analytics button", "Add card")
    pick(app, "by", "Region")
    app.page_point(".preview svg text", "South")
    submit(app)
    app.page_sees("Revenue by region", card("c1"))
    assert "Agent" not in app.page_text(card("c1"))

    from_menu(app, f"{card('c1')} .options", "Edit")
    pick(app, "measure", "Units")
    pick(app, "look", "Table")
    submit(app)
    app.page_sees("Units sold by region ••• Region Units North 4 South 2", card("c1"))

    app.page_click("#analytics button", "Add card")
    app.page_click(".modes label", "SQL")
    write(app, "sql", "SELECT nam FROM customers")
    app.page_sees("The columns of customers", ".preview")
    write(app, "sql", "SELECT name FROM customers WHERE name = 'Bo Reed'")
    pick(app, "look", "Table")
    app.page_sees("Bo Reed", ".preview td")
    assert "Split by" not in app.page_text("#analytics dialog")
    app.page_click("dialog .primary")
    app.page_sees("needs a title", "dialog [role=alert]")
    write(app, "title", "About Bo")
    submit(app)
    app.page_sees("Bo Reed", card("c2"))

    app.page_click("#analytics button", "Add card")
    app.page_click(".modes label", "Note")
    write(app, "markdown", "Check the tea")
    app.page_click("dialog [name=shared]")
    submit(app)
    app.page_sees("Check the tea", card("c3"))
    read = json.dumps(app.call("read_dashboard"))
    assert ("Check the tea" in read, "Bo" in read) == (True, False)

    app.page_click("#analytics button", "Filter")
    pick(app, "region", "South")
    submit(app)
    app.page_sees("Region Units South 2", card("c1"))
    assert app.call("read_dashboard")["filter"] == "region = '<withheld>'"
    app.page_click(".filter button", "Clear")
    app.page_sees("North 4", card("c1"))


def test_an_unfinished_card_waits_while_another_view_is_open(app):
    app.page_click("#analytics button", "Add card")
    app.page_click(".modes label", "Note")
    write(app, "markdown", "Half a thought")
    app.call("open_view", view="overview")
    holds(app, "document.querySelector('#analytics').hidden && !document.querySelector(':modal')")
    app.click("Analytics")
    submit(app)
    app.page_sees("Half a thought", card("c1"))


def test_cards_are_arranged_by_mouse_and_keyboard_with_undo_and_redo(app):
    for title in "ABC":
        app.call("add_kpi", title=title, sql=TOTAL)
    shows(app, c1=3, c2=3, c3=3)
    settled(app)
    drag(app, app.page_point(f"{card('c1')} h2"), app.page_point(card("c3")))
    shows(app, c2=3, c3=3, c1=3)
    edge, twelfth = app.page_point(f"{card('c2')} .edge"), app.window.page.width() // 12
    drag(app, edge, edge + QPoint(2 * twelfth, 0))
    shows(app, c2=5, c3=3, c1=3)

    app.js(f"document.querySelector('{card('c1')} .options').focus()")
    app.page_keys(Key.Key_Left, Key.Key_Left)
    press(app, Key.Key_Right, Modifier.ShiftModifier)
    shows(app, c1=4, c2=5, c3=3)
    app.page_keys(Key.Key_Return)
    holds(app, "document.activeElement.role === 'menuitem'")
    app.page_keys(Key.Key_End, Key.Key_Return)
    shows(app, c2=5, c3=3)
    for _ in range(2):
        press(app, Key.Key_Z, Modifier.ControlModifier)
    shows(app, c1=3, c2=5, c3=3)
    app.page_click("#analytics button", "Redo")
    shows(app, c1=4, c2=5, c3=3)


def test_a_new_card_is_announced_without_taking_the_screen_away(app):
    app.call("add_note", markdown="line\n\n" * 60, span=12)
    app.page_click(f"{card('c1')} .options")
    holds(app, "!!document.querySelector(':popover-open')")
    before = app.js("scrollY")
    app.call("add_kpi", title="Revenue", sql=TOTAL)
    app.page_sees("Show 1 new card", ".arrivals")
    assert app.js("scrollY") == before
    app.page_click(".arrivals")
    holds(app, f"scrollY > {before} && document.querySelector('.arrivals').hidden")

    app.click("Orders")
    app.call("add_kpi", title="Again", sql=TOTAL)
    app.sees("Test agent added the KPI “Again” to Analytics.")
    assert app.workspace.view == "orders"


def test_boards_are_named_switched_and_deleted(app):
    app.call("add_note", markdown="On the first")
    from_menu(app, "#analytics .opens", "New board")
    app.type("Name", "my board", app.dialog())
    app.click("Create")
    app.sees("already a board")
    app.type("Name", "Weekly")
    app.click("Create")
    app.page_sees("Weekly", "#analytics option:checked")
    shows(app)
    app.window.activateWindow()
    app.page_click("#analytics h1")
    app.page_keys(Key.Key_Tab, Key.Key_Up)
    shows(app, c1=6)
    from_menu(app, "#analytics .opens", "Delete")
    app.click("Delete", app.dialog())
    app.until(lambda: "My board" not in (boards := app.page_text("#analytics option")) and "Weekly" in boards)


def test_cards_and_the_board_are_exported(app, tmp_path, monkeypatch):
    monkeypatch.setattr(drawing, "TABLE_ROWS", 1)
    app.call("add_chart", title="Sales chart", chart_type="bar", sql=BY_PRODUCT, x="product", y="revenue")
    app.call("add_table", title="Sales table", sql=BY_PRODUCT)
    app.call("set_global_filter", where="product_id <> 'P3'")
    app.page_sees("P3", ".filter")
    settled(app)

    def save(opener, title, name):
        from_menu(app, opener, title)
        app.choose_file(tmp_path / name)
        app.sees(f"Saved {name}")
        return tmp_path / name

    rows = save(f"{card('c2')} .options", "CSV", "t.csv").read_text(encoding="utf-8-sig").split()
    assert rows == ["product,revenue", "'=1+1,40", "Tea,100"]
    book = CalamineWorkbook.from_path(save(f"{card('c1')} .options", "Excel", "t.xlsx"))
    assert book.get_sheet_by_index(0).to_python() == [["product", "revenue"], ["=1+1", 40], ["Tea", 100]]

    picture = QImage(str(save(f"{card('c1')} .options", "PNG", "c.png")))
    assert (picture.width(), picture.height()) == (1920, 1080)
    assert "#0072b2" in {picture.pixelColor(x, 900).name() for x in range(picture.width())}

    pdf = QPdfDocument()
    pdf.load(str(save("#analytics .opens", "PDF", "b.pdf")))
    printed = pdf.getAllText(0).text()
    assert all(text in printed for text in ("My board", "Corner Shop", "Sales chart", "Tea", "$40.00", "P3"))
    assert "Add card" not in printed


@pytest.mark.parametrize("way", ["link", "file"])
def test_a_shared_board_runs_on_another_shop_and_says_what_does_not_fit(app, board_on, tmp_path, way):
    with app.store.write() as db:
        db.execute("ALTER TABLE orders ADD COLUMN coupon VARCHAR")
    app.call("add_kpi", title="Revenue", sql=TOTAL)
    app.call("add_table", title="Coupons", sql="SELECT coupon, count(*) AS lines FROM orders GROUP BY 1")
    app.call("add_note", markdown="Private remark")
    app.page_sees("Private remark")
    from_menu(app, "#analytics .opens", "Share")
    preview = app.find("What is shared", within=app.dialog(ShareDialog))
    assert "Private remark" in preview.toPlainText()
    app.click("Include notes")
    assert "Private remark" not in preview.toPlainText()
    if way == "link":
        app.click("Copy link")
        app.sees("Link copied")
    else:
        app.click("Save as a file…")
        app.choose_file(tmp_path / "board.json")
        app.sees("Saved board.json")
    app.click("Close")

    with Store.create(tmp_path / "other.duckdb", Profile(name="Other", currency="EUR")) as store, store.write() as db:
        db.insert("orders", order_date="2025-05-01", status="completed", amount=7, revenue=7)
    other = board_on(tmp_path / "other.duckdb")
    from_menu(other, "#analytics .opens", "Open a shared board")
    dialog = other.dialog(OpenSharedDialog)
    if way == "link":
        assert QGuiApplication.clipboard().text().startswith("enclave://board/")
        other.qtbot.keyClick(other.find("Link", within=dialog), Key.Key_V, Modifier.ControlModifier)
    else:
        other.click("Choose a file…")
        other.choose_file(tmp_path / "board.json")
    other.sees("1 of 2 cards will not work on this shop", dialog)
    other.click("Add board")
    other.page_sees("€7.00", card("c1"))
    other.page_sees('"coupon" not found', card("c2"))
    shows(other, c1=3, c2=6)


def test_analytics_starts_on_the_week_and_its_period_can_be_changed(app_on, shop_path):
    app = app_on(shop_path)
    app.click("Analytics")
    app.page_sees("Best sellers")
    app.js("document.querySelector('#analytics [aria-label=Period]').focus()")
    app.page_keys("A")  # "All time"
    app.page_sees("$200.00", card("r1-1"))
