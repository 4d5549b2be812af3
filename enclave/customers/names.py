"""Customers' display names."""

from collections.abc import Iterable

from enclave.store import Reader
from enclave.store.bulk import as_json

# Matches the ids that ingest/identities makes from a name or an email. They are hashes, and not worth showing.
_IS_MADE_UP = "regexp_full_match(customer_id, 'C-[0-9a-f]{14}')"

# Both are SQL expressions for a relation that is joined to `customers` USING (customer_id).
OWN_ID = f"if({_IS_MADE_UP}, NULL, customer_id)"
SHOWN_NAME = rf"""coalesce(
    nullif(customers.name, ''), nullif(customers.email, ''),
    CASE WHEN {_IS_MADE_UP} THEN 'Unnamed customer'
         WHEN regexp_full_match(customer_id, '\d+') THEN 'Customer ' || customer_id
         ELSE customer_id END
)"""


def shown_names(db: Reader, customer_ids: Iterable[str]) -> dict[str, str]:
    wanted = "SELECT unnest(?::JSON::VARCHAR[]) AS customer_id"
    query = f"SELECT customer_id, {SHOWN_NAME} FROM ({wanted}) LEFT JOIN customers USING (customer_id)"
    return dict(db.rows(query, [as_json(customer_ids)]))
