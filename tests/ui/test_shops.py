import json

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu

from enclave.approvals import standing
from enclave.base import home, synced_folders
from enclave.privacy.limits import Limits
from enclave.store import Store, backups
from enclave.store.demo import own_demo, write_demo
from enclave.ui import desktop_entry
from enclave.ui.shops import fill_recent_menu
from tests.support import back_up


def restock(app):
    product = app.call("get_product", query="Nimbus Charging Dock")["product_id"]
    pending = app.begin("create_restock_order", lines=[{"product_id": product, "quantity": 8}], reason="r")
    app.approve()
    assert app.finish(pending)["ok"]


def open_orders(app):
    return app.call("list_restock_orders", status="open")["orders"]


def test_restoring_lists_the_losses_keeps_the_log_and_voids_approvals(app):
    with app.store.write() as db:
        standing.add(db, standing.Rule(subject="price", percent=5))
    back_up(app.store)
    restock(app)
    app.call("add_note", markdown="A finding")
    with app.store.write() as db:
        db.save(Limits(daily_bytes=50_000))
    log = app.rows("SELECT * FROM calls ORDER BY called_at")
    app.menu("File", "Restore…")
    app.sees("Restock orders raised or changed since: 1")
    app.sees("Changes to your boards")
    app.click("Restore")
    app.sees("has been restored", app.window)
    assert app.rows("SELECT * FROM calls ORDER BY called_at") == log
    with app.store.read() as db:
        assert (standing.in_force(db), db.load(Limits).daily_bytes) == ([], 50_000)
    assert open_orders(app) == []

    assert backups.newest_first(app.store.path)[0].occasion == "restore"
    app.menu("File", "Restore…")
    app.click("Restore")
    app.until(lambda: open_orders(app))


def test_reset_demo_brings_the_story_back(app):
    restock(app)
    app.menu("File", "Reset demo…")
    app.click("Reset")
    app.sees("has been restored", app.window)
    assert (open_orders(app), len(app.call("list_low_stock")["products"])) == ([], 7)


def test_each_shop_is_its_own_file_and_recent_goes_back(app, demo_path, tmp_path):
    app.call("list_low_stock")
    demo_name = app.context.profile.name
    app.menu("File", "New shop…")
    app.type("Name", "Tea & <b>Cake</b>")
    app.type("Currency", "eur")
    app.click("Choose its file…")
    app.choose_file(tmp_path / "tea.duckdb")
    app.until(lambda: app.window.windowTitle() == "Tea & <b>Cake</b> - Enclave")
    assert (app.context.money(5), app.rows("FROM calls")) == ("€5.00", [])
    assert home.recent_stores() == [tmp_path / "tea.duckdb", demo_path]
    app.menu("File", "Recent", demo_name)
    app.until(lambda: app.context.profile.is_demo)
    app.sees("1 call,")


def test_recent_shops_go_by_name_and_the_demo_is_offered_once(app, tmp_path):
    copy, old = tmp_path / "copy.duckdb", tmp_path / "old.duckdb"
    copy.touch(), old.touch()
    (home.folder() / "recent.json").write_text(json.dumps({"paths": [str(old)]}))  # as the first release wrote it
    for path in (own_demo(), copy, app.store.path):
        home.remember_store(path, "Northwind")
    fill_recent_menu(app.context, menu := QMenu())
    assert [action.text() for action in menu.actions()] == [f"Northwind\t{copy}", "old", "The demo shop"]


def test_a_damaged_store_is_offered_its_newest_backup_and_kept(app, empty_path):
    with Store(empty_path) as store:
        back_up(store)
    empty_path.write_bytes(b"damaged" * 5000)
    app.menu("File", "Open…")
    app.choose_file(empty_path)
    app.click("Restore the backup")
    app.until(lambda: app.window.windowTitle() == "Corner Shop - Enclave")
    assert [path.read_bytes()[:7] for path in empty_path.parent.glob("*.damaged-*")] == [b"damaged"]


def test_an_approval_is_refused_once_the_file_is_replaced_and_the_shop_is_saved_elsewhere(app, demo_path, empty_path):
    price = "SELECT price FROM products WHERE product_id = 'NW-1121'"
    change = {"lines": [{"product_id": "NW-1121", "price": 9}], "reason": "r"}
    app.call("add_note", markdown="kept")
    before, pending = app.rows(price), app.begin("set_product_price", **change)
    app.dialog()
    empty_path.replace(demo_path)
    app.approve()
    assert "replaced" in app.finish(pending)["error"]

    app.click("Save the shop elsewhere…", app.window)
    app.choose_file(saved := demo_path.with_name("saved.duckdb"))
    app.until(lambda: app.store.path == saved)
    assert (app.rows(price), app.call("read_dashboard")["cards"][0]["markdown"]) == (before, "kept")
    pending = app.begin("set_product_price", **change)
    app.approve()
    assert (app.finish(pending)["ok"], app.rows(price)) == (True, [(9,)])


def test_a_shop_in_a_synced_folder_is_warned_of_once(app_on, tmp_path):
    write_demo(path := tmp_path / "OneDrive - Acme" / "shop.duckdb")
    app = app_on(path)
    app.sees("synced by OneDrive")
    app.click("Got it")
    assert ("synced" in app.text(), synced_folders.to_warn_of(path)) == (False, None)


def test_settings_rename_the_shop(app):
    app.click("Settings")
    app.qtbot.keyClick(app.type("Currency", "$"), Qt.Key.Key_Return)
    app.sees("three letters")
    app.type("Currency", "gbp")
    app.qtbot.keyClick(app.type("Name", "Harbour Goods"), Qt.Key.Key_Return)
    app.until(lambda: app.window.windowTitle() == "Harbour Goods - Enclave")
    assert app.context.money(1) == "£1.00"


def test_the_window_remembers_that_the_rail_was_closed(app_on, demo_path):
    app = app_on(demo_path)
    app.click("Agent panel")
    app.launcher.close()
    assert not app_on(demo_path).workspace.rail.isVisible()


def test_the_desktop_entry_starts_this_installation(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    monkeypatch.setattr("sys.executable", "/my shop/100%/$python")
    assert r'Exec="/my shop/100%%/\\$python" -m enclave' in desktop_entry.install().read_text()
    assert (tmp_path / "icons/hicolor/scalable/apps/enclave.svg").exists()
