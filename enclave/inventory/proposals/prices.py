"""A proposal of new selling prices."""

from collections.abc import Mapping
from dataclasses import replace
from decimal import Decimal

from enclave.approvals.changes import Approved, Draft, Effect, Line, Origin
from enclave.approvals.standing import PRICES
from enclave.base import formats
from enclave.base.errors import EnclaveError
from enclave.inventory import edits, wording
from enclave.inventory.amounts import FIGURES
from enclave.inventory.proposals.shared import named, operator_edits, require
from enclave.inventory.stock import Position
from enclave.store import Profile, Reader, Writer

_NEW_PRICE = replace(FIGURES["price"].editable, caption="New price")


def repricing(db: Reader, prices: Mapping[str, Decimal]) -> Draft:
    products, currency = {each.product_id: each for each in require(db, prices)}, db.load(Profile).currency
    if all(product.public_price == prices[key] for key, product in products.items()):
        raise EnclaveError("Those are the current prices, so there is nothing to change.")
    lines = [_line(product, prices[key], currency) for key, product in products.items()]

    def apply(db: Writer, approved: Approved, origin: Origin) -> Mapping[str, object]:
        facts = edits.edit(db, "price", {key: approved[key] for key in prices if key in approved}, origin)
        changed = [(products[fact.product_id], fact.after) for fact in facts]
        return {
            "prices": [{"product_id": p.public_id, "before": p.public_price, "price": price} for p, price in changed],
            **operator_edits(lines, approved, {key: each.public_id for key, each in products.items()}),
        }

    title = f"Change the {'prices' if len(lines) > 1 else 'price'} of {named(list(products.values()))}"
    return Draft(title, lines, apply, scope=PRICES)


def _line(product: Position, price: Decimal, currency: str | None) -> Line:
    def effect(value: Decimal) -> Effect:
        notes = []
        if product.price:
            notes.append(f"{value / product.price - 1:+z.1%}")
        if (margin := product.margin_at(value)) is not None:
            notes.append(f"{formats.percent(margin, 0)} margin")
        after = formats.exact_money(value, currency) + (f" ({', '.join(notes)})" if notes else "")
        return Effect(after, warnings=wording.price_warnings(product, value, currency))

    shown = (product.name, formats.exact_money(product.price, currency), price, effect, wording.evidence(product))
    return Line(product.product_id, *shown, product.supplier, product.price, _NEW_PRICE, is_optional=True)
