import json

import pytest
from PySide6.QtCore import Qt

from enclave.purchasing import gate
from enclave.ui.approval.dialog import ApprovalDialog
from enclave.ui.page.purchasing import actions
from tests.inventory.shops import add_product, sell
from tests.purchasing.office import ADDRESS, add_offers, have_approved, lines, offered, type_address

ENTER = Qt.Key.Key_Return


@pytest.fixture
def page(office):
    office.click("Purchasing")
    office.page_sees("9 items in the catalogue")
    return office


def labelled(name):
    return f"[aria-label^={json.dumps(name)}]"


def retype(page, selector, *keys):
    page.page_click(selector)
    page.until(lambda: page.js(f"document.activeElement.matches({json.dumps(selector)})"))
    page.js("document.activeElement.select()")
    page.page_keys(*keys)


def count(page, selector):
    return page.js(f"[...document.querySelectorAll({json.dumps(selector)})].filter(e => e.checkVisibility()).length")


def test_the_operator_buys_by_hand(page):
    retype(page, labelled("Purchasing rules"), "under $500, we already have monitors, ask Maria")
    page.page_sees("no monitors", ".reading")
    page.page_sees("Not understood, so not enforced: “ask Maria”")
    page.page_sees("Against your rules: no monitors", ".grid")
    page.page_click(labelled("Add: Oak Desk"))
    retype(page, labelled("Quantity: Oak Desk"), "2", ENTER)
    page.page_sees("$840.00 is $340.00 over the $500.00 budget.", ".gate")

    page.page_click(labelled("Find cheaper: Oak Desk"))
    page.page_sees("material: pine, not oak")
    page.page_click(labelled("Swap in Pine Desk"))
    page.page_sees("Total $410.00", ".gate")
    page.page_sees("The delivery details lack: recipient", ".gate")
    for field, value in ADDRESS.items():
        retype(page, f".address [name={field}]", value)

    page.page_click("button", "Check out…")
    page.approve()
    page.page_sees("PO-1 raised for $410.00")
    assert "checkout" not in offered(page)
    assert page.rows("SELECT product_id, quantity, raised_by FROM restock_orders") == [("DESK-2", 2, "You")]

    page.page_click("button", "Close the desk")
    page.page_sees("The desk is closed")
    assert "get_cart" not in offered(page)
    page.click("Overview")
    page.until(lambda: count(page, "#purchasing") == 0)


def test_the_search_asks_shows_its_reading_and_offers_to_relax(page):
    with page.store.write() as db:
        colors = ["red", "green", "blue"] * 20
        add_offers(
            db, [(f"B{n}", "Belt", "Hide", "Belts", 20 + n / 2, 1, 1, {"color": [c]}) for n, c in enumerate(colors)]
        )
    retype(page, labelled("Search the catalogue"), "a belt under $60", ENTER)
    page.page_sees("Which color?")
    assert count(page, "search .agent") == 0
    page.page_click(labelled("green, 20 items"))
    page.page_sees("20 items found")
    retype(page, labelled("Narrow the search"), "under $5", ENTER)
    page.page_click(".relax", "up to $5.00")
    page.page_sees("20 items found")
    page.page_click(labelled("Remove color: green"))
    page.page_sees("60 items found")
    page.page_click("button", "Show more")
    page.until(lambda: count(page, ".grid > li") == 60)


def test_what_an_agent_wrote_is_tagged_until_the_operator_overwrites_it(page):
    type_address(page.store)
    page.call("search_products", request="desks")
    page.call("update_cart", lines=lines(DESK_1=1, PEN_1=5))
    page.call("set_shipping_details", city="York", country="France")
    page.until(lambda: count(page, ".by-agent") == count(page, ".tag.agent") == 5)

    page.page_click(labelled("More: Gel Pen"))
    page.page_sees("$18.00", ".cart")
    retype(page, ".address [name=city]", "Hull")
    page.until(lambda: count(page, ".by-agent") == count(page, ".tag.agent") == 3)
    assert page.call("get_cart")["lines"][1]["quantity"] == 12

    page.page_click("button", "Undo agent's changes")
    page.until(lambda: page.js("document.querySelector('[name=country]').value") == "UK")
    page.call("update_cart", clear=True)
    page.page_sees("The cart is empty.")
    page.page_click(".cart button", "Undo")
    page.page_sees("Gel Pen", ".cart")


def test_an_agent_curates_the_grid_and_its_words_stay_text(page):
    page.call("show_products", product_ids=["MON-1", "DESK-2"], title="<b>My picks</b>")
    page.page_sees("<b>My picks</b> Picked by Test agent")
    assert page.page_text(".grid .name") == "Wide Monitor Pine Desk"
    for name in ("Wide Monitor", "Pine Desk"):
        page.page_click(labelled(f"Compare {name}"))
        page.until(lambda name=name: count(page, f"{labelled(f'Compare {name}')}[checked]"))
    page.page_click("button", "Compare 2")
    page.page_sees("Price $250.00 $200.00", ".sheet")
    page.page_keys(Qt.Key.Key_Escape)
    page.page_sees("My picks")

    page.call("show_products", product_ids=["PEN-1"])
    page.page_sees("black, blue", ".sheet")
    page.call("search_products", request="chairs")
    page.page_sees("1 item found")


def test_bad_numbers_are_refused_and_the_estimates_can_be_set(page):
    page.call("update_cart", lines=lines(DESK_1=1))
    retype(page, labelled("Quantity: Oak Desk"), "lots", ENTER)
    page.sees("Type a number")
    page.until(lambda: page.js("document.querySelector('.stepper input').value") == "1")
    retype(page, labelled("Estimate for express"), "42.5", ENTER)
    page.page_click("[value=express]")
    page.page_sees("Total $457.50")


def test_the_page_shows_an_approval_expiring(page, let_pass):
    type_address(page.store)
    page.call("update_cart", lines=lines(DESK_1=1))
    have_approved(page)
    page.page_sees("Approved until")
    let_pass(seconds=gate.APPROVAL_LASTS.total_seconds() - 3)
    page.call("show_products", product_ids=["PEN-1"])
    page.page_sees("The approval has expired.")
    page.until(lambda: "checkout" not in page.workspace.tools.names)


def test_an_agents_cart_is_approved_first_and_checked_out_after(page):
    type_address(page.store)
    page.call("update_cart", lines=lines(DESK_1=1, MON_1=1))
    page.page_click("button", "Review and approve")
    page.approve()
    page.page_click("button", "Withdraw approval")
    page.page_sees("The approval was withdrawn.")
    assert "checkout" not in offered(page)
    page.page_click("button", "Review and approve")
    page.approve()
    page.page_click("button", "Check out")
    page.page_sees("PO-1 and PO-2 raised for $685.00")


def test_the_shops_own_products_show_their_stock_and_sales(page):
    with page.store.write() as db:
        add_product(db, "OWN", name="Teapot", stock=7, unit_cost=3, pack_size=4, minimum_quantity=10)
        sell(db, "OWN", range(30))
    page.page_sees("7 in stock 30 sold in 30 days", ".grid")
    page.page_click(labelled("Add 12: Teapot"))
    page.page_sees("12 in cart")


def test_no_action_of_the_page_approves_or_checks_out(page):
    type_address(page.store)
    page.call("update_cart", lines=lines(DESK_1=1))
    ask = "await (await import(new URL('bridge.js', location))).ask"
    asking = page.begin_js(f"{ask}('purchasing.request_approval')")
    page.dialog(ApprovalDialog)
    own_checkout = page.begin_js(f"{ask}('purchasing.approve_and_check_out')")
    asks = {"purchasing.request_approval", "purchasing.approve_and_check_out"}
    for action in ["purchasing.check_out", *actions.handlers.keys() - asks]:
        page.js(f"{ask}('{action}').catch(() => null)")
        assert "checkout" not in offered(page)
    page.decline()
    page.finish_js(asking)
    page.until(lambda: page.js_outcome(own_checkout) is not None or (page.dialogs(ApprovalDialog) and page.decline()))
    assert page.rows("SELECT * FROM restock_orders") == []


def test_a_shop_with_nothing_to_buy_is_told_what_to_import(app_on, empty_path):
    app = app_on(empty_path)
    app.click("Purchasing")
    app.page_sees("Import your products or a supplier's price list")


def test_the_order_form_sets_the_details_and_asks_for_approval(page):
    type_address(page.store, ADDRESS | {"city": ""})
    page.call("update_cart", lines=lines(DESK_1=1))
    blank = page.js("""await (async () => {
        const { orderForm } = await import(new URL("purchasing/order-form.js", location));
        const { ask } = await import(new URL("bridge.js", location));
        const form = orderForm(async (name, input) => JSON.parse(await ask("tools.call", { name, input })));
        document.body.replaceChildren(form);
        const values = new Set(new FormData(form).values());
        return [form.getAttribute("toolname"), form.hasAttribute("toolautosubmit"), ...values];
    })()""")
    assert blank == ["request_order", False, ""]
    page.page_click("button", "Request approval")
    page.page_sees("The delivery details lack: city.", "form")
    retype(page, "[name=city]", "York", ENTER)
    page.sees("12 Harbour Road, York")
    page.approve()
    page.page_sees("Approved.", "form")
    assert "checkout" in offered(page)
