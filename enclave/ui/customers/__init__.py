"""The Customers view."""

from enclave.ui.customers.view import CustomersView

__all__ = ["CustomersView"]
