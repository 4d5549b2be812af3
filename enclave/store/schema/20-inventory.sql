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
    reason VARCHAR,
    -- A purchase order takes the number of its first line. No line is ever deleted, so it keeps that for life.
    purchase_order INTEGER,
    supplier_sku VARCHAR
);
