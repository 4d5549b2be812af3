"""The Restock orders view."""

from enclave.ui.restock.view import RestockView

__all__ = ["RestockView"]
