"""An owner connects, syncs and sends by mouse."""

import subprocess
import threading
from decimal import Decimal

from PySide6.QtCore import Qt

from enclave.inventory import BY_HAND, edit
from enclave.ui.connections.syncing import EVERY_MS
from enclave.ui.connections.unsent import UnsentDialog
from tests.connections.loopback import after, web_page
from tests.support import COMMAND


def lines(app):
    return app.rows("SELECT count(*) FROM orders")[0][0]


def connected(app_on, owner, platform):
    owner.connect(platform)
    owner.sync()
    owner.store.close()
    platform.requests.clear()
    app = app_on(owner.store.path)
    app.until(lambda: platform.requests and app.find("Sync now").text() == " Synced just now")
    return app


def test_from_the_demo_to_a_connected_shop_that_keeps_itself_current(app, woo):
    for _ in range(150):
        woo.sell({"MUG": 1})
    woo.wait(minutes=1)
    app.click("Connect your shop")
    app.open_tab("Platform", "WooCommerce")
    app.sees("Settings > Advanced > REST API")
    for name, text in {"Shop's address": woo.address, "Consumer key": woo.key, "Consumer secret": "cs_wrong"}.items():
        app.type(name, text)
    app.click("Connect")
    app.sees("did not accept the key")
    app.type("Consumer secret", woo.secret)
    woo.at(woo.ORDERS, after((go_on := threading.Event()).wait), skip=1)
    app.click("Connect")

    app.until(lambda: app.window.windowTitle() == "Ada's Shop - Enclave")
    app.sees("Read 100 of 150 orders from WooCommerce")
    app.click("Stop")
    app.sees("The next sync goes on from here")
    go_on.set()
    assert (lines(app), app.until(lambda: app.find("Sync now").text() == " Not synced yet")) == (100, True)
    app.click("Sync now")
    app.sees("WooCommerce: 50 new orders.")

    woo.sell({"MUG": 1})
    timer = app.workspace.sync_status.timer
    assert (timer.isActive(), timer.interval(), EVERY_MS) == (True, EVERY_MS, 900_000)
    timer.timeout.emit()
    app.until(lambda: lines(app) == 151 and app.find("Sync now").text() == " Synced just now")
    woo.at("", web_page(), times=9)
    app.click("Sync now")
    app.sees("WooCommerce could not be synced.")
    app.click("Connections…")
    app.click("Disconnect: WooCommerce")
    app.click("Disconnect")
    app.find("Connect your shop", within=app.window)
    assert lines(app) == 151


def test_an_approved_price_is_sent_by_a_click_and_a_conflict_is_settled(app_on, owner, shopify):
    app = connected(app_on, owner, shopify)
    pending = app.begin("set_product_price", lines=[{"product_id": "MUG", "price": 11}], reason="Costs rose")
    app.approve()
    app.finish(pending)
    with app.store.write() as db:
        edit(db, "price", {"TEE-S": Decimal(21)}, BY_HAND)
    shopify.set_price("TEE-S", 19)

    app.click("Changes to send")
    dialog = app.dialog(UnsentDialog)
    app.sees("1 change is held back")
    assert shopify.price("MUG") == 10
    app.click("Send 1 change to Shopify")
    app.sees("Sent 1 change to Shopify.", app.window)
    assert (shopify.price("MUG"), shopify.price("TEE-S")) == (11, 19)
    app.until(lambda: len(dialog.grid.cells.rows) == 1)
    at = dialog.grid.visualRect(dialog.grid.cells.index(0, 0)).center()
    app.qtbot.mouseClick(dialog.grid.viewport(), Qt.MouseButton.LeftButton, pos=at)
    app.sees("It went from $20.00 to $19.00 on Shopify meanwhile.")
    app.click("Keep mine")
    app.click("Send 1 change to Shopify")
    app.sees("Nothing waits to be sent.")
    assert shopify.price("TEE-S") == 21


def test_the_commands_go_through_an_open_window_and_a_folder_is_watched(app_on, owner, woo, tmp_path):
    app = connected(app_on, owner, woo)
    (folder := tmp_path / "till").mkdir()

    def run(*arguments):
        return subprocess.Popen([*COMMAND, *arguments, "--store", app.store.path], stdout=subprocess.PIPE, text=True)

    connecting = run("connect", "folder", folder)
    app.approve()
    app.until(lambda: connecting.poll() == 0)
    woo.sell({"MUG": 1})
    syncing = run("sync")
    app.until(lambda: syncing.poll() == 0)
    assert syncing.stdout.read().startswith("WooCommerce: 1 new order")

    (folder / "monday.csv").write_text("Order,Date,SKU,Quantity,Total\n1,2026-01-13,MUG,1,10\n")
    app.sees('"monday.csv" in your watched folder needs a look')
    app.click("Review…")
    app.click("Import")
    app.until(lambda: "needs a look" not in app.text(app.window))
    (folder / "tuesday.csv").write_text("Order,Date,SKU,Quantity,Total\n2,2026-01-14,MUG,1,10\n")
    app.until(lambda: lines(app) == 3)
