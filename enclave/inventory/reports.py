"""The tools' replies about products, stock and restock orders.

The only figures from orders that they contain are units sold, forecasts and what is computed from those. They never
contain private names, or the operator's reasons and notes.
"""

from collections.abc import Sequence

from enclave.inventory import movements, plan, restock
from enclave.inventory.restock import RestockOrder
from enclave.inventory.stock import Position
from enclave.privacy.replies import Answer
from enclave.store import Reader

_RUNNING_OUT_NAMED = 5


def of_product(db: Reader, product: Position) -> Answer:
    orders = restock.open_orders_of(db, [product.product_id]).get(product.product_id, [])
    held = movements.balances(db, product.product_id)
    return {
        **_stock_line(product),
        "category": product.category,
        "price": product.public_price,
        "unit_cost": product.unit_cost,
        "margin": product.margin_at(product.public_price),
        "lead_time_days": product.lead_time_days,
        "pack_size": product.pack_size,
        "counted_on": product.counted_on,
        "stock_by_location": [{"location": each.location, "stock": each.stock} for each in held],
        "low": product.is_low,
        "units_sold": product.demand.units,
        "in_last_days": product.demand.window,
        "days_of_cover": None if product.days_of_cover is None else round(product.days_of_cover, 1),
        "restock_orders": [order.id for order in orders],
        "forecast": _forecast(db, product),
        **({"supplier_price": product.cost} if product.has_price_list else {}),
        **({"minimum_quantity": product.minimum_quantity} if product.minimum_quantity else {}),
    }


def of_low_stock(db: Reader, short: Sequence[Position]) -> Answer:
    """`short` also holds products that are running out although their reorder level is met."""
    products = [product for product in short if product.is_low]
    report = {"count": len(products), "products": [_stock_line(product) for product in products]}
    if others := [product for product in short if not product.is_low]:
        report["also_running_out"] = [_stock_line(product) for product in others[:_RUNNING_OUT_NAMED]]
    return report | _lack_of_counts(db)


def of_plan(db: Reader, products: Sequence[Position]) -> Answer:
    """The reply for a buying plan. The suppliers come first, so that they survive if the reply is truncated."""
    quantities = {product.product_id: product.suggested_quantity for product in products}
    orders = [
        {"supplier": order.supplier and order.supplier.name, "products": len(order.products)}
        | {"cost": order.cost(quantities)}
        | ({"under_minimum_by": short} if (short := order.short_of_minimum(quantities)) else {})
        for order in plan.by_supplier(db, products)
    ]
    report = {"count": len(products), "suppliers": orders, "products": [_stock_line(product) for product in products]}
    return report | _lack_of_counts(db)


def of_orders(orders: Sequence[RestockOrder]) -> Answer:
    return {"count": len(orders), "orders": [_order_line(order) for order in orders]}


def _lack_of_counts(db: Reader) -> dict[str, str]:
    note = "The shop has no stock counts. The operator can import a product or inventory file."
    return {} if db.value("SELECT count(*) FROM stock_balances") else {"note": note}


def _forecast(db: Reader, product: Position) -> list[dict[str, object]] | None:
    """None where too few customers bought it."""
    query = "SELECT weeks, round(units, 1) AS units, round(high, 1) AS high FROM agent_forecasts WHERE product_id = ?"
    return db.records(dict, f"{query} ORDER BY weeks", [product.public_id]) or None


def _stock_line(product: Position) -> dict[str, object]:
    unusual = {
        "level_is_proposed": product.reorder_level is None and product.level > 0,
        "due_too_late": product.due_too_late,
    }
    return {
        "product_id": product.public_id,
        "name": product.public_name,
        "supplier": product.supplier,
        "stock": product.stock,
        "on_order": product.on_order,
        "reorder_level": product.level or product.reorder_level,
        "suggested_quantity": product.suggested_quantity,
        "order_by": product.order_by,
        **{name: value for name, value in unusual.items() if value},
    }


def _order_line(order: RestockOrder) -> dict[str, object]:
    return {
        "id": order.id,
        "purchase_order": restock.purchase_order_id(order.purchase_order),
        "status": order.status,
        "product_id": order.public_id,
        "name": order.public_name,
        "supplier": order.supplier,
        "quantity": order.quantity,
        "received": order.received,
        "cost": order.cost,
        "due": order.due_on,
    }
