-- A random salt that no agent can read. It is hashed into the substitute ids that agents get, and into the order in
-- which ids sort for them.
CREATE TABLE store_secret AS SELECT uuid()::VARCHAR AS secret;
