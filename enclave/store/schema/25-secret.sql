-- No agent can read this. It is mixed into whatever agents get in place of an id, or of an id's order.
CREATE TABLE store_secret AS SELECT uuid()::VARCHAR AS secret;
