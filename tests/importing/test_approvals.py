"""Imports beside the window's approvals."""

from enclave.importing.choices import Choices
from enclave.runtime.imports import ImportRequest, import_into, serve_import
from enclave.store import backups
from enclave.ui.approval.dialog import ApprovalDialog


def test_an_import_under_an_open_dialog_makes_it_stale_if_what_it_showed_changed(app_on, empty_path, tmp_path):
    app = app_on(empty_path)

    def request(name, rows):
        (tmp_path / name).write_text(f"SKU,Name,Price\n{rows}")
        return ImportRequest(paths=(tmp_path / name,), choices=Choices())

    def approved_after_importing(rows, pending):
        app.dialog(ApprovalDialog)
        import_now(rows)
        app.approve()
        app.until(pending.done)
        app.until(lambda: not app.dialogs(ApprovalDialog))
        return pending

    def import_now(rows):
        app.context.loop.run(import_into(app.context.shop, request("now.csv", rows), needs_approval=False))

    def propose(price):
        return app.begin("set_product_price", lines=[{"product_id": "A", "price": price}], reason="Dearer.")

    import_now("A,Bolt,10")
    assert app.finish(approved_after_importing("A,Bolt,11", propose(12)))["code"] == "stale"
    assert app.finish(approved_after_importing("B,Nut,3", propose(13)))["ok"]

    over_the_link = serve_import(app.context.shop, request("linked.csv", "C,Screw,1").model_dump(mode="json"))
    assert approved_after_importing("B,Nut,4", app.context.loop.submit(over_the_link)).exception().code == "stale"
    assert app.rows("SELECT product_id, price FROM products ORDER BY 1") == [("A", 13), ("B", 4)]
    assert len(backups.newest_first(empty_path)) == 3, "the import that was not applied leaves no backup"
