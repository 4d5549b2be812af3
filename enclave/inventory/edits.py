"""Changes to a product's own figures. Past order lines keep the cost that they have."""

from collections.abc import Mapping, Sequence
from decimal import Decimal

from enclave.approvals.changes import Origin
from enclave.base.errors import EnclaveError
from enclave.inventory import history
from enclave.inventory.amounts import FIGURES
from enclave.inventory.history import Fact, Figure
from enclave.store import Reader, Writer, listings
from enclave.store.bulk import ONE_OF, as_json, as_relation, insert_all


def edit(db: Writer, figure: Figure, values: Mapping[str, Decimal | None], origin: Origin) -> list[Fact]:
    """Sets one figure of several products, and returns what really changed."""
    amount = FIGURES[figure]
    if figure == "price" and None in values.values():
        raise EnclaveError("A price can be changed, but not removed.")
    checked = {key: None if value is None else amount.checked(value, key) for key, value in values.items()}
    return assign(db, figure, checked, origin)


def assign(
    db: Writer,
    figure: Figure,
    values: Mapping[str, Decimal | None],
    origin: Origin,
    *,
    reverts: int | None = None,
    restock_numbers: Mapping[str, int] | None = None,
) -> list[Fact]:
    """Like `edit`, but without validation, since a revert may restore an imported value that is out of range."""
    rows = db.rows(
        f"""
        SELECT product_id, {figure}::DECIMAL(18, 4), price_unexported
        FROM product_records WHERE product_id {ONE_OF} ORDER BY product_id
        """,
        [as_json(values)],
    )
    if missing := values.keys() - {row[0] for row in rows}:
        raise EnclaveError(f"There is no product {min(missing)}.", "not_found")
    facts = [
        Fact(
            product_id=product_id,
            kind=figure,
            before=before,
            after=values[product_id],
            left_platform_price=figure == "price" and not unexported,
            reverts=reverts,
            restock_number=(restock_numbers or {}).get(product_id),
        )
        for product_id, before, unexported in rows
        if before != values[product_id]
    ]
    history.record(db, facts, origin)
    _update(db, figure, {fact.product_id: fact.after for fact in facts})
    if figure == "price":
        platform = _platform_prices(db)
        _update(
            db, "price_unexported", {fact.product_id: fact.after != platform.get(fact.product_id) for fact in facts}
        )
        listings.hold_prices(db, [(fact.product_id, fact.before) for fact in facts])
    else:
        _note_edited(db, figure, facts)
    return facts


def _note_edited(db: Writer, figure: Figure, facts: Sequence[Fact]) -> None:
    """Marks a figure as edited while it differs from its imported value, so that imports ask before changing it."""
    earlier = dict(db.rows("SELECT product_id, imported FROM edited_figures WHERE figure = ?", [figure]))
    imported = {fact.product_id: earlier.get(fact.product_id, fact.before) for fact in facts}
    db.execute(f"DELETE FROM edited_figures WHERE figure = ? AND product_id {ONE_OF}", [figure, as_json(imported)])
    typed = [fact.product_id for fact in facts if fact.after != imported[fact.product_id]]
    insert_all(
        db, "edited_figures", [{"product_id": key, "figure": figure, "imported": imported[key]} for key in typed]
    )


def _platform_prices(db: Reader) -> dict[str, Decimal | None]:
    """For each product that no platform lists, its price when it was last imported or saved to a file."""
    query = """
        SELECT product_id, arg_max_null(before, change_id)
        FROM product_changes ANTI JOIN platform_listings USING (product_id) WHERE left_platform_price GROUP BY 1
    """
    return dict(db.rows(query))


def _update(db: Writer, column: str, values: Mapping[str, object]) -> None:
    db.execute(
        f"UPDATE product_records SET {column} = value FROM {as_relation(['id', 'value'])} WHERE product_id = id",
        [as_json({"id": key, "value": value} for key, value in values.items())],
    )
