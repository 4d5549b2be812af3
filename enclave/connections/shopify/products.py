"""Converts Shopify's variants to `RemoteItem`s, grouped by product."""

from collections.abc import Iterable, Mapping

from enclave.connections.platform import Family, RemoteItem
from enclave.connections.shopify.replies import Variant
from enclave.importing.products.variants import NO_VARIANT


def families(variants: Iterable[Variant], locations: Mapping[str, str]) -> list[Family]:
    """`locations` has the names of the active locations by id, the oldest first."""
    items: dict[str, list[RemoteItem]] = {}
    for variant in sorted(variants, key=lambda each: (int(each.product.id), each.position)):
        items.setdefault(variant.product.id, []).append(_item(variant, locations))
    return [Family(*each) for each in items.items()]


def _item(variant: Variant, locations: Mapping[str, str]) -> RemoteItem:
    product, inventory = variant.product, variant.inventory_item
    is_variant = variant.title not in (*NO_VARIANT, product.title)
    available = {each.location.id: each.quantities[0].quantity for each in inventory.inventory_levels.nodes}
    is_tracked = inventory.tracked and not product.is_gift_card
    return RemoteItem(
        remote_id=variant.id,
        name=f"{product.title} - {variant.title}" if is_variant else product.title,
        sku=(variant.sku or "").strip() or None,
        parent=product.title if is_variant else None,
        options={each.name: each.value for each in variant.selected_options if is_variant},
        category=product.product_type or None,
        supplier=product.vendor or None,
        price=variant.price,
        unit_cost=inventory.unit_cost.amount if inventory.unit_cost else None,
        archived=product.status == "ARCHIVED",
        is_goods=not product.is_gift_card,
        stock={name: available[key] for key, name in locations.items() if is_tracked and key in available},
        cells=_cells(variant),
        price_column="Variant Price",
        stock_reference=inventory.id,
    )


def _cells(variant: Variant) -> dict[str, str]:
    """The cells that identify the variant in Shopify's product file.

    Empty if an option is linked to a metafield, because files and the API then name its values differently.
    """
    if any(option.linked_metafield for option in variant.product.options):
        return {}
    cells = {"Handle": variant.product.handle, "Title": variant.product.title}
    for number, option in enumerate(variant.selected_options, 1):
        cells |= {f"Option{number} Name": option.name, f"Option{number} Value": option.value}
    return cells | {"Variant SKU": variant.sku or ""}
