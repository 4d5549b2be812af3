-- Each supplier's terms and contact details. The contact details are private.
CREATE TABLE supplier_records (
    name VARCHAR NOT NULL,
    lead_time_days INTEGER,
    minimum_order DECIMAL(18, 4),
    contact VARCHAR,
    email VARCHAR,
    phone VARCHAR,
    address VARCHAR,
    terms VARCHAR
);

-- What the operator has written on a purchase order for its supplier.
CREATE TABLE purchase_order_notes (purchase_order INTEGER NOT NULL, notes VARCHAR NOT NULL);
