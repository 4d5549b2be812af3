"""Gives customers their ids, and gathers their details. An email or a name never serves as an id."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from enclave.ingest import identities
from enclave.ingest.batch import EXTRA
from enclave.ingest.staging import Staging, lent_query
from enclave.store import Reader, literals, quote

DETAILS = ("customer_name", "email", "phone", "address", "segment")
PLACE = ("country", "region")
_NAME = r"\pL[\pL.''-]*(,? \pL[\pL.''&-]*)+"
# What a till writes for a customer who gave no name.
_NOBODY = re.split(
    r",\s+",
    """0, -1, walk-in, walk in, walkin, walk-in customer, walk in customer, guest, guest customer, anonymous, unknown,
    no customer, cash, cash sale, cash customer, laufkunde, laufkundschaft, barverkauf, gast, client de passage,
    client comptoir, anonyme, comptoir, passage, cliente general, cliente contado, contado, mostrador, varios,
    balcão, cliente final, diversos, banco, contant, balieverkoop, counter sale, counter, walk-in client,
    retail customer, divers, consumidor final, público en general, consumidor, cliente balcão, cliente occasionale,
    passant, 0.0, 00, 000, 0000, 00000, 000000""",
)


@dataclass(frozen=True)
class Known:
    """The customers that a row's email or name may refer to: the store's, and those `listed` in customer files."""

    db: Reader
    listed: str | None = None

    def candidates(self, staging: Staging, relation: str) -> str:
        given = (
            f"SELECT DISTINCT unnest([lower(email), lower(customer_name)]) FROM {relation} WHERE customer_id IS NULL"
        )
        with lent_query(self.db, staging, given) as texts:
            meant = " OR ".join(f"lower({name}) IN (FROM {texts})" for name in ("email", "name", "customer_id"))
            named = f"FROM customers WHERE coalesce(name, email) IS NOT NULL AND ({meant})"
            stored = staging.table_of(self.db.arrow(f"SELECT customer_id, name AS customer_name, email {named}"))
        return staging.view(f"FROM {stored} UNION ALL BY NAME FROM {self.listed}") if self.listed else stored


def identified(staging: Staging, relation: str, known: Known, *, by_name: bool = True) -> str:
    """Fills `customer_id` on every row that has an id, an email or a name. An id is made up where none is known."""
    has = staging.types(relation).keys()
    if "order_date" in has:
        relation = _without_placeholders(staging, relation, has)
    parts = [field for field in ("first_name", "last_name") if field in has]
    given, email = (field if field in has else "NULL::VARCHAR" for field in ("customer_id", "email"))
    name = f"nullif(concat_ws(' ', {', '.join(parts)}), '')" if parts else "NULL::VARCHAR"
    name = f"coalesce(customer_name, {name})" if "customer_name" in has else name
    is_name = f"contains({given}, ' ') AND regexp_full_match({given}, '{_NAME}')"
    personal = f"contains({given}, '@') OR starts_with({given}, '+') OR starts_with({given}, '(') OR ({is_name})"
    anyone = "true" if has & {"email", "customer_name", *parts} else "false"
    if not staging.has_rows(f"{relation} WHERE {personal} OR ({given} IS NULL AND {anyone})"):
        return staging.amended(relation, customer_id=given, **({"customer_name": name} if parts else {}))
    relation = staging.amended(
        relation,
        customer_id=f"CASE WHEN {personal} THEN NULL ELSE {given} END",
        email=f"coalesce({email}, if(contains({given}, '@'), {given}, NULL), if(contains({name}, '@'), {name}, NULL))",
        customer_name=f"coalesce({name}, CASE WHEN {personal} AND NOT contains({given}, '@') THEN {given} END)",
    )
    people = known.candidates(staging, relation)

    def sole(field: str) -> str:
        return f"""(SELECT lower({field}) AS text, min(customer_id) AS id FROM {people}
                    GROUP BY 1 HAVING id = max(customer_id))"""

    # A column called "Customer" holds names in one shop, and ids in the next.
    return staging.view(f"""
        SELECT r.* REPLACE (coalesce(
            customer_id, by_email.id, CASE WHEN email IS NULL AND {by_name} THEN coalesce(by_id.id, by_name.id) END,
            {identities.customer_id_sql("coalesce(email, customer_name)")}) AS customer_id,
            CASE WHEN by_id.id IS NULL THEN customer_name END AS customer_name)
        FROM {relation} r
        LEFT JOIN {sole("email")} by_email ON by_email.text = lower(email)
        LEFT JOIN {sole("customer_name")} by_name ON by_name.text = lower(customer_name)
        LEFT JOIN {sole("customer_id")} by_id ON by_id.text = lower(customer_name)
    """)


def _without_placeholders(staging: Staging, lines: str, has: Collection[str]) -> str:
    """Empties customer 0, and "Walk-in" under any id, because these stand for many different people."""
    is_nobody = {
        field: f"lower({field}) IN ({literals(_NOBODY)})" for field in ("customer_id", "customer_name") if field in has
    }
    if not is_nobody or not staging.has_rows(f"{lines} WHERE {' OR '.join(is_nobody.values())}"):
        return lines
    if len(is_nobody) == 2:
        is_nobody["customer_id"] += f" OR ({is_nobody['customer_name']}{' AND email IS NULL' * ('email' in has)})"
    return staging.amended(lines, **{field: f"if({test}, NULL, {field})" for field, test in is_nobody.items()})


def gathered(staging: Staging, from_files: str | None, lines: str | None) -> str | None:
    """A batch's customers. Details come from the customer files first, and then from the latest order."""
    parts = []
    if from_files:
        columns = [name for name in staging.types(from_files) if name in DETAILS + PLACE or name.startswith(EXTRA)]
        parts.append(_latest(staging, from_files, columns, "position"))
    if lines:
        has = staging.types(lines)
        columns = [name for name in DETAILS + PLACE if name in has]
        if from_files and not set(columns) & set(DETAILS):
            lines = staging.view(f"FROM {lines} ANTI JOIN {from_files} USING (customer_id)")
        parts.append(_latest(staging, lines, columns, "order_date"))
    if parts[1:] and staging.has_rows(parts[1]):
        both = staging.stacked([staging.amended(part, rank=str(-rank)) for rank, part in enumerate(parts)])
        columns = [name for name in staging.types(both) if name not in ("customer_id", "rank")]
        parts = [_latest(staging, both, columns, "rank")]
    if parts and "customer_name" in staging.types(parts[0]):
        return staging.view(f"SELECT * RENAME (customer_name AS name) FROM {parts[0]}")
    return next(iter(parts), None)


def placed(staging: Staging, lines: str, from_files: str) -> str:
    """A line that names no country or region has its customer's."""
    known = [name for name in PLACE if name in staging.types(from_files)]
    lacking = [name for name in known if staging.has_rows(f"{lines} WHERE {name} IS NULL")]
    if not lacking:
        return lines
    filled = ", ".join(f"coalesce(l.{name}, c.{name}) AS {name}" for name in lacking)
    customers = _latest(staging, from_files, lacking, "position")
    return staging.view(f"SELECT l.* REPLACE ({filled}) FROM {lines} l LEFT JOIN {customers} c USING (customer_id)")


def _latest(staging: Staging, relation: str, columns: Sequence[str], by: str) -> str:
    known = f"FROM {relation} WHERE customer_id IS NOT NULL"
    if by == "position" and staging.value(f"SELECT count(*) = count(DISTINCT customer_id) {known}"):
        return staging.view(f"SELECT {', '.join(['customer_id', *map(quote, columns)])} {known}")
    latest = [f"arg_max({quote(name)}, {by}) AS {quote(name)}" for name in columns]
    return staging.table(f"SELECT {', '.join(['customer_id', *latest])} {known} GROUP BY customer_id")
