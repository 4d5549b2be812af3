"""The store's relations as an agent may know them."""

# A personalised name says who bought the product, so its id stands in for it.
PRODUCTS = """
    SELECT p.* REPLACE (CASE WHEN r.name_private THEN p.product_id ELSE p.name END AS name)
    FROM main.products p JOIN main.product_records r USING (product_id)
"""
