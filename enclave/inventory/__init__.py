"""Stock, prices and restock orders. The operator's buttons and the agents' tools both call these functions."""

from enclave.inventory.catalogue import add_product
from enclave.inventory.edits import edit
from enclave.inventory.history import BY_HAND
from enclave.inventory.restock import RestockOrder, restock_orders
from enclave.inventory.restock_raising import RestockLine, raise_orders
from enclave.inventory.stock import Position, low_stock, needing_attention, positions

__all__ = [
    "BY_HAND",
    "Position",
    "RestockLine",
    "RestockOrder",
    "add_product",
    "edit",
    "low_stock",
    "needing_attention",
    "positions",
    "raise_orders",
    "restock_orders",
]
