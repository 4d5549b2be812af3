"""Where an owner gets each platform's key."""

from dataclasses import dataclass

from enclave.store.saved_connections import Kind


@dataclass(frozen=True)
class Instructions:
    steps: tuple[str, ...]
    example_address: str
    # What the platform calls them.
    key: str
    secret: str


INSTRUCTIONS: dict[Kind, Instructions] = {
    "shopify": Instructions(
        (
            "In Shopify, open Settings > Apps > Develop apps, go on to the Dev Dashboard, and create an app.",
            "Give it the scopes read_orders, read_products, read_inventory, read_locations and read_customers. To send "
            "prices and stock, add write_products and write_inventory. For orders older than 60 days, add "
            "read_all_orders if it is offered. Release that version.",
            "In the app's Settings > Access requests, turn on protected customer data, with name and email.",
            "Install the app on your shop, and copy the client ID and the secret from the app's Settings.",
        ),
        "your-shop.myshopify.com",
        "Client ID",
        "Secret",
    ),
    "woocommerce": Instructions(
        (
            "In WordPress, open WooCommerce > Settings > Advanced > REST API, and press Add key.",
            "Choose an administrator or a shop manager as its user. The permission Read is enough, unless you want to "
            "send prices and stock: that needs Read/Write.",
            "Press Generate API key, and copy the consumer key and the consumer secret. They are shown only once.",
        ),
        "https://shop.example.com",
        "Consumer key",
        "Consumer secret",
    ),
}
