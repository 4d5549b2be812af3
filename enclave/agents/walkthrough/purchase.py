"""Searches the catalogue, fills the cart, asks for approval, and checks out once that tool exists."""

import asyncio

from enclave.agents.walkthrough.script import Body, Script, Walkthrough, escaped, listed
from enclave.base.formats import counted, money
from enclave.store import Profile

_DEMO_ADDRESS = {
    "name": "Northwind Trading Co.",
    "address": "1 Example Street",
    "city": "Portland",
    "postal_code": "97201",
    "country": "United States",
}


async def _buy(script: Script) -> None:
    await script.say("I open the purchasing desk, which gives me its tools. `checkout` is not one of them yet.")
    await script.use("open_view", view="purchasing")
    cart = await _fill_cart(script)
    if cart and await _meet_conditions(script, cart):
        await script.say("You approved this very cart, so now I have `checkout`, for one use.")
        order = await script.use("checkout")
        await script.say(
            f"Raised {listed([each['id'] for each in order['orders']])}, for "
            f"{money(order['total'], order['currency'])} with delivery. No payment was taken, and `checkout` is gone."
        )


async def _fill_cart(script: Script) -> Body | None:
    cart = await script.use("get_cart")
    if cart["lines"]:
        await script.say(f"The cart already has {counted(len(cart['lines']), 'line')}, so I carry on with that.")
        return cart
    categories = (await script.attempt("list_attributes", attribute="category", whole_catalogue=True)).get("values")
    request = f"I'm looking for {next(iter(categories or ()), 'anything').lower()}, the best rated"
    await script.say(f"Suppose you had said: “{escaped(request)}.”")
    found = await script.use("search_products", request=request)
    while found["outcome"] == "need_more_evidence":
        question = found["question"]
        choice = question["options"][0]["value"]
        await script.say(
            f"{counted(found['candidates'], 'item')} would do, so the search asks rather than guesses: "
            f"“{escaped(question['text'])}” I take the first option: **{escaped(choice)}**"
        )
        found = await script.use("answer_question", value=choice)
    item = next((each for each in found.get("products", ()) if each["price"] is not None), None)
    if item is None:
        await script.say("I found nothing with a price to buy. Import a supplier's price list, then try again.")
        return None
    await script.say(f"The first result is **{escaped(item['name'])}**. It goes in the cart.")
    return await script.use(
        "update_cart", lines=[{"product_id": item["product_id"], "quantity": item.get("pack_size", 1)}]
    )


async def _meet_conditions(script: Script, cart: Body) -> bool:
    """Sees to the address, the rules and the approval. Returns whether checkout is then offered."""
    if missing := cart["shipping"]["missing"]:
        if not await asyncio.to_thread(_is_demo, script):
            await script.say("I won't invent your address. Fill in the delivery details, then watch this again.")
            return False
        await script.say("The delivery details are incomplete. As this is the demo, I make them up.")
        await script.use("set_shipping_details", **{field: _DEMO_ADDRESS[field] for field in missing})
    if "rules" in cart["missing"]:
        await script.say(f"{escaped(' '.join(cart['breaches']))} Only you can change the rules, so I ask.")
        if not await script.propose("propose_constraint_change", reason="The cart does not fit the rules."):
            return False
    if cart["checkout_offered"]:
        return True
    await script.say("All that is missing is your approval. If you give it, I raise real restock orders.")
    return await script.propose("request_approval", reason="A purchase made by the scripted walk-through.") is not None


def _is_demo(script: Script) -> bool:
    with script.conversation.registry.shop.store.read() as db:
        return db.load(Profile).is_demo


PURCHASE = Walkthrough("A scripted purchase", "Watch a purchase", _buy)
