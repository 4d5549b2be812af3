"""A small shop for the desk's tests, and the operator's doings in it."""

from enclave.base.callers import OPERATOR
from enclave.purchasing import delivery, rule_parsing
from enclave.store import Topic

ADDRESS = {"name": "Goods In", "address": "12 Harbour Road", "city": "Leeds", "postal_code": "LS1 4AB", "country": "UK"}

# product_id, name, supplier, category, price, pack_size, lead_time_days, attributes
OFFERS = [
    ("DESK-1", "Oak Desk", "Timber Works", "Desks", 415, 1, 7, {"material": ["oak"], "rating": ["4.8"]}),
    ("DESK-2", "Pine Desk", "Timber Works", "Desks", 200, 1, 14, {"material": ["pine"], "rating": ["4.1"]}),
    ("DESK-3", "Small Oak Desk", "Volt Supply", "Desks", 300, 1, 7, {"material": ["oak"], "rating": ["4.9"]}),
    ("MON-1", "Wide Monitor", "Volt Supply", "Monitors", 250, 1, 3, {"color": ["black"]}),
    ("CHAIR-1", "Leather Chair", "Timber Works", "Chairs", 120, 1, 5, {"material": ["leather"]}),
    ("PEN-1", "Gel Pen", "Quill & Co", "Pens", 1.5, 12, None, {"brand": ["Inky"], "color": ["black", "blue"]}),
    ("ODD-1", "Sample Box", "Quill & Co", None, None, None, None, {}),
]


def add_offers(db, offers):
    for *columns, attributes in offers:
        db.execute(
            "INSERT INTO offers (product_id, name, supplier, category, price, pack_size, lead_time_days, attributes) "
            "VALUES (?, ?, ?, ?, ?, ?, ?, map(?::VARCHAR[], ?::VARCHAR[][]))",
            [*columns, list(attributes), list(attributes.values())],
        )
    db.announce(Topic.OFFERS)


def lines(**quantities):
    """`lines(DESK_1=2)` is two of DESK-1."""
    return [{"product_id": name.replace("_", "-"), "quantity": quantity} for name, quantity in quantities.items()]


def write_rules(store, text):
    with store.write() as db:
        rule_parsing.write_rules(db, text)


def type_address(store, fields=ADDRESS):
    with store.write() as db:
        delivery.fill_in(db, fields, OPERATOR)


def change_offers(store, statement):
    with store.write() as db:
        db.execute(statement)
        db.announce(Topic.OFFERS)


def offered(app):
    return [tool.name for tool in app.context.loop.run(app.context.registry.offered())]


def have_approved(app, tool="request_approval", **arguments):
    """An agent asks, and the operator clicks the dialog's button."""
    pending = app.begin(tool, **arguments)
    app.approve()
    return app.finish(pending)
