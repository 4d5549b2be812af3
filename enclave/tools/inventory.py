"""Tools for products, stock and prices."""
