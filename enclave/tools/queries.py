"""Tools that describe and query the shop's data."""
