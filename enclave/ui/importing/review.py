"""Everything that the wizard shows of one attempt to plan an import. It is gathered off the window's thread."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

from enclave.base.errors import EnclaveError
from enclave.importing.choices import Choices
from enclave.importing.columns import extras
from enclave.importing.columns.layouts import Layout
from enclave.importing.session import Import, Plan
from enclave.ingest.batch import Batch
from enclave.ingest.comparing import Comparison
from enclave.store import Store, columns
from enclave.store.columns import Relation

_EXAMPLES = 5
_PREVIEW_ROWS = 50
_NAMES_SHOWN = 200


@dataclass(frozen=True)
class Excerpt:
    title: str
    columns: tuple[str, ...]
    rows: list[tuple[Any, ...]]


@dataclass(frozen=True)
class PrivateColumn:
    relation: Relation
    name: str
    shared: bool
    looks_personal: bool


@dataclass(frozen=True)
class Review:
    """Has either a plan, or the question or error that prevents one."""

    layouts: tuple[Layout, ...]
    # Each table's first rows, by its name.
    examples: Mapping[str, list[list[str | None]]] = field(default_factory=dict)
    obstacle: EnclaveError | None = None
    plan: Plan | None = None
    excerpts: tuple[Excerpt, ...] = ()
    private_columns: tuple[PrivateColumn, ...] = ()
    private_names: tuple[str, ...] = ()

    @property
    def comparison(self) -> Comparison | None:
        return self.plan.comparison if self.plan else None


def review(job: Import, choices: Choices, store: Store | None) -> Review:
    try:
        plan = job.plan(choices, store)
    except EnclaveError as error:
        if error.code == "cancelled":
            raise
        return Review(tuple(job.layouts), _examples(job), obstacle=error)
    if not plan.comparison:
        return Review(tuple(job.layouts), _examples(job), plan=plan)
    batch = plan.comparison.batch
    with batch.staging.explaining():
        shown = _excerpts(batch), _private_columns(batch, store), _names(batch)
        return Review(tuple(job.layouts), _examples(job), None, plan, *shown)


def _examples(job: Import) -> dict[str, list[list[str | None]]]:
    return {layout.table.name: job.first_rows(layout.table, _EXAMPLES) for layout in job.layouts}


def _excerpts(batch: Batch) -> tuple[Excerpt, ...]:
    wanted = (
        ("Order lines", batch.lines, "order_id order_date product quantity unit_price discount amount status"),
        ("Products", batch.products, "product_id name category supplier price unit_cost reorder_level"),
        ("Stock counts", batch.counts, "product_id location stock counted_on"),
        ("Offers", batch.offers, "product_id name supplier brand price pack_size minimum_quantity lead_time_days"),
        ("Suppliers", batch.suppliers, "name contact email lead_time_days minimum_order terms"),
        ("Customers", batch.customers, "customer_id name email segment country region"),
    )
    excerpts = []
    for title, relation, names in wanted:
        shown, order = tuple(names.split()), "ORDER BY file, position" if relation == batch.lines else ""
        rows = batch.staging.rows(f"SELECT {', '.join(shown)} FROM {relation} {order} LIMIT {_PREVIEW_ROWS}")
        excerpts += [Excerpt(title, shown, rows)] if rows else []
    return tuple(excerpts)


def _private_columns(batch: Batch, store: Store | None) -> tuple[PrivateColumn, ...]:
    found: dict[Relation, Collection[str]] = {each: batch.extra_columns(each) for each in ("orders", "customers")}
    found["products"] = sorted(batch.private_attributes)
    shared = set()
    if store:
        with store.read() as db:
            shared = {(each, column.name) for each in found for column in columns.columns(db, each) if column.shared}
    return tuple(
        PrivateColumn(relation, name, (relation, name) in shared, extras.looks_personal(name))
        for relation, names in found.items()
        for name in names
    )


def _names(batch: Batch) -> tuple[str, ...]:
    sql = f"SELECT name FROM {batch.unlisted} WHERE name_private ORDER BY name LIMIT {_NAMES_SHOWN}"
    return tuple(batch.staging.values(sql))
