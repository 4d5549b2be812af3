"""Shopify, through its Admin GraphQL API."""

from enclave.connections.shopify.shop import Shopify

__all__ = ["Shopify"]
