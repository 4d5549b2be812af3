-- DuckDB 1.4 must be able to read these views, and it cannot run a stored if(). So they use CASE.
CREATE OR REPLACE VIEW named_locations AS SELECT location_id, coalesce(name, 'Main') AS location FROM locations;

CREATE OR REPLACE VIEW stock_levels AS
SELECT product_id, location, stock, counted_on FROM stock_balances JOIN named_locations USING (location_id);

-- product_records without the attributes that the operator keeps private.
CREATE OR REPLACE VIEW described_products AS
SELECT product_records.* REPLACE (
    CASE WHEN private IS NULL THEN attributes ELSE
       map_from_entries(list_filter(map_entries(attributes), lambda each: NOT list_contains(private, each.key))) END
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

-- The products as agents may see them. `own_id` is the id in the store, and is never sent to an agent. A private name
-- is replaced by the product's id. If that id would reveal the name, being its hash or containing it, a salted id
-- replaces both. A price that was derived from order lines is hidden if the name is private, and always at the strict
-- level.
CREATE OR REPLACE VIEW agent_products AS
SELECT p.* REPLACE (
           public_id AS product_id,
           CASE WHEN name_private THEN public_id ELSE p.name END AS name,
           CASE WHEN p.price = price_from_orders AND (name_private OR is_strict) THEN NULL ELSE p.price END AS price),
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

-- Names that differ only in letter case are one supplier, shown with the spelling that its products use.
CREATE OR REPLACE VIEW suppliers AS
SELECT known.name, record.* EXCLUDE (name)
FROM (
    SELECT arg_min(name, (rank, name)) AS name
    FROM (SELECT DISTINCT supplier AS name, 1 AS rank FROM product_records UNION ALL SELECT name, 2 FROM supplier_records
          UNION ALL SELECT DISTINCT supplier, 3 FROM offers)
    WHERE name IS NOT NULL GROUP BY lower(name)
) known LEFT JOIN supplier_records record ON lower(record.name) = lower(known.name);

-- Each product's supplier, cost, pack size, minimum quantity and lead time. The buying plan, the cart, the dialogs and
-- the orders all use this view. A product is matched to a line of its supplier's price list by its SKU, else by the
-- supplier's SKU, else by its name. A product without a supplier takes the cheapest line that has its SKU and a word of
-- its name.
CREATE OR REPLACE VIEW buying_terms AS
WITH listed AS (
    FROM (
        SELECT p.product_id AS own_id, o.*, found_by
        FROM (SELECT product_id, name, supplier, unnest([product_id, supplier_sku, lower(name)]) AS key,
                     unnest([1, 2, 3]) AS found_by FROM product_records WHERE EXISTS (FROM offers)) p
        JOIN (SELECT * EXCLUDE (attributes), unnest([product_id, coalesce(supplier_sku, product_id), lower(name)]) AS key,
                     unnest([1, 2, 3]) AS found_by FROM offers) o USING (key, found_by)
        WHERE coalesce(lower(p.supplier) = lower(o.supplier), p.supplier IS NULL AND found_by = 1 AND (
            p.name = p.product_id OR o.name = o.product_id
            OR list_has_any(regexp_extract_all(lower(p.name), '\pL{3,}'), regexp_extract_all(lower(o.name), '\pL{3,}'))))
        -- A name that several products or lines share is not used for matching.
        QUALIFY found_by < 3 OR count(*) OVER (PARTITION BY found_by, key, lower(o.supplier)) = 1
    )
    QUALIFY row_number() OVER (PARTITION BY own_id ORDER BY
        found_by, CASE WHEN price >= 0 THEN 0 ELSE 1 END, minimum_quantity NULLS FIRST,
        price, supplier, pack_size, product_id) = 1
),
typed AS (
    SELECT product_id, bool_or(figure = 'pack_size') AS pack, bool_or(figure = 'lead_time_days') AS lead
    FROM edited_figures GROUP BY product_id
)
SELECT p.product_id, coalesce(p.supplier, o.supplier) AS supplier,
       CASE WHEN o.price >= 0 THEN o.price ELSE unit_cost END AS cost, coalesce(o.price >= 0, false) AS has_price_list,
       coalesce(CASE WHEN typed.pack THEN p.pack_size END, o.pack_size, p.pack_size) AS pack_size,
       coalesce(o.minimum_quantity, p.minimum_quantity) AS minimum_quantity,
       coalesce(CASE WHEN typed.lead THEN p.lead_time_days END, o.lead_time_days, p.lead_time_days, s.lead_time_days)
           AS lead_time_days,
       -- An id of this form was made up for a line that had none.
       coalesce(o.supplier_sku, p.supplier_sku,
                CASE WHEN regexp_full_match(o.product_id, 'P-[0-9a-f]{10}') THEN NULL ELSE o.product_id END)
           AS supplier_sku
FROM product_records p LEFT JOIN listed o ON own_id = p.product_id LEFT JOIN typed ON typed.product_id = p.product_id
LEFT JOIN supplier_records s ON lower(s.name) = lower(coalesce(p.supplier, o.supplier));

CREATE OR REPLACE VIEW purchase_orders AS
SELECT purchase_order AS number, any_value(supplier) AS supplier,
       CASE WHEN bool_and(status = 'cancelled') THEN 'cancelled'
            WHEN bool_and(status IN ('received', 'cancelled')) THEN 'received'
            WHEN bool_or(received > 0) THEN 'partial'
            WHEN bool_or(status = 'sent') THEN 'sent'
            ELSE 'raised' END AS status,
       min(raised_at)::DATE AS raised_on, max(due_on) AS due_on,
       sum(CASE WHEN status = 'cancelled' THEN received ELSE quantity END::DECIMAL(28, 4) * unit_cost)
           ::DECIMAL(28, 4) AS total
FROM restock_orders GROUP BY purchase_order;

-- Each product's current forecast, allowing for its stock and for the operator's overrides. `curve` is NULL for a
-- product that has never sold and has no override.
CREATE OR REPLACE VIEW forecast_curves AS
WITH overruled AS (
    SELECT product_id, list(share ORDER BY week) AS shares, list(units ORDER BY week) AS given
    FROM (
        SELECT product_id, week, sum(days) / 7 AS share, sum(days * units / (last_day - first_day + 1)) AS units
        FROM (SELECT *, greatest(least(last_day - as_of, 7 * week) - greatest(first_day - as_of - 1, 7 * week - 7), 0)
                        AS days
              FROM forecast_overrides, forecast_runs, range(1, 53) weeks(week) WHERE last_day > as_of AND NOT is_plain)
        GROUP BY ALL)
    GROUP BY product_id
),
own AS (
    SELECT product_id, is_plain, as_of, margins, drift, coalesce(dispersion, 1) AS dispersion,
           coalesce(width, 1) AS width, coalesce(record.window_days, run.window_days) AS window_days,
           coalesce(window_units, CASE WHEN is_plain THEN NULL ELSE 0 END) AS window_units,
           last_sale, average_price, customers,
           history_days, shares, given,
           -- A product that was refilled lately still counts as sold out, or the weeks in which it had no stock would
           -- be read as weeks without demand.
           coalesce(stock <= 0 OR refilled_on >= greatest(last_sale, as_of - 28), false) AS was_sold_out,
           CASE WHEN was_sold_out AND units_if_sold_out IS NOT NULL THEN units_if_sold_out ELSE units END AS own
    FROM product_records CROSS JOIN forecast_runs run
    LEFT JOIN forecast_records record USING (product_id, is_plain)
    LEFT JOIN overruled USING (product_id)
    LEFT JOIN (SELECT product_id, sum(stock) AS stock FROM stock_balances GROUP BY 1) USING (product_id)
    LEFT JOIN (SELECT product_id, max(changed_at)::DATE AS refilled_on FROM product_changes
               WHERE kind = 'received' AND before <= 0 GROUP BY 1) USING (product_id)
)
SELECT * EXCLUDE (shares, given, own), given IS NOT NULL AS is_overruled,
       CASE WHEN given IS NULL THEN own ELSE list_transform(range(53), lambda weeks: coalesce(list_sum(
           list_transform(range(1, weeks + 1), lambda n: coalesce(own[n + 1] - own[n], 0) * (1 - shares[n]) + given[n])
       ), 0))::FLOAT[] END AS curve
FROM own;

-- schema/__init__.py fills in the formula for the 95% level, from store/forecast_error.py.
CREATE OR REPLACE VIEW forecast_weeks AS
SELECT product_id, is_plain, customers, weeks, expected::DECIMAL(28, 2) AS units,
       (expected + $above_forecast)::DECIMAL(28, 2) AS high
FROM (SELECT *, coalesce(curve[weeks + 1], 0)::DOUBLE AS expected FROM forecast_curves, (VALUES (4), (8), (13), (26)) horizons(weeks))
SEMI JOIN (FROM product_records WHERE is_goods IS NOT FALSE) USING (product_id);

CREATE OR REPLACE VIEW forecasts AS SELECT product_id, weeks, units, high FROM forecast_weeks WHERE NOT is_plain;

-- The forecasts as agents may see them: with their product ids, and without products that too few customers bought.
CREATE OR REPLACE VIEW agent_forecasts AS
SELECT p.product_id, weeks, units, high
FROM forecast_weeks f JOIN agent_products p ON own_id = f.product_id,
(SELECT count(*) FILTER ((body ->> 'level') = 'strict') > 0 AS is_strict,
        coalesce(max((body ->> 'group_size')::INTEGER), 3) AS group_size FROM documents WHERE key = 'privacy')
WHERE is_plain = is_strict AND customers >= group_size;

-- The prices that are waiting to be sent. A product that no platform lists has one row, whose platform is NULL.
CREATE OR REPLACE VIEW unsent_prices AS
SELECT platform, product_id, new_price, price, base_price, sale_price FROM platform_listings WHERE new_price IS NOT NULL
UNION ALL BY NAME
SELECT product_id, price AS new_price FROM product_records ANTI JOIN platform_listings USING (product_id)
WHERE price_unexported AND price IS NOT NULL;

-- The products and locations whose stock can be sent to each platform. Of the files, only Shopify's name a location.
CREATE OR REPLACE VIEW stock_targets AS
SELECT platform, product_id, location_id FROM listed_stock
UNION SELECT platform, product_id, location_id FROM platform_listings, locations
WHERE takes_stock AND (location_id = 0 OR platform = 'Shopify');

-- The movements that are waiting to be sent. A later count from the platform itself supersedes all before it.
CREATE OR REPLACE VIEW unsent_movements AS
SELECT m.*
FROM (SELECT * EXCLUDE (unsent, platform), unnest(unsent) AS platform FROM stock_movements WHERE NOT reverted) m
SEMI JOIN stock_targets USING (platform, product_id, location_id)
ANTI JOIN stock_movements own ON (own.platform, own.product_id, own.location_id) = (m.platform, m.product_id, m.location_id)
                             AND (own.day, own.entry) > (m.day, m.entry);

CREATE OR REPLACE VIEW unsent_stock AS
SELECT platform, product_id, location_id, bool_or(kind = 'count') AS is_count, bool_or(kind = 'receipt') AS has_receipt,
       sum(quantity) FILTER (kind <> 'count') AS units, max(entry) AS last_entry
FROM unsent_movements GROUP BY ALL HAVING is_count OR units <> 0;
