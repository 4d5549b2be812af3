-- The platforms and folders that the shop reads from. Their keys are in the system's keyring.
CREATE TABLE connections (
    connection_id INTEGER NOT NULL,
    -- shopify, woocommerce or folder
    kind VARCHAR NOT NULL,
    address VARCHAR NOT NULL,
    -- For a platform, this is also the `platform` of its listings.
    name VARCHAR NOT NULL,
    source_id INTEGER,
    -- The sync cursor, as JSON in a form that each platform's reader defines.
    position VARCHAR NOT NULL DEFAULT '{}',
    -- When a sync last completed.
    synced_at TIMESTAMP,
    -- Why the latest sync failed, if it did.
    problem VARCHAR,
    -- Messages for the operator: `notice` is about the key's permissions, and `remarks` are about the orders read.
    notice VARCHAR,
    remarks VARCHAR[] NOT NULL DEFAULT []
);

-- A digest of each record that a connection has read, to detect changes and deletions.
CREATE TABLE synced_records (
    connection_id INTEGER NOT NULL,
    -- order, family (a product with its variants) or file
    kind VARCHAR NOT NULL,
    remote_id VARCHAR NOT NULL,
    digest VARCHAR NOT NULL,
    -- For an order.
    number VARCHAR,
    day DATE,
    -- For a file in a watched folder: what the operator must decide before it can be imported.
    question VARCHAR
);

-- The stock that a connected platform has.
CREATE TABLE listed_stock (
    platform VARCHAR NOT NULL,
    product_id VARCHAR NOT NULL,
    location_id INTEGER NOT NULL,
    stock DECIMAL(18, 4) NOT NULL,
    -- The stock that the platform is expected to have when a waiting change is sent. Another figure may be a conflict,
    -- and so is NULL, which means unknown.
    base DECIMAL(18, 4)
);

-- A change of stock that has been sent, or is about to be, and whose outcome is not yet known.
CREATE TABLE send_attempts (
    platform VARCHAR NOT NULL,
    product_id VARCHAR NOT NULL,
    location_id INTEGER NOT NULL,
    -- The idempotency key, which keeps the change from being applied twice.
    key VARCHAR NOT NULL,
    is_count BOOLEAN NOT NULL,
    before DECIMAL(18, 4) NOT NULL,
    after DECIMAL(18, 4) NOT NULL,
    -- The newest stock movement that this change includes.
    last_entry INTEGER NOT NULL,
    started_at TIMESTAMP NOT NULL
);
