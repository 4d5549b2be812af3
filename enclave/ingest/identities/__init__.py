"""Makes ids for products and customers that have none. The same name or email gives the same id in every file.

Such an id is a hash, against which a guessed name can be tested. So the view `agent_products` replaces the id if the
name is private.
"""

import hashlib


def product_id(name: str) -> str:
    return "P-" + hashlib.md5(name.encode(), usedforsecurity=False).hexdigest()[:10]


def product_id_sql(name: str) -> str:
    return f"'P-' || left(md5({name}), 10)"


def customer_id_sql(email_or_name: str) -> str:
    return f"'C-' || left(md5(lower({email_or_name})), 14)"
