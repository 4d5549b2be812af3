"""What the Purchasing view asks of Python. It can bring up the approval dialog, and nothing here can answer it."""

from decimal import Decimal, InvalidOperation
from typing import Annotated

from pydantic import Field

from enclave import search
from enclave.base.callers import OPERATOR
from enclave.base.errors import EnclaveError
from enclave.purchasing import cart, checkout, delivery, desk, display, gate, rule_parsing, showcase
from enclave.purchasing.delivery import Speed
from enclave.purchasing.proposals import CartApproval, OwnCheckout
from enclave.store import Reader, Writer
from enclave.ui.context import Context
from enclave.ui.page.actions import Actions

actions = Actions("purchasing")

# These outcomes need no message: the operator has just answered the dialog, or has been told why it closed.
_SILENT_OUTCOMES = ("declined", "stale", "cancelled")


@actions.read
def state(db: Reader) -> object:
    return display.of_desk(db)


@actions.read
def results(db: Reader, count: Annotated[int, Field(ge=1)]) -> object:
    return display.of_search(db, count)


@actions.write
def close_desk(db: Writer) -> None:
    desk.close_desk(db)


@actions.write
def start_search(db: Writer, request: str) -> None:
    showcase.search_by_hand(db, request.strip())


@actions.write
def refine_search(db: Writer, request: str) -> None:
    search.refine(db, request)


@actions.write
def answer(db: Writer, value: str | None) -> None:
    search.answer(db, value)


@actions.write
def remove_chip(db: Writer, chip_id: str) -> None:
    search.remove_chip(db, chip_id)


@actions.write
def show_item(db: Writer, item_id: str) -> None:
    showcase.open_item(db, item_id)


@actions.write
def show_alternatives(db: Writer, item_id: str) -> None:
    showcase.open_alternatives(db, item_id)


@actions.write
def compare(db: Writer, item_ids: list[str]) -> None:
    showcase.open_comparison(db, item_ids)


@actions.write
def close_sheet(db: Writer) -> None:
    showcase.close_sheet(db)


@actions.write
def show_results(db: Writer) -> None:
    showcase.clear(db)


@actions.write
def add_packs(db: Writer, item_id: str, packs: int) -> None:
    cart.add_packs(db, item_id, packs, OPERATOR)


@actions.write
def set_quantity(db: Writer, item_id: str, quantity: str) -> None:
    cart.update(db, [(item_id, _number(quantity))], OPERATOR)


@actions.write
def swap(db: Writer, item_id: str, other_id: str) -> None:
    cart.swap(db, item_id, other_id, OPERATOR)
    showcase.close_sheet(db)


@actions.write
def empty_cart(db: Writer) -> None:
    cart.update(db, [], OPERATOR, afresh=True)


@actions.write
def undo(db: Writer) -> None:
    cart.undo(db)


@actions.write
def write_rules(db: Writer, text: str) -> None:
    rule_parsing.write_rules(db, text)


@actions.write
def fill_in(db: Writer, field: str, value: str) -> None:
    delivery.fill_in(db, {field: value}, OPERATOR)


@actions.write
def discard_written(db: Writer) -> None:
    delivery.discard_written(db)


@actions.write
def set_rate(db: Writer, speed: Speed, rate: str) -> None:
    delivery.set_rate(db, speed, _number(rate))


@actions.native
async def request_approval(context: Context) -> None:
    await _ask(context, CartApproval(""))


@actions.native
async def approve_and_check_out(context: Context) -> None:
    await _ask(context, OwnCheckout(""))


async def _ask(context: Context, change: CartApproval) -> None:
    try:
        await context.shop.approvals.ask(change, OPERATOR, lambda *_: None)
    except EnclaveError as error:
        if error.code == "expired":
            raise EnclaveError("The dialog timed out, and the cart is not approved.", "expired") from error
        if error.code not in _SILENT_OUTCOMES:
            raise


@actions.write
def withdraw_approval(db: Writer) -> None:
    gate.withdraw(db)


@actions.write
def check_out(db: Writer) -> None:
    checkout.check_out(db, OPERATOR)


def _number(typed: str) -> Decimal:
    try:
        return Decimal(typed)
    except InvalidOperation:
        raise EnclaveError("Type a number, like 12 or 12.5.") from None
