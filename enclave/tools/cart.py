"""The purchasing desk's cart and checkout tools."""
