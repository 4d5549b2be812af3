"""Postage, fees and the like that a shop keeps as products. They count in revenue, but not in rankings or stock."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal

from enclave.approvals.changes import Origin
from enclave.base import formats
from enclave.base.errors import EnclaveError
from enclave.ingest.charges import KIND_DECIDED, is_charge
from enclave.inventory import history
from enclave.inventory.history import Fact
from enclave.store import Reader, Writer, ledger
from enclave.store.bulk import ONE_OF, as_json


@dataclass(frozen=True)
class LikelyCharge:
    product_id: str
    name: str


def proposed(db: Reader) -> list[LikelyCharge]:
    """The products that are named like a charge, and that the operator has not decided on."""
    query = f"""
        SELECT product_id, name FROM product_records
        WHERE is_goods IS NOT FALSE AND NOT {KIND_DECIDED} AND {is_charge("name")} ORDER BY lower(name), product_id
    """
    return db.records(LikelyCharge, query)


def proposed_public_ids(db: Reader) -> list[str]:
    """The ids of the `proposed` products for an agent.

    Those with private names are left out, as this hints at the name.
    """
    query = f"SELECT product_id FROM agent_products WHERE NOT name_private AND own_id {ONE_OF} ORDER BY 1"
    return db.values(query, [as_json([each.product_id for each in proposed(db)])])


def doubt(names: Sequence[str]) -> str:
    named = formats.several([formats.shown(name) for name in names], "product")
    return f"{named} may be postage, fees or the like, and not goods."


def decide(db: Writer, is_goods: Mapping[str, bool], origin: Origin, *, reverts: int | None = None) -> None:
    """Marks products as goods or not goods. Unchanged ones are recorded too, so that they are not proposed again."""
    query = f"SELECT product_id, is_goods IS NOT FALSE FROM product_records WHERE product_id {ONE_OF}"
    before = dict(db.rows(query, [as_json(is_goods)]))
    if missing := is_goods.keys() - before.keys():
        raise EnclaveError(f"There is no product {min(missing)}.", "not_found")
    facts = [
        Fact(product_id=key, kind="is_goods", before=Decimal(before[key]), after=Decimal(after), reverts=reverts)
        for key, after in is_goods.items()
    ]
    history.record(db, facts, origin)
    goods = [key for key, after in is_goods.items() if after]
    db.execute(
        f"UPDATE product_records SET is_goods = product_id {ONE_OF} WHERE product_id {ONE_OF}",
        [as_json(goods), as_json(is_goods)],
    )
    ledger.derive(db, is_goods.keys())
