CREATE OR REPLACE VIEW named_locations AS SELECT location_id, coalesce(name, 'Main') AS location FROM locations;

CREATE OR REPLACE VIEW stock_levels AS
SELECT product_id, location, stock, counted_on FROM stock_balances JOIN named_locations USING (location_id);

-- Without the attributes that are private.
CREATE OR REPLACE VIEW described_products AS
SELECT product_records.* REPLACE (
    if(private IS NULL, attributes,
       map_from_entries(list_filter(map_entries(attributes), lambda each: NOT list_contains(private, each.key))))
    AS attributes)
FROM product_records, (SELECT list(name) AS private FROM column_sharing WHERE relation = 'products' AND NOT shared);

CREATE OR REPLACE VIEW products AS
SELECT product_id, name, category, supplier, price, unit_cost, stock, reorder_level,
       (coalesce(ordered_elsewhere, 0) + coalesce(outstanding, 0))::DECIMAL(18, 4) AS on_order,
       lead_time_days, pack_size, attributes, parent, is_goods, archived
FROM described_products
LEFT JOIN (
    SELECT product_id, sum(stock)::DECIMAL(18, 4) AS stock FROM stock_balances GROUP BY product_id
) USING (product_id)
LEFT JOIN (
    SELECT product_id, sum(quantity - received) AS outstanding
    FROM restock_orders
    WHERE status IN ('raised', 'sent', 'partial')
    GROUP BY product_id
) USING (product_id);

-- All that an agent may know of products. `own_id` is the id in the store, and never leaves.
-- A private name gives way to the id. An id that was made from that name, as its hash or its spelling, gives way to a
-- secret one. A price that came from an order line is withheld with the name, and at the strict level always.
CREATE OR REPLACE VIEW agent_products AS
SELECT p.* REPLACE (
           public_id AS product_id,
           if(name_private, public_id, p.name) AS name,
           if(p.price = price_from_orders AND (name_private OR is_strict), NULL, p.price) AS price),
       product_id AS own_id, name_private
FROM products p
JOIN (
    SELECT product_id, name_private, price_from_orders,
           CASE WHEN NOT name_private THEN product_id
                WHEN regexp_full_match(product_id, 'P-[0-9a-f]{10}')
                  OR contains(regexp_replace(lower(strip_accents(product_id)), '[^\pL\d]', '', 'g'),
                              regexp_replace(lower(strip_accents(name)), '[^\pL\d]', '', 'g'))
                THEN 'P-' || left(sha256(secret || product_id), 12)
                ELSE product_id END AS public_id
    FROM product_records, store_secret
) USING (product_id),
(SELECT count(*) > 0 AS is_strict FROM documents WHERE key = 'privacy' AND (body ->> 'level') = 'strict');

CREATE OR REPLACE VIEW suppliers AS
FROM (
    SELECT name FROM supplier_records UNION SELECT supplier FROM product_records UNION SELECT supplier FROM offers
) LEFT JOIN supplier_records USING (name)
WHERE name IS NOT NULL;

CREATE OR REPLACE VIEW purchase_orders AS
SELECT purchase_order AS number, any_value(supplier) AS supplier,
       CASE WHEN bool_and(status = 'cancelled') THEN 'cancelled'
            WHEN bool_and(status IN ('received', 'cancelled')) THEN 'received'
            WHEN bool_or(received > 0) THEN 'partial'
            WHEN bool_or(status = 'sent') THEN 'sent'
            ELSE 'raised' END AS status,
       min(raised_at)::DATE AS raised_on, max(due_on) AS due_on,
       sum(if(status = 'cancelled', received, quantity)::DECIMAL(28, 4) * unit_cost)::DECIMAL(28, 4) AS total
FROM restock_orders GROUP BY purchase_order;
