"""Converts a WooCommerce product and its variations to `RemoteItem`s."""

from collections.abc import Sequence
from dataclasses import replace

from enclave.connections.platform import Family, RemoteItem
from enclave.connections.woocommerce.replies import WooProduct

# The custom field in which Enclave saves the key of a stock change, to check later whether it was applied.
CHANGE_KEY_FIELD = "_enclave_change"


def family(product: WooProduct, variations: Sequence[WooProduct]) -> Family:
    """A product with variations is an item itself only if it holds their stock, and then has no price."""
    items = [_variation(each, product) for each in variations]
    if not variations and product.type not in ("variable", "grouped"):
        items.append(_item(product, product))
    elif product.manage_stock and (not variations or any(each.manage_stock == "parent" for each in variations)):
        items.append(replace(_item(product, product), price=None, sale_price=None, price_column=""))
    return Family(str(product.id), items)


def _item(product: WooProduct, parent: WooProduct) -> RemoteItem:
    # A variation without a SKU repeats its parent's.
    sku = product.sku if product is parent or product.sku != parent.sku else None
    cost = product.cost_of_goods_sold
    level = parent.low_stock_amount if product.low_stock_amount is None else product.low_stock_amount
    stock = product.stock_quantity if product.manage_stock is True else None
    return RemoteItem(
        remote_id=str(product.id),
        name=product.name or f"Product {product.id}",
        sku=sku or None,
        file_id=str(product.id),
        category=parent.categories[0].name if parent.categories else None,
        price=product.regular_price,
        sale_price=product.sale_price,
        unit_cost=(cost.total_value or None) if cost else None,
        reorder_level=None if level is None else float(level),
        stock={} if stock is None else {None: stock},
        cells={"ID": str(product.id), "SKU": sku or ""},
        price_column="Regular price",
        stock_reference=next((str(each.value) for each in product.meta_data if each.key == CHANGE_KEY_FIELD), None),
    )


def _variation(variation: WooProduct, parent: WooProduct) -> RemoteItem:
    options = {each.name: each.option for each in variation.attributes if each.option}
    name = " - ".join(filter(None, (parent.name, ", ".join(options.values()))))
    return replace(_item(variation, parent), name=name, parent=parent.name, options=options)
