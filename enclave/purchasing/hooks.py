"""What the desk does when a store opens, and at the end of every write, wherever in Enclave that write began.

Most of the time there is nothing to do. The rest of the desk is slow to load, so it is imported only when there is.
"""

from enclave.purchasing.rules_text import RulesText
from enclave.store import Topic, Writer

_MAY_CHANGE_THE_ORDER = {Topic.DESK, Topic.OFFERS, Topic.PRODUCTS, Topic.SETTINGS}


def read_old_rules_again(db: Writer) -> None:
    """Parses rules from the first release anew, unless that would discard a change that the operator has granted."""
    stored = db.load(RulesText)
    if stored.text and not stored.is_read_whole and not stored.granted:
        from enclave.purchasing.rule_parsing import write_rules

        write_rules(db, stored.text)


def keep_in_step(db: Writer) -> None:
    """Withdraws an approval that the write has outdated, and clears the showcase if the search has changed."""
    if db.topics & _MAY_CHANGE_THE_ORDER:
        from enclave.purchasing import gate

        gate.withdraw_if_changed(db)
    if Topic.SEARCH in db.topics:
        from enclave.purchasing import showcase

        showcase.clear(db)
