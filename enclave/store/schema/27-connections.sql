-- The platforms and folders that the shop reads from. Their keys are in the system's keyring.
CREATE TABLE connections (
    connection_id INTEGER NOT NULL,
    -- shopify, woocommerce or folder
    kind VARCHAR NOT NULL,
    address VARCHAR NOT NULL,
    -- For a platform, this is also the `platform` of its listings.
    name VARCHAR NOT NULL,
    source_id INTEGER,
    -- How far it has been read, in a form that its reader chooses.
    position VARCHAR NOT NULL DEFAULT '{}',
    -- When a sync last ran to its end.
    synced_at TIMESTAMP,
    -- Why the latest sync did not.
    problem VARCHAR,
    -- What the operator should know: about what its key can see, and about the orders that it has read.
    notice VARCHAR,
    remarks VARCHAR[] NOT NULL DEFAULT []
);

-- What a connection has read, to tell what has changed and what has gone.
CREATE TABLE synced_records (
    connection_id INTEGER NOT NULL,
    -- order, family (a product with its variants) or file
    kind VARCHAR NOT NULL,
    remote_id VARCHAR NOT NULL,
    digest VARCHAR NOT NULL,
    -- For an order.
    number VARCHAR,
    day DATE,
    -- For a file that waits for the operator.
    question VARCHAR
);

-- The stock that a connected platform has.
CREATE TABLE listed_stock (
    platform VARCHAR NOT NULL,
    product_id VARCHAR NOT NULL,
    location_id INTEGER NOT NULL,
    stock DECIMAL(18, 4) NOT NULL,
    -- What it should be for a waiting change to be sent without a question. NULL if that is not known.
    base DECIMAL(18, 4)
);

-- A change of stock that has been sent, or is about to be, and whose outcome is not yet known.
CREATE TABLE send_attempts (
    platform VARCHAR NOT NULL,
    product_id VARCHAR NOT NULL,
    location_id INTEGER NOT NULL,
    -- The platform tells the change by this, so that it is never applied twice.
    key VARCHAR NOT NULL,
    is_count BOOLEAN NOT NULL,
    before DECIMAL(18, 4) NOT NULL,
    after DECIMAL(18, 4) NOT NULL,
    -- The newest movement that it carries.
    last_entry INTEGER NOT NULL,
    started_at TIMESTAMP NOT NULL
);
