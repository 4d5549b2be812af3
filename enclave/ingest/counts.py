"""Assigns a batch's stock counts to locations, compares them with the store, and writes them to the ledger."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal

import pyarrow as pa

from enclave.base import clock, formats
from enclave.base.errors import EnclaveError
from enclave.base.formats import counted, shown
from enclave.ingest.batch import Batch
from enclave.ingest.decisions import Answer, Decisions, Note
from enclave.ingest.differences import Difference
from enclave.ingest.staging import lent, lent_query
from enclave.store import Reader, Writer, ledger, listings, locations
from enclave.store.bulk import ONE_OF, as_json, as_relation, insert_all
from enclave.store.locations import MAIN


@dataclass(frozen=True)
class Counts:
    # Rows for stock_movements.
    movements: pa.Table
    # The names of new or newly named locations, by id.
    named: Mapping[int, str]
    # The possible names for the main location, if the batch gives a choice. The first is the one that will be used.
    main_names: tuple[str, ...]
    differences: Sequence[Difference]
    notes: Sequence[Note]


def compare(db: Reader, batch: Batch, decisions: Decisions) -> Counts:
    known = locations.names(db)
    by_spelling = {name.casefold(): location_id for location_id, name in known.items()}
    spellings = dict.fromkeys(batch.staging.values(f"SELECT location FROM {batch.counts} WHERE location IS NOT NULL"))
    first_spelling = {name.casefold(): name for name in reversed(spellings)}
    listed = [name for name in spellings if first_spelling[name.casefold()] == name]
    unknown = [name for name in listed if name.casefold() not in by_spelling]
    main_names, notes = _main_names(db, batch, listed, unknown, decisions.main_location)
    named = {MAIN: main_names[0]} if main_names and main_names[0] in unknown else {}
    named |= dict(enumerate((name for name in unknown if name != named.get(MAIN)), max(known) + 1))
    by_spelling |= {name.casefold(): location_id for location_id, name in named.items()}
    movements = _movements(db, batch, {name: by_spelling[name.casefold()] for name in spellings}, MAIN in named)
    if batch.connection or not len(movements):
        return Counts(movements, named, main_names, (), notes)
    movements, of_connections = _without_connected(db, movements)
    notes += of_connections
    with lent(db, movements) as new:
        found, outdated = _differences(db, new, known | named, keep=bool(decisions.keep_stock))
        kept = [f"{each.product_id} {location_id}" for location_id, each in found if each.kept]
        movements = db.arrow(f"FROM {new} WHERE NOT product_id || ' ' || location_id {ONE_OF}", [as_json(kept)])
    if outdated:
        text = f"The shop has newer counts than {counted(outdated, 'count')} in this import, and goes by those."
        notes.append(Note(text))
    if (newest := batch.staging.value(f"SELECT max(counted_on) FROM {batch.counts}")) and newest > clock.today():
        text = f"A count is dated {formats.day(newest)}, which is still to come. No sale until then comes off it."
        notes.append(Note(text))
    return Counts(movements, named, main_names, [each for _, each in found], notes)


def write(db: Writer, counts: Counts, import_id: int | None) -> None:
    db.execute(f"DELETE FROM locations WHERE location_id::VARCHAR {ONE_OF}", [as_json(counts.named)])
    insert_all(db, "locations", [{"location_id": key, "name": name} for key, name in counts.named.items()])
    with lent(db, counts.movements) as new:
        db.execute(f"INSERT INTO stock_movements BY NAME SELECT *, ?::INTEGER AS import_id FROM {new}", [import_id])
        listings.hold_stock(db, db.values(f"SELECT entry FROM {new} WHERE platform IS NULL"))


def _without_connected(db: Reader, movements: pa.Table) -> tuple[pa.Table, list[Note]]:
    """Drops the counts in a platform's export for stock that a connection syncs, as the synced figures are newer."""
    with lent(db, movements) as new:
        connected = "(product_id, location_id) IN (SELECT (product_id, location_id) FROM listed_stock)"
        left = db.arrow(f"FROM {new} WHERE platform IS NULL OR NOT {connected}")
    if not (passed := len(movements) - len(left)):
        return left, []
    return left, [Note(f"Passed over {counted(passed, 'count')} of stock that a connection keeps current.")]


def _main_names(
    db: Reader, batch: Batch, listed: Sequence[str], unknown: Sequence[str], chosen: str | None
) -> tuple[tuple[str, ...], list[Note]]:
    """The possible names for the main location, the chosen one first, and notes for the operator.

    Stock without a location is at the main one, which takes its name from the first counts that name locations. The
    exception is a count of a single location in a shop that already has stock, as that may well be a second place.
    Format 1 added all locations up, so stock that was migrated from it is always taken as the whole shop's.
    """
    present = locations.names(db)[MAIN]
    is_open = unknown and db.value(f"SELECT name IS NULL FROM locations WHERE location_id = {MAIN}")
    options = [*unknown, present] if is_open and present.casefold() not in map(str.casefold, listed) else []
    if chosen:
        if not (matches := [name for name in options or [present] if name.casefold() == chosen.casefold()]):
            raise EnclaveError(
                f"The main location can be {' or '.join(map(shown, options or [present]))}, not {shown(chosen)}."
            )
        return tuple(dict.fromkeys(matches + options)) if options else (), []
    if not options:
        return (), []
    kinds = db.values(f"SELECT DISTINCT kind FROM {ledger.UNREVERTED} WHERE location_id = {MAIN}")
    is_whole_shop = len(listed) > 1 or batch.staging.value(f"SELECT bool_or(complete) FROM {batch.counts}")
    if "count" in kinds and "carried" not in kinds and not is_whole_shop:
        note = f"{shown(unknown[0])} is taken for another location, beside the stock that the shop already has."
        return (present, *unknown), [Note(note, (Answer("That stock is there too", {"main_location": unknown[0]}),))]
    others = tuple(Answer(f"Make it {shown(name)}", {"main_location": name}) for name in unknown[1:4])
    note = f"{shown(unknown[0])} becomes the main location, which sales come off."
    return tuple(options), [Note(note, others)] * (len(listed) > 1)


def _movements(db: Reader, batch: Batch, location_ids: Mapping[str, int], names_main: bool) -> pa.Table:
    with lent_query(db, batch.staging, f"FROM {batch.counts}") as given:
        # When counts by location first name the main one, they break down the stock that was all recorded there. So a
        # product that they list only at other locations gets a count of 0 at the main one (`emptied`).
        return db.arrow(
            f"""
            WITH others AS (
                SELECT product_id, sum(stock) AS elsewhere FROM stock_balances WHERE location_id <> {MAIN} GROUP BY 1
            ),
            placed AS (
                SELECT product_id, coalesce(id::INTEGER, {MAIN}) AS location_id,
                       coalesce(counted_on, DATE '{clock.today()}') AS day,
                       stock - if(location IS NULL AND complete, coalesce(elsewhere, 0), 0) AS quantity, platform
                FROM {given} LEFT JOIN others USING (product_id)
                LEFT JOIN {as_relation(["name", "id"])} ON name = location WHERE stock IS NOT NULL
            ),
            untracked AS (
                SELECT product_id, location_id, coalesce(given.counted_on, DATE '{clock.today()}'), NULL, platform
                FROM {given} given JOIN stock_balances USING (product_id) WHERE given.stock IS NULL
            ),
            emptied AS (
                SELECT product_id, {MAIN}, max(day), 0, any_value(platform) FROM placed
                WHERE {names_main} AND product_id IN (SELECT product_id FROM stock_balances WHERE location_id = {MAIN})
                GROUP BY product_id HAVING min(location_id) <> {MAIN}
            )
            SELECT * REPLACE (quantity::DECIMAL(18, 4) AS quantity), 'count' AS kind,
                   {ledger.next_entry(db) - 1} + row_number() OVER (ORDER BY product_id, location_id) AS entry
            FROM (FROM placed UNION ALL FROM emptied UNION ALL FROM untracked)
            """,
            [as_json({"name": name, "id": key} for name, key in location_ids.items())],
        )


def _differences(
    db: Reader, new: str, names: Mapping[int, str], keep: bool
) -> tuple[list[tuple[int, Difference]], int]:
    """Each change of stock with its location's id, and how many of the counts are older than the store's."""
    old = f"(FROM {ledger.UNREVERTED} SEMI JOIN {new} USING (product_id))"
    afterwards = ledger.balances(db, f"(FROM {old} UNION ALL BY NAME FROM {new})")
    rows = db.rows(f"""
        WITH work AS (
            SELECT product_id, location_id, list(DISTINCT m.kind) AS kinds,
                   sum(m.quantity) FILTER (m.kind = 'receipt') AS received
            FROM {old} m JOIN stock_balances USING (product_id, location_id)
            JOIN {new} n USING (product_id, location_id)
            WHERE change_id IS NOT NULL AND (m.day, m.entry) >= (counted_on, count_entry) AND m.day <= n.day
            GROUP BY ALL
        )
        SELECT location_id, product_id, name, now.stock, afterwards.stock, kinds, work.received,
               coalesce(afterwards.count_entry <> entry, quantity IS NOT NULL) AS is_outdated
        FROM {new} JOIN product_records USING (product_id)
        LEFT JOIN ({afterwards}) afterwards USING (product_id, location_id)
        LEFT JOIN stock_balances now USING (product_id, location_id) LEFT JOIN work USING (product_id, location_id)
        WHERE is_outdated OR now.stock IS DISTINCT FROM afterwards.stock ORDER BY name, product_id, location_id
    """)
    found = []
    for location_id, product_id, name, before, after, kinds, received, is_outdated in rows:
        if not is_outdated:
            work = _described_work(kinds or (), received)
            location = names[location_id] if len(names) > 1 else None
            difference = Difference(product_id, name, "stock", before, after, work, keep and bool(work), location)
            found.append((location_id, difference))
    return found, len(rows) - len(found)


def _described_work(kinds: Sequence[str], received: Decimal | None) -> str | None:
    """The operator's own movements that a count would supersede, such as "counted and 24 received here"."""
    words = {"count": "counted", "receipt": f"{formats.number(received)} received"}
    words |= {"adjustment": "adjusted", "move": "moved"}
    done = [word for kind, word in words.items() if kind in kinds]
    return f"{' and '.join(done)} here" if done else None
