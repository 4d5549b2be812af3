"""Gathers customers from their files and from order lines. An email or a name never serves as an id."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from enclave.importing.log import Log
from enclave.importing.rows.parts import Part
from enclave.ingest import identities
from enclave.ingest.batch import EXTRA
from enclave.ingest.staging import Staging, lent_query
from enclave.store import Reader, literal, quote

DETAILS = ("customer_name", "email", "phone", "address", "segment")
PLACE = ("country", "region")
_NAME = r"\pL[\pL.''-]*(,? \pL[\pL.''&-]*)+"


# What tills write where nobody was asked for their name.
_NOBODY = (
    "0, -1, walk-in, walk in, walkin, walk-in customer, walk in customer, guest, guest customer, anonymous, unknown, "
    "no customer, cash, cash sale, cash customer, laufkunde, laufkundschaft, barverkauf, gast, client de passage, "
    "client comptoir, anonyme, consumidor final, público en general, consumidor, cliente balcão, "
    "cliente occasionale, passant, 0.0, 00, 000, 0000, 00000, 000000"
).split(", ")


@dataclass(frozen=True)
class Known:
    """Those whom a row may mean by an email or a name: the store's customers, and those in the files."""

    db: Reader
    listed: str | None = None

    def meant_by(self, staging: Staging, relation: str) -> str:
        said = f"SELECT DISTINCT unnest([lower(email), lower(customer_name)]) FROM {relation} WHERE customer_id IS NULL"
        with lent_query(self.db, staging, said) as texts:
            meant = " OR ".join(f"lower({name}) IN (FROM {texts})" for name in ("email", "name", "customer_id"))
            stored = staging.table_of(
                self.db.arrow(f"""
                SELECT customer_id, name AS customer_name, email FROM customers
                WHERE coalesce(name, email) IS NOT NULL AND ({meant})
                """)
            )
        return staging.view(f"FROM {stored} UNION ALL BY NAME FROM {self.listed}") if self.listed else stored


def listed(parts: Sequence[Part], known: Known) -> tuple[str | None, Log]:
    """The rows of the customer files, each with an id."""
    found = [
        replace(part, relation=identified(part.staging, part.relation, known, by_name=False))
        .rejecting("customer_id IS NULL", "", "NULL", "the row has no customer id, name or email")
        for part in parts
        if part.layout.kind == "customers"
    ]  # fmt: skip
    relation = found[0].staging.stacked([part.relation for part in found]) if found else None
    return relation, sum((part.log for part in found), Log())


def identified(staging: Staging, relation: str, known: Known, *, by_name: bool = True) -> str:
    """The relation with a `customer_id` wherever it says anything about who the customer is."""
    has = staging.types(relation).keys()
    if "order_date" in has:
        relation = _without_placeholders(staging, relation)
    names = [field for field in ("first_name", "last_name") if field in has]
    given, email = (field if field in has else "NULL::VARCHAR" for field in ("customer_id", "email"))
    name = f"nullif(concat_ws(' ', {', '.join(names)}), '')" if names else "NULL::VARCHAR"
    name = f"coalesce(customer_name, {name})" if "customer_name" in has else name
    is_name = f"contains({given}, ' ') AND regexp_full_match({given}, '{_NAME}')"
    personal = f"contains({given}, '@') OR starts_with({given}, '+') OR starts_with({given}, '(') OR ({is_name})"
    anyone = "true" if has & {"email", "customer_name", *names} else "false"
    if not staging.value(f"SELECT 1 FROM {relation} WHERE {personal} OR ({given} IS NULL AND {anyone}) LIMIT 1"):
        return staging.amended(relation, customer_id=given, **({"customer_name": name} if names else {}))
    relation = staging.amended(
        relation,
        customer_id=f"CASE WHEN {personal} THEN NULL ELSE {given} END",
        email=f"coalesce({email}, if(contains({given}, '@'), {given}, NULL), if(contains({name}, '@'), {name}, NULL))",
        customer_name=f"coalesce({name}, CASE WHEN {personal} AND NOT contains({given}, '@') THEN {given} END)",
    )
    people = known.meant_by(staging, relation)

    def sole(field: str) -> str:
        return f"""(SELECT lower({field}) AS said, min(customer_id) AS id FROM {people}
                    GROUP BY 1 HAVING id = max(customer_id))"""

    # A column called "Customer" holds names in one shop, and ids in the next.
    return staging.view(f"""
        SELECT r.* REPLACE (coalesce(
            customer_id, by_email.id, CASE WHEN email IS NULL AND {by_name} THEN coalesce(by_id.id, by_name.id) END,
            {identities.customer_id_sql("coalesce(email, customer_name)")}) AS customer_id,
            CASE WHEN by_id.id IS NULL THEN customer_name END AS customer_name)
        FROM {relation} r
        LEFT JOIN {sole("email")} by_email ON by_email.said = lower(email)
        LEFT JOIN {sole("customer_name")} by_name ON by_name.said = lower(customer_name)
        LEFT JOIN {sole("customer_id")} by_id ON by_id.said = lower(customer_name)
    """)


def _without_placeholders(staging: Staging, lines: str) -> str:
    """Customer 0, or "Walk-in" under any id, stands for many people."""
    has = staging.types(lines)
    is_nobody = {
        field: f"lower({field}) IN ({', '.join(map(literal, _NOBODY))})"
        for field in ("customer_id", "customer_name")
        if field in has
    }
    if not is_nobody or not staging.value(f"SELECT 1 FROM {lines} WHERE {' OR '.join(is_nobody.values())} LIMIT 1"):
        return lines
    if len(is_nobody) == 2:
        is_nobody["customer_id"] += f" OR ({is_nobody['customer_name']}{' AND email IS NULL' * ('email' in has)})"
    return staging.amended(lines, **{field: f"if({test}, NULL, {field})" for field, test in is_nobody.items()})


def gathered(staging: Staging, from_files: str | None, lines: str | None) -> str | None:
    """A row for each customer. Their own file knows best, and after it their latest order."""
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
    if len(parts) < 2 or not staging.value(f"SELECT count(*) FROM {parts[1]}"):
        return next(iter(parts), None)
    both = staging.stacked([staging.amended(part, rank=str(-rank)) for rank, part in enumerate(parts)])
    return _latest(staging, both, [name for name in staging.types(both) if name not in ("customer_id", "rank")], "rank")


def placed(staging: Staging, lines: str, from_files: str) -> str:
    """A line that names no country or region has its customer's."""
    known = [name for name in PLACE if name in staging.types(from_files)]
    lacking = [name for name in known if staging.value(f"SELECT 1 FROM {lines} WHERE {name} IS NULL LIMIT 1")]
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
