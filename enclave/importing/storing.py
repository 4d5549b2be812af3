"""Carries out a plan: one transaction, which the store takes whole or not at all."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from enclave.base.errors import EnclaveError
from enclave.importing import identities, storing_products
from enclave.importing.customers import DETAILS, PLACE
from enclave.importing.findings import EXTRA
from enclave.importing.memory import Memory
from enclave.importing.overlaps import Replaced
from enclave.importing.plan import STANDS, Plan
from enclave.importing.session import explained
from enclave.importing.staging import lent, selected, wider
from enclave.store import Profile, Reader, Store, Topic, Writer, columns, masks, quote
from enclave.store.backups import Backup
from enclave.store.columns import Relation
from enclave.store.file import new_file

# Below this many lines, sorting by day costs too little to look whether they are sorted already.
_ALWAYS_SORTED = 500_000
_MONEY = "DECIMAL(18, 4)"
_AS_THEY_ARE = (
    *("order_id", "order_date", "customer_id", "region", "country", "channel", "status"),
    *("product_id", "product", "category", "supplier", "discount"),
)


@dataclass(frozen=True)
class Sharing:
    """What the operator lets agents see, of that which is private by default."""

    columns: Mapping[tuple[Relation, str], bool] = field(default_factory=dict)
    product_names: bool = False


def into_store(plan: Plan, store: Store, sharing: Sharing | None = None) -> None:
    if plan.rows:
        with explained(plan.staging), store.writing_alone():
            back_up(plan, store)
            with store.write() as db:
                apply(db, plan, sharing)


def into_new_store(plan: Plan, path: Path, name: str, sharing: Sharing | None = None) -> None:
    """The file appears only once the import is in it."""
    with new_file(path) as draft, Store.create(draft, Profile(name=name)) as store:
        into_store(plan, store, sharing)


def back_up(plan: Plan, store: Store) -> Backup | None:
    with store.read() as db:
        if not _has_data(db):
            return None
    plan.staging.report("Backing up the store")
    return store.back_up("import")


def apply(db: Writer, plan: Plan, sharing: Sharing | None = None) -> None:
    assert plan.rows, "there is something to import"
    sharing, profile = sharing or Sharing(), db.load(Profile)
    if profile.is_demo:
        raise EnclaveError("Your own data never goes into the demo. Import it into a new shop.", "refused")
    if db.load(Memory) != plan.memory_before or profile.currency not in (None, plan.totals.currency):
        raise EnclaveError("The store changed while the files were being read. Import them again.", "stale")
    plan.staging.report("Writing to the store")
    had_data = _has_data(db)
    for relation in ("orders", "customers"):
        _add_columns(db, relation, plan.extra_columns(relation))
    storing_products.store_listed(db, plan)
    if plan.rows.customers:
        _store_customers(db, plan, plan.rows.customers)
    if plan.rows.lines:
        _store_lines(db, plan, plan.rows.lines)
    storing_products.store_unlisted(db, plan, sharing.product_names, had_data)
    storing_products.store_offers(db, plan)
    if had_data:
        if plan.rows.customers:
            _adopt_by_email(db)
        _fill_in_lines(db)
    for (relation, name), shared in sharing.columns.items():
        columns.share(db, relation, name, shared)
    db.save(profile.model_copy(update={"currency": plan.totals.currency}))
    db.save(plan.memory_after)
    db.announce(Topic.ORDERS, Topic.PRODUCTS, Topic.OFFERS)
    plan.staging.stop_if_cancelled()


def _has_data(db: Reader) -> bool:
    return any(db.value(f"SELECT 1 FROM {table} LIMIT 1") for table in ("orders", "products", "customers", "offers"))


def _add_columns(db: Writer, relation: Relation, extras: Mapping[str, str]) -> None:
    there = {column.name: column.type for column in columns.columns(db, relation)}
    for name, kind in extras.items():
        if name not in there:
            db.execute(f"ALTER TABLE {relation} ADD COLUMN {quote(name)} {kind}")
        elif wider(there[name], kind) != there[name]:
            db.execute(f"ALTER TABLE {relation} ALTER {quote(name)} TYPE {wider(there[name], kind)}")


def _extras(plan: Plan, relation: Relation) -> dict[str, str]:
    return {name: quote(EXTRA + name) for name in plan.extra_columns(relation)}


def _store_customers(db: Writer, plan: Plan, customers: str) -> None:
    has = plan.staging.types(customers)
    fields = {name.removeprefix("customer_"): name for name in DETAILS + PLACE if name in has}
    fields |= _extras(plan, "customers")
    types = {column.name: column.type for column in columns.columns(db, "customers")}
    typed = {"customer_id": "customer_id"} | {name: f"{value}::{types[name]}" for name, value in fields.items()}
    is_first = not db.value("SELECT 1 FROM customers LIMIT 1")
    with lent(db, plan.staging.stream(f"SELECT {', '.join(selected(typed))} FROM {customers}")) as new:
        if is_first:
            db.execute(f"INSERT INTO customers BY NAME FROM {new}")
            return
        db.execute(f"CREATE TEMP TABLE new_customers AS FROM {new}")
    if fields:
        updates = ", ".join(f"{name} = coalesce(new.{name}, old.{name})" for name in map(quote, fields))
        db.execute(f"UPDATE customers old SET {updates} FROM new_customers new WHERE new.customer_id = old.customer_id")
    db.execute("INSERT INTO customers BY NAME FROM new_customers ANTI JOIN customers USING (customer_id)")


def _adopt_by_email(db: Writer) -> None:
    """Orders that gave only an email belong to the customer with that email, once a file brings their id."""
    db.execute(f"""
        CREATE TEMP TABLE adopted_customers AS
        SELECT old.customer_id AS old_id, min(new.customer_id) AS new_id
        FROM customers old
        JOIN customers new ON lower(new.email) = lower(old.email) AND new.customer_id <> old.customer_id
        WHERE old.customer_id = {identities.customer_id_sql("old.email")} GROUP BY old_id HAVING count(*) = 1
    """)
    if db.value("SELECT count(*) FROM adopted_customers"):
        db.execute(f"""
            UPDATE orders SET customer_id = new_id, {masks.COLUMN} = {masks.for_new_line("new_id", "order_id")}
            FROM adopted_customers WHERE customer_id = old_id
        """)
        db.execute("DELETE FROM customers WHERE customer_id IN (SELECT old_id FROM adopted_customers)")


def _store_lines(db: Writer, plan: Plan, lines: str) -> None:
    staging = plan.staging
    order = "ORDER BY order_date, source, position" if _needs_sorting(plan, lines) else ""
    unit_cost = "list_cost"
    if plan.replaced and plan.replaced.lines:
        earlier = _remove_replaced(db, plan, plan.replaced)
        lines += f" LEFT JOIN {earlier} ON sale = coalesce(order_id, order_date::VARCHAR) AND item = product_id"
        unit_cost = "coalesce(earlier_cost, list_cost)"
    stored = {name: name for name in _AS_THEY_ARE} | _extras(plan, "orders")
    stored |= {name: f"TRY_CAST({name} AS {_MONEY})" for name in ("quantity", "unit_price", "amount")}
    stored |= {
        "line_no": "TRY_CAST(line_no AS INTEGER)",
        "revenue": f"(amount * ({STANDS})::INTEGER)::{_MONEY}",
        "cost": f"TRY_CAST(coalesce(cost, quantity * {unit_cost}) * ({STANDS})::INTEGER AS {_MONEY})",
    }
    with lent(db, staging.stream(f"SELECT {', '.join(selected(stored))} FROM {lines} {order}")) as new:
        mask = masks.for_new_line("customer_id", "order_id")
        db.execute(f"INSERT INTO orders BY NAME SELECT *, {mask} AS {masks.COLUMN} FROM {new}")


def _remove_replaced(db: Writer, plan: Plan, replaced: Replaced) -> str:
    """Gives a staging table of what their goods cost, since a later change of cost does not rewrite margins."""
    with lent(db, plan.staging.arrow(f"FROM {replaced.keys}")) as keys:
        costs = db.arrow(f"""
            SELECT coalesce(order_id, order_date::VARCHAR) AS sale, product_id AS item,
                   sum(abs(cost))::DOUBLE / sum(abs(quantity))::DOUBLE AS earlier_cost
            FROM orders WHERE {Replaced.condition(keys)} AND {STANDS} AND cost IS NOT NULL AND quantity <> 0
            GROUP BY ALL
        """)
        db.execute(f"DELETE FROM orders WHERE {Replaced.condition(keys)}")
    return plan.staging.table_of(costs)


def _needs_sorting(plan: Plan, lines: str) -> bool:
    """The store skips blocks of rows by their days, for which nearly sorted is enough."""
    return plan.totals.lines < _ALWAYS_SORTED or bool(
        plan.staging.value(f"""
        SELECT sum(last - first) > 2 * (max(last) - min(first))
        FROM (SELECT min(order_date) AS first, max(order_date) AS last FROM {lines}
              GROUP BY source, position::BIGINT // 100000)
        """)
    )


def _fill_in_lines(db: Writer) -> None:
    """Products and customers may arrive before or after their orders. What a line already has stays."""
    cost = f"TRY_CAST(r.unit_cost::DOUBLE * quantity * ({STANDS})::INTEGER AS {_MONEY})"
    for column, table, key, value in (
        ("product", "product_records", "product_id", "nullif(r.name, r.product_id)"),
        ("category", "product_records", "product_id", "r.category"),
        ("supplier", "product_records", "product_id", "r.supplier"),
        ("cost", "product_records", "product_id", cost),
        ("region", "customers", "customer_id", "r.region"),
        ("country", "customers", "customer_id", "r.country"),
    ):
        db.execute(f"""
            UPDATE orders o SET {column} = {value} FROM {table} r
            WHERE r.{key} = o.{key} AND o.{column} IS NULL AND {value} IS NOT NULL
        """)
