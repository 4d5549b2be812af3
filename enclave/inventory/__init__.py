"""Stock, prices and restock orders."""
