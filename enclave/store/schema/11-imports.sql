-- The places where orders are taken. orders.source holds the name.
CREATE TABLE sources (
    source_id INTEGER NOT NULL,
    name VARCHAR NOT NULL,
    -- Other names under which its orders may arrive: its former names, and its platform's name.
    aliases VARCHAR[] NOT NULL DEFAULT [],
    -- The location whose stock its sales lower.
    location_id INTEGER NOT NULL DEFAULT 0,
    -- Its order numbers start again, so a number on another day is another order.
    restarts_numbers BOOLEAN NOT NULL DEFAULT false,
    -- The operator has said that two of its orders with one number, on one day, were different orders.
    shares_numbers BOOLEAN NOT NULL DEFAULT false,
    -- It holds the orders of format 1, which did not record where they came from.
    is_inherited BOOLEAN NOT NULL DEFAULT false
);

CREATE TABLE imports (
    import_id INTEGER NOT NULL,
    imported_at TIMESTAMP NOT NULL,
    -- For display: the import's title (such as a file's name), a summary of its contents, and what it changed.
    title VARCHAR NOT NULL,
    contents VARCHAR NOT NULL,
    changes VARCHAR NOT NULL,
    -- Whether the schema `undo` still holds what it overwrote.
    undoable BOOLEAN NOT NULL DEFAULT true,
    undone_at TIMESTAMP,
    -- The columns that it added, as relation.column.
    added_columns VARCHAR[] NOT NULL DEFAULT []
);

-- A fingerprint of each imported table, so that the same data is not imported twice.
CREATE TABLE imported_files (
    fingerprint VARCHAR NOT NULL,
    imported_on DATE NOT NULL,
    import_id INTEGER,
    -- NULL for a file without orders.
    source_id INTEGER,
    source_was_named BOOLEAN NOT NULL DEFAULT false
);

-- Each cost, reorder level, lead time or pack size that was edited in Enclave, with the value that was last imported.
CREATE TABLE edited_figures (product_id VARCHAR NOT NULL, figure VARCHAR NOT NULL, imported DECIMAL(18, 4));

-- Holds a few tables for each import that can be undone: see ingest/journal.py.
CREATE SCHEMA undo;
