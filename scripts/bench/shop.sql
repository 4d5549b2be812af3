-- A made-up shop of getvariable('orders') orders over 2025 and 2026, with about 2.5 lines each. The same every time.
-- The views make no table, so a shop of any size can be written out in little memory.

-- A number from 0 to 1 that depends only on `n` and `purpose`.
CREATE MACRO chance(n, purpose) AS (hash(hash(n::BIGINT) // 2 + hash(purpose) // 2) >> 40) / 16777216;
-- A number from 0 to count - 1. The low ones are the more likely.
CREATE MACRO one_of(count, n, purpose) AS floor(pow(chance(n, purpose), 1.4) * count)::INTEGER;
CREATE MACRO customer_count() AS getvariable('orders') * 2 // 5;
CREATE MACRO country_of(customer) AS 'Country ' || one_of(15, customer, 'country');
CREATE MACRO region_of(customer) AS ['North', 'South', 'East', 'West', 'Abroad'][1 + one_of(15, customer, 'country') // 3];
CREATE MACRO category_of(item) AS ['Kitchen', 'Garden', 'Bath', 'Toys', 'Paper', 'Lighting'][1 + item % 6];
CREATE MACRO price_of(item) AS (12 + 70 * chance(item, 'price'))::DECIMAL(10, 2);

CREATE VIEW products AS
SELECT 'P' || item AS product_id, 'Product ' || item AS name, category_of(item) AS category,
       'Supplier ' || item % 7 AS supplier, price_of(item) AS price, (price * 0.55)::DECIMAL(10, 2) AS unit_cost,
       one_of(250, item, 'stock') AS stock, 30 AS reorder_level
FROM range(60) t(item);

CREATE VIEW customers AS
SELECT 'C' || customer AS customer_id, 'Customer ' || customer AS name, 'customer' || customer || '@example.com' AS email,
       'Phone ' || customer AS phone, customer || ' Example Street' AS address,
       ['Consumer', 'Business', 'Trade'][1 + one_of(3, customer, 'segment')] AS segment,
       country_of(customer) AS country, region_of(customer) AS region
FROM range(customer_count()) t(customer);

CREATE VIEW orders AS
WITH placed AS (
    SELECT n, floor(chance(n, 'customer') * customer_count())::INTEGER AS customer, chance(n, 'status') AS fate,
           unnest(range(1, 2 + floor(chance(n, 'lines') * 4)::INTEGER)) AS line_no
    FROM range(getvariable('orders')) t(n)),
lines AS (SELECT *, 4 * n + line_no AS line, one_of(60, line, 'product') AS item FROM placed)
SELECT 'N' || n AS order_id, line_no, DATE '2025-01-01' + (n * 730 // getvariable('orders'))::INTEGER AS order_date,
       'C' || customer AS customer_id, region_of(customer) AS region, country_of(customer) AS country,
       ['Web', 'Store', 'Marketplace'][1 + one_of(3, n, 'channel')] AS channel,
       CASE WHEN fate < 0.04 THEN 'returned' WHEN fate < 0.07 THEN 'cancelled' ELSE 'completed' END AS status,
       'P' || item AS product_id, 'Product ' || item AS product, category_of(item) AS category,
       'Supplier ' || item % 7 AS supplier, 1 + floor(pow(chance(line, 'units'), 3) * 6)::INTEGER AS quantity,
       price_of(item) AS unit_price, [0.1, 0.1, 0.1, 0.2][1 + floor(chance(line, 'discount') * 16)::INTEGER].coalesce(0) AS discount,
       (quantity * unit_price * (1 - discount))::DECIMAL(12, 2) AS amount
FROM lines;
