"""Writes a compared batch to the store, in one transaction."""

from collections.abc import Mapping
from contextlib import AbstractContextManager, ExitStack, nullcontext
from dataclasses import dataclass, field
from pathlib import Path

from enclave import forecasting
from enclave.base.errors import EnclaveError
from enclave.ingest import counts, customers, history, lines, products, sources, suppliers, usual_prices
from enclave.ingest.batch import Batch
from enclave.ingest.comparing import Comparison, revision
from enclave.ingest.journal import MERGED_TABLES, Journal
from enclave.ingest.staging import wider
from enclave.privacy.limits import Level, set_level
from enclave.store import Profile, Store, Topic, Writer, columns, ledger, quote
from enclave.store.columns import Relation
from enclave.store.new_files import new_file

# The store is backed up first if the batch has at least this share of the store's rows. So the cost of the backup stays
# in proportion to the size of the import.
_BACKED_UP_FROM = 0.1
_RELATIONS: tuple[Relation, ...] = ("orders", "customers")


@dataclass(frozen=True)
class Sharing:
    """Which of the imported data, private by default, the operator shares with agents."""

    columns: Mapping[tuple[Relation, str], bool] = field(default_factory=dict)
    product_names: bool = False
    # None leaves the shop's level of privacy as it is.
    level: Level | None = None


def into_store(comparison: Comparison, store: Store, sharing: Sharing | None = None) -> None:
    with comparison.batch.staging.explaining(), backed_up(comparison, store), store.write() as db:
        write(db, comparison, sharing)


def into_new_store(comparison: Comparison, path: Path, name: str, sharing: Sharing | None = None) -> None:
    """For a comparison with a blank store. The file appears only once the batch is in it."""
    with new_file(path) as draft, Store.create(draft, Profile(name=name)) as store:
        store.before_commit.append(forecasting.follow)
        into_store(comparison, store, sharing)


def backed_up(comparison: Comparison, store: Store) -> AbstractContextManager[None]:
    """Backs up the store before a large batch. Enter it before the transaction. A small batch relies on the journal."""
    is_large = 0 < _BACKED_UP_FROM * comparison.stored_rows <= comparison.totals.rows
    return store.backed_up("import") if is_large else nullcontext()


def write(db: Writer, comparison: Comparison, sharing: Sharing | None = None) -> None:
    batch, sharing, profile = comparison.batch, sharing or Sharing(), db.load(Profile)
    if profile.is_demo:
        raise EnclaveError("Your own data never goes into the demo. Import it into a new shop.", "refused")
    if revision(db) != comparison.revision or profile.currency not in (None, batch.currency):
        raise EnclaveError("The shop changed while the files were being read. Import them again.", "stale")
    batch.staging.report("Writing to the store")
    journal = Journal(db, import_id := history.next_id(db))
    added_columns = [f"{each}.{name}" for each in _RELATIONS for name in _add_columns(db, each, batch)]
    with ExitStack() as watches:
        for table in MERGED_TABLES:
            watches.enter_context(journal.watching(table))
        write_rows(db, comparison, sharing, journal)
        for document in (profile.model_copy(update={"currency": batch.currency}), *batch.documents):
            db.save(document)
    # Privacy settings are not journalled, so that undoing the import cannot make private data visible again.
    if sharing.level:
        set_level(db, sharing.level)
    for (relation, name), shared in sharing.columns.items():
        columns.share(db, relation, name, shared)
    history.record(db, import_id, comparison, added_columns)
    ledger.derive(db)
    batch.staging.stop_if_cancelled()


def write_rows(db: Writer, comparison: Comparison, sharing: Sharing, journal: Journal) -> None:
    batch, totals = comparison.batch, comparison.totals
    if batch.staging.has_rows(batch.products):
        products.write_listed(db, batch, comparison.differences, journal)
    if totals.lines:
        for source in comparison.overlaps.sources.values():
            sources.save(db, source)
        lines.write(db, batch, comparison.overlaps, comparison.order_ids, totals.lines, journal)
        products.write_unlisted(db, batch, sharing.product_names)
        usual_prices.derive(db)
    if totals.customers:
        customers.write(db, batch, journal, is_first=comparison.is_first)
    if totals.offers:
        suppliers.write_offers(db, batch, journal)
    suppliers.write(db, batch)
    counts.write(db, comparison.counts, journal.import_id)
    lines.fill_in_from_products(journal)
    db.announce(Topic.PRODUCTS)


def _add_columns(db: Writer, relation: Relation, batch: Batch) -> list[str]:
    """Adds or widens the batch's custom columns, and returns the names of those that it added."""
    there = {column.name: column.type for column in columns.columns(db, relation)}
    extras = batch.extra_columns(relation)
    for name, kind in extras.items():
        if name not in there:
            db.execute(f"ALTER TABLE {relation} ADD COLUMN {quote(name)} {kind}")
        elif wider(there[name], kind) != there[name]:
            db.execute(f"ALTER TABLE {relation} ALTER {quote(name)} TYPE {wider(there[name], kind)}")
    return [name for name in extras if name not in there]
