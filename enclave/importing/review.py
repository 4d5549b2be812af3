"""All that the wizard shows of one attempt to plan an import. It is gathered off the window's thread."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from enclave.base.errors import EnclaveError
from enclave.importing import extras
from enclave.importing.choices import Choices
from enclave.importing.layouts import Layout
from enclave.importing.plan import Plan
from enclave.importing.session import Import, explained
from enclave.store import Store, columns
from enclave.store.columns import Relation

_PREVIEW_ROWS = 50
_NAMES_SHOWN = 200


@dataclass(frozen=True)
class Sample:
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
    """Has a plan, or the obstacle to one."""

    layouts: tuple[Layout, ...]
    # Each table's first rows, by its name.
    examples: Mapping[str, list[list[str]]] = field(default_factory=dict)
    obstacle: EnclaveError | None = None
    plan: Plan | None = None
    samples: tuple[Sample, ...] = ()
    private_columns: tuple[PrivateColumn, ...] = ()
    private_names: tuple[str, ...] = ()


def review(job: Import, choices: Choices, store: Store | None) -> Review:
    try:
        plan = job.plan(choices, store)
    except EnclaveError as error:
        if error.code == "cancelled":
            raise
        return Review(tuple(job.layouts), _examples(job), obstacle=error)
    with explained(plan.staging):
        return Review(
            tuple(job.layouts), _examples(job), None, plan, _samples(plan), _private_columns(plan, store), _names(plan)
        )


def _examples(job: Import) -> dict[str, list[list[str]]]:
    return {layout.table.name: job.examples(layout.table) for layout in job.layouts}


def _samples(plan: Plan) -> tuple[Sample, ...]:
    if not plan.rows:
        return ()
    wanted = (
        ("Order lines", plan.rows.lines, "order_id order_date product quantity unit_price discount amount status"),
        ("Products", plan.rows.products, "product_id name category supplier price unit_cost stock reorder_level"),
        ("Offers", plan.rows.offers, "product_id name supplier brand price pack_size lead_time_days"),
        ("Customers", plan.rows.customers, "customer_id customer_name email segment country region"),
    )
    samples = []
    for title, relation, names in wanted:
        if relation:
            types = plan.staging.types(relation)
            shown = tuple(name for name in names.split() if name in types)
            order = "ORDER BY source, position" if relation == plan.rows.lines else ""
            rows = plan.staging.rows(f"SELECT {', '.join(shown)} FROM {relation} {order} LIMIT {_PREVIEW_ROWS}")
            samples += [Sample(title, shown, rows)] if rows else []
    return tuple(samples)


def _private_columns(plan: Plan, store: Store | None) -> tuple[PrivateColumn, ...]:
    relations: tuple[Relation, ...] = ("orders", "customers")
    shared = set()
    if store:
        with store.read() as db:
            shared = {
                (each, column.name) for each in relations for column in columns.columns(db, each) if column.shared
            }
    return tuple(
        PrivateColumn(relation, name, (relation, name) in shared, extras.looks_personal(name))
        for relation in relations
        for name in plan.extra_columns(relation)
    )


def _names(plan: Plan) -> tuple[str, ...]:
    if not plan.rows or not plan.rows.unlisted:
        return ()
    sql = f"SELECT name FROM {plan.rows.unlisted} WHERE name_private ORDER BY name LIMIT {_NAMES_SHOWN}"
    return tuple(plan.staging.values(sql))
