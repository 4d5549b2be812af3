-- Location 0 is the main one. It has no name until a file or the operator gives it one.
CREATE TABLE locations (location_id INTEGER NOT NULL, name VARCHAR);
INSERT INTO locations VALUES (0, NULL);

-- The stock ledger: every change of stock other than a sale. Movements are ordered by day, and then by entry.
CREATE TABLE stock_movements (
    entry INTEGER NOT NULL,
    product_id VARCHAR NOT NULL,
    location_id INTEGER NOT NULL,
    -- count, receipt, adjustment, move, or carried. A carried movement offsets the sales in a store that was migrated
    -- from format 1, where sales did not lower the stock.
    kind VARCHAR NOT NULL,
    day DATE NOT NULL,
    -- For a count, the units counted, or NULL to stop tracking the product there. For the others, the units added.
    quantity DECIMAL(18, 4),
    -- The change in the history that made it or last reverted it, or else the import that brought it.
    change_id INTEGER,
    import_id INTEGER,
    reverted BOOLEAN NOT NULL DEFAULT false,
    -- The platform that reported this count, if one did.
    platform VARCHAR,
    -- The platforms that it has not been sent to yet.
    unsent VARCHAR[]
);

-- Derived from the movements and the orders by ledger.py, and never written otherwise.
CREATE TABLE stock_balances (
    product_id VARCHAR NOT NULL,
    location_id INTEGER NOT NULL,
    -- The newest count, and the sums of what came after it.
    count_entry INTEGER NOT NULL,
    counted_on DATE NOT NULL,
    counted DECIMAL(18, 4) NOT NULL,
    received DECIMAL(18, 4) NOT NULL,
    adjusted DECIMAL(18, 4) NOT NULL,
    moved DECIMAL(18, 4) NOT NULL,
    carried DECIMAL(18, 4) NOT NULL,
    sold DECIMAL(18, 4) NOT NULL,
    stock DECIMAL(18, 4) NOT NULL
);
