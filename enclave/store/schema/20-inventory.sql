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
    -- Shown as PO-<purchase_order>. No line is ever deleted, so no number is used twice.
    purchase_order INTEGER,
    supplier_sku VARCHAR
);
