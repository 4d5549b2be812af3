-- What was said in the built-in agent's panel.
CREATE TABLE conversation_entries (
    conversation_id VARCHAR NOT NULL,
    position INTEGER NOT NULL,
    added_at TIMESTAMP NOT NULL,
    -- JSON, whose `kind` says what happened. A conversation's first entry is its `opening`.
    entry VARCHAR NOT NULL
);
