-- Shown as RS-<number>.
CREATE TABLE restock_orders (
    number INTEGER PRIMARY KEY,
    product_id VARCHAR NOT NULL,
    supplier VARCHAR,
    quantity DECIMAL(18, 4) NOT NULL,
    received DECIMAL(18, 4) NOT NULL DEFAULT 0,
    unit_cost DECIMAL(18, 4),
    -- raised, sent, partial, received or cancelled
    status VARCHAR NOT NULL,
    raised_at TIMESTAMP NOT NULL,
    due_on DATE,
    raised_by VARCHAR NOT NULL,
    reason VARCHAR
);

CREATE VIEW products AS
SELECT product_id, name, category, supplier, price, unit_cost, stock, reorder_level,
       (coalesce(ordered_elsewhere, 0) + coalesce(outstanding, 0))::DECIMAL(18, 4) AS on_order,
       lead_time_days, pack_size, attributes
FROM product_records
LEFT JOIN (
    SELECT product_id, sum(quantity - received) AS outstanding
    FROM restock_orders
    WHERE status IN ('raised', 'sent', 'partial')
    GROUP BY product_id
) USING (product_id);
