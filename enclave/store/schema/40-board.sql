-- Each board as it stood after each change, which is all that undo and redo need. Version 0 is an empty board.
CREATE TABLE board_versions (
    board_id INTEGER NOT NULL,
    version INTEGER NOT NULL,
    -- What was done, such as 'add a chart'. It contains none of the user's text, so it is safe to show to agents.
    change VARCHAR NOT NULL,
    by_operator BOOLEAN NOT NULL,
    undone_by_agent BOOLEAN NOT NULL DEFAULT false,
    content JSON NOT NULL
);

-- The exact texts that the operator lets agents read. They are kept apart from the versions, so that no undo
-- shares anything. The owner is a card's id, or 'filter <board_id>'.
CREATE TABLE board_shared_texts (owner VARCHAR NOT NULL, text VARCHAR NOT NULL);
