"""What the desk does at the end of every write to the store, wherever in Enclave that write began."""

from enclave.purchasing import gate, showcase
from enclave.store import Topic, Writer

_BEARING_ON_AN_ORDER = {Topic.DESK, Topic.OFFERS, Topic.PRODUCTS, Topic.SETTINGS}


def keep_in_step(db: Writer) -> None:
    if db.topics & _BEARING_ON_AN_ORDER:
        gate.withdraw_if_changed(db)
    if Topic.SEARCH in db.topics:
        showcase.clear(db)
