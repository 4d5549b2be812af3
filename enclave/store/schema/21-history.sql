-- Every edit of a product, every change made here to its stock, and every step of a restock order.
CREATE TABLE product_changes (
    change_id INTEGER PRIMARY KEY,
    changed_at TIMESTAMP NOT NULL,
    product_id VARCHAR NOT NULL,
    -- The column of product_records that was edited; stock (a count), adjusted or moved; or a restock order's step:
    -- raised, sent, received or cancelled, and unsent or reopened where one is reverted. A reverted receipt is a receipt
    -- of a negative quantity. line_quantity and line_cost edit a restock order. A unit_cost with a restock_number is
    -- the new average after that order's latest receipt.
    kind VARCHAR NOT NULL,
    -- The edited figure, 1 or 0 for is_goods and archived, or the stock at the location.
    before DECIMAL(18, 4),
    after DECIMAL(18, 4),
    restock_number INTEGER,
    quantity DECIMAL(18, 4),
    -- For a price: true if `before` was the price that the shop's platform had, with no change waiting to be sent.
    left_platform_price BOOLEAN NOT NULL,
    -- For a count: the day of the count that it replaced.
    counted_before DATE,
    proposed_by VARCHAR NOT NULL,
    reason VARCHAR NOT NULL,
    -- The change that this one undid.
    reverts INTEGER,
    -- Where stock changed, if the shop had several locations, and for a move where it went.
    location VARCHAR,
    destination VARCHAR,
    -- For a change of supplier, or of a restock order's due day (due_on).
    name_before VARCHAR,
    name_after VARCHAR
);
