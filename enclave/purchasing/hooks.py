"""What the desk does when a store opens, and at the end of every write, wherever in Enclave that write began.

Most of the time there is nothing to do. The rest of the desk is slow to load, so it is imported only when there is.
"""

from enclave.store import Topic, Writer

_BEARING_ON_AN_ORDER = {Topic.DESK, Topic.OFFERS, Topic.PRODUCTS, Topic.SETTINGS}
# Those that the first release read, unless the operator has since granted a change to them.
_HALF_READ_RULES = """
    SELECT body ->> 'text' FROM documents
    WHERE key = 'purchasing_rules' AND (body ->> 'is_read_whole') IS DISTINCT FROM 'true'
        AND (body ->> '$.granted[0]') IS NULL
"""


def read_old_rules_again(db: Writer) -> None:
    if text := db.value(_HALF_READ_RULES):
        from enclave.purchasing.rule_parsing import write_rules

        write_rules(db, text)


def keep_in_step(db: Writer) -> None:
    if db.topics & _BEARING_ON_AN_ORDER:
        from enclave.purchasing import gate

        gate.withdraw_if_changed(db)
    if Topic.SEARCH in db.topics:
        from enclave.purchasing import showcase

        showcase.clear(db)
