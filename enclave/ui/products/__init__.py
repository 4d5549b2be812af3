"""The Products view."""

from enclave.ui.products.view import ProductsView

__all__ = ["ProductsView"]
