-- The log: every call of an agent, with the exact reply.
CREATE TABLE calls (
    call_id VARCHAR NOT NULL,
    called_at TIMESTAMP NOT NULL,
    -- The operator's calendar day, which the daily budget follows.
    day DATE NOT NULL,
    caller VARCHAR NOT NULL,
    tool VARCHAR NOT NULL,
    arguments VARCHAR NOT NULL,
    -- Empty where the caller left before there was a reply.
    reply VARCHAR NOT NULL,
    bytes INTEGER NOT NULL,
    -- 'ok', or the reply's code.
    outcome VARCHAR NOT NULL
);

CREATE TABLE proposals (
    proposal_id VARCHAR PRIMARY KEY,
    proposed_at TIMESTAMP NOT NULL,
    caller VARCHAR NOT NULL,
    title VARCHAR NOT NULL,
    reason VARCHAR NOT NULL,
    -- The tool call that made it. It is used to show an expired proposal to the operator again.
    tool VARCHAR,
    arguments VARCHAR,
    -- Equal for proposals of the same change, whatever their reasons.
    fingerprint VARCHAR NOT NULL,
    -- waiting, approved, declined, expired, cancelled, stale, failed, superseded or dismissed
    state VARCHAR NOT NULL,
    -- The standing approval that replaced the dialog.
    rule_id VARCHAR
);
