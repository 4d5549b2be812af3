"""WooCommerce, through its REST API v3."""

from enclave.connections.woocommerce.shop import WooCommerce

__all__ = ["WooCommerce"]
