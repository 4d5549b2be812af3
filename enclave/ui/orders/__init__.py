"""The Orders view."""

from enclave.ui.orders.view import OrdersView

__all__ = ["OrdersView"]
