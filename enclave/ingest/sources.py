"""The places where a shop takes orders: a web shop, a till, a marketplace."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import date
from decimal import Decimal

from enclave.base.errors import EnclaveError
from enclave.base.formats import shown
from enclave.ingest import journal, usual_prices
from enclave.store import Reader, Store, Topic, Writer, ledger, literal, locations

UNNAMED = "Imported"
LONGEST_NAME = 60


@dataclass(frozen=True)
class Source:
    """A row of `sources`. schema/11-imports.sql explains the fields."""

    source_id: int
    name: str
    aliases: list[str] = field(default_factory=list)
    location_id: int = locations.MAIN
    restarts_numbers: bool = False
    shares_numbers: bool = False
    is_inherited: bool = False


@dataclass(frozen=True)
class SourceSales:
    lines: int = 0
    revenue: Decimal = Decimal(0)
    first_day: date | None = None
    last_day: date | None = None


def every(db: Reader) -> list[Source]:
    return db.records(Source, "FROM sources ORDER BY source_id")


def with_sales(db: Reader) -> list[tuple[Source, SourceSales]]:
    query = "SELECT source, count(*), sum(revenue), min(order_date), max(order_date) FROM orders GROUP BY source"
    sales = {name: SourceSales(*figures) for name, *figures in db.rows(query)}
    return [(source, sales.get(source.name, SourceSales())) for source in every(db)]


def is_one_of(sources: Iterable[Source]) -> str:
    """SQL for a line from any of these."""
    names = ", ".join(literal(each.name) for each in sources)
    return f"source IN ({names})" if names else "false"


def checked(name: str) -> str:
    name = " ".join(name.split())
    if not name or len(name) > LONGEST_NAME or not name.isprintable():
        raise EnclaveError(f"A source needs a name of 1 to {LONGEST_NAME} characters, such as Web shop or Till.")
    return name


def resolved(db: Reader, names: Iterable[str]) -> dict[str, Source]:
    """The source for each name. An unknown name gets a new source, which is not saved yet."""
    known, found = every(db), {}
    for name in names:
        if not (source := find(known, name)):
            known.append(source := Source(max((each.source_id for each in known), default=0) + 1, checked(name)))
        found[name] = source
    return found


def find(known: Iterable[Source], name: str) -> Source | None:
    """Finds a source by its name or else by an alias, ignoring letter case."""
    wanted = checked(name).casefold()
    matches = [each for each in known if wanted in map(str.casefold, (each.name, *each.aliases))]
    return min(matches, key=lambda each: each.name.casefold() != wanted, default=None)


def save(db: Writer, source: Source) -> None:
    db.execute("DELETE FROM sources WHERE source_id = ?", [source.source_id])
    db.insert("sources", **vars(source))
    db.announce(Topic.IMPORTS)


def rename(db: Writer, source_id: int, name: str) -> None:
    """The old name stays as an alias, so that the next export still finds its source."""
    source, name = _by_id(db, source_id), checked(name)
    if any(each.name.casefold() == name.casefold() for each in every(db) if each != source):
        raise EnclaveError(f"There is already a source called {shown(name)}.")
    if name != source.name:
        save(db, replace(source, name=name, aliases=sorted({*source.aliases, source.name} - {name})))
        for table in ("orders", *journal.kept_lines(db)):
            db.execute(f"UPDATE {table} SET source = ? WHERE source = ?", [name, source.name])
        db.announce(Topic.ORDERS)


def locate(db: Writer, source_id: int, location: str) -> None:
    """Sets the location whose stock the source's sales lower, including its past sales."""
    save(db, replace(_by_id(db, source_id), location_id=locations.find_or_add(db, location)))
    ledger.derive(db)


def remove(store: Store, source_id: int) -> None:
    """Deletes a source, its orders, and the customers and products that occur only in them.

    This can be undone only by restoring the backup that it takes first.
    """
    with store.backed_up("removal"), store.write() as db:
        source = _by_id(db, source_id)
        name = source.name
        if connected := db.value("SELECT name FROM connections WHERE source_id = ?", [source_id]):
            raise EnclaveError(f"Disconnect {connected} first, in Settings > Connections.")
        db.announce_orders(db.values("SELECT DISTINCT order_date FROM orders WHERE source = ?", [name]))
        only_there = "SELECT {0} FROM orders GROUP BY {0} HAVING bool_and(source = $1)".format
        db.execute(f"DELETE FROM customers WHERE customer_id IN ({only_there('customer_id')})", [name])
        db.execute(
            f"""DELETE FROM product_records
                WHERE NOT listed AND product_id IN ({only_there("product_id")}) AND NOT ({journal.WORKED_ON})""",
            [name],
        )
        db.execute("DELETE FROM orders WHERE source = ?", [name])
        for table in ("sources", "imported_files"):
            db.execute(f"DELETE FROM {table} WHERE source_id = ?", [source_id])
        if source.is_inherited:
            db.execute("DELETE FROM stock_movements WHERE kind = 'carried'")  # the sales that these offset are gone
        journal.forget_all_but(db, 0)  # undoing an earlier import would bring some of the orders back
        usual_prices.derive(db)
        ledger.derive(db)


def _by_id(db: Reader, source_id: int) -> Source:
    for source in every(db):
        if source.source_id == source_id:
            return source
    raise EnclaveError("That source is no longer in the shop.", "not_found")
