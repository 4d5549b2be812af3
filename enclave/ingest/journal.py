"""The undo journal: saves the rows that an import overwrites. Its size depends on the change, not on the shop.

Each import has its own tables in the schema `undo`. Order lines are stamped with the import that last wrote them. For
other tables, the changed rows are found by comparing the table before and after.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from itertools import count

from enclave.store import Reader, Topic, Writer, quote

# An SQL condition for a product with edits, restock orders or stock movements. An undo must not delete it.
WORKED_ON = """product_id IN (SELECT product_id FROM product_changes UNION SELECT product_id FROM restock_orders
                              UNION SELECT product_id FROM stock_movements)"""

# SQL for the order lines of connected sources, and a condition for a product that a connection uses.
_SYNCED_LINES = "orders WHERE source IN (SELECT sources.name FROM sources JOIN connections USING (source_id))"
_SYNCED = f"""product_id IN (SELECT product_id FROM platform_listings WHERE remote_id IS NOT NULL
                             UNION SELECT product_id FROM {_SYNCED_LINES} AND product_id IS NOT NULL)"""

# Tables that only imports write, each with its key column. An undo restores their rows whole.
_RESTORED = {"customers": "customer_id", "offers": "supplier"}
# Tables that the operator edits too. An undo restores only the cells that still hold what the import wrote. Each has
# its key columns, and an SQL condition for an imported row that is now in use and must not be deleted. They are undone
# in this order, so a row is removed before the rows that it refers to are tested for being in use.
_MERGED = {
    "documents": ("key", "false"),
    "edited_figures": ("product_id, figure", "false"),
    "supplier_records": ("name", "false"),
    "product_records": ("product_id", f"{WORKED_ON} OR {_SYNCED}"),
    "platform_listings": ("product_id, platform", "remote_id IS NOT NULL"),
    "sources": ("source_id", "source_id IN (SELECT source_id FROM connections WHERE source_id IS NOT NULL)"),
    "locations": (
        "location_id",
        "location_id IN (SELECT location_id FROM stock_movements UNION SELECT location_id FROM sources)",
    ),
}
MERGED_TABLES = tuple(_MERGED)
# Each of these columns describes another, and is restored only if that other one is.
_DESCRIBES = {"price_from_orders": "price", "base_price": "new_price", "shop_price_before": "new_price"}


class Journal:
    """Records the changes of one import. Order lines must be updated and deleted through it."""

    def __init__(self, db: Writer, import_id: int | None) -> None:
        self.import_id = import_id
        self._db = db
        self._steps = count(1)

    @contextmanager
    def watching(self, table: str, where: str = "true") -> Iterator[None]:
        """Saves the rows of `table` that the block changes. The block must change no row outside `where`."""
        db, key = self._db, _RESTORED.get(table) or _MERGED[table][0]
        now, then = f"(FROM {table} WHERE {where})", f"watched_{table}"
        db.execute(f"CREATE OR REPLACE TEMP TABLE {then} AS FROM {now}")
        yield
        changed = now
        if db.value(f"SELECT 1 FROM {then} LIMIT 1"):
            changed = f"((FROM {then} EXCEPT ALL FROM {now}) UNION ALL (FROM {now} EXCEPT ALL FROM {then}))"
        db.execute(f"CREATE OR REPLACE TEMP TABLE changed_keys AS SELECT DISTINCT {key} FROM {changed}")
        if db.value("SELECT 1 FROM changed_keys LIMIT 1"):
            step = f"{next(self._steps)} {table}"
            after = f"{table} SEMI JOIN changed_keys USING ({key})" if table in _MERGED else "changed_keys"
            db.execute(f"CREATE TABLE {_table(self.import_id, step, 'after')} AS FROM {after}")
            before = f"{then} SEMI JOIN changed_keys USING ({key})"
            db.execute(f"CREATE TABLE {_table(self.import_id, step, 'before')} AS FROM {before}")

    def delete_lines(self, where: str) -> None:
        if self._save_lines(where):
            self._db.execute(f"DELETE FROM orders WHERE {where}")

    def update_lines(self, assignments: str, joined: str, on: str, among: str = "true") -> None:
        """Runs `UPDATE orders SET assignments FROM joined WHERE among AND on`, and saves the lines that it changes.

        `among` may refer only to `orders`, which lets DuckDB skip whole blocks. Start the names of the joined columns
        with an underscore, so that they cannot clash with a custom column.
        """
        if self._save_lines(f"{among} AND EXISTS (FROM {joined} WHERE {on})"):
            stamp = f"_import = {self.import_id or '_import'}"
            self._db.execute(f"UPDATE orders SET {assignments}, {stamp} FROM {joined} WHERE {among} AND {on}")

    def _save_lines(self, where: str) -> bool:
        """Saves the lines that are about to change, and announces their days. Returns False if none match."""
        db = self._db
        db.execute(
            f"CREATE OR REPLACE TEMP TABLE changed_lines AS SELECT rowid AS line, order_date FROM orders WHERE {where}"
        )
        if days := db.values("SELECT DISTINCT order_date FROM changed_lines"):
            db.announce_orders(days)
            self._copy_changed_lines(min(days), max(days))
        return bool(days)

    def _copy_changed_lines(self, first: date, last: date) -> None:
        kept = _table(self.import_id, "orders")
        self._db.execute(f"""
            CREATE TABLE IF NOT EXISTS {kept} AS FROM orders LIMIT 0;
            INSERT INTO {kept} FROM orders
            WHERE order_date BETWEEN '{first}' AND '{last}' AND rowid IN (SELECT line FROM changed_lines)
              AND _import IS DISTINCT FROM {self.import_id}
        """)


class Unrecorded(Journal):
    """A journal that saves nothing. Syncs use it: undoing one is pointless, as the next would bring the same data."""

    def __init__(self, db: Writer) -> None:
        super().__init__(db, None)

    @contextmanager
    def watching(self, table: str, where: str = "true") -> Iterator[None]:
        yield

    def _copy_changed_lines(self, first: date, last: date) -> None:
        pass


def roll_back(db: Writer, import_id: int) -> None:
    """Restores what an import overwrote. It must be the newest import that has not been undone."""
    written = f"orders WHERE _import = {import_id}"
    db.announce_orders(db.values(f"SELECT DISTINCT order_date FROM {written}"))
    db.execute(f"DELETE FROM {written}")
    for table in ("stock_movements", "imported_files"):
        db.execute(f"DELETE FROM {table} WHERE import_id = ?", [import_id])
    tables = [name.split()[1:] for name in _tables(db) if name.startswith(f"{import_id} ")]
    if ["orders"] in tables:
        db.announce_orders(db.values(f"SELECT DISTINCT order_date FROM {_table(import_id, 'orders')}"))
        _insert(db, "orders", _table(import_id, "orders"))
    for number, table in sorted(((int(name[0]), name[1]) for name in tables if name[-1] == "before"), reverse=True):
        before, after = (_table(import_id, f"{number} {table}", side) for side in ("before", "after"))
        (_merge if table in _MERGED else _restore)(db, table, before, after)
    db.announce(Topic.PRODUCTS, Topic.OFFERS, Topic.SETTINGS)


def forget_all_but(db: Writer, newest: int) -> None:
    """Drops the undo data of all imports but the last `newest`."""
    kept = db.values(
        "SELECT import_id FROM imports WHERE undoable AND undone_at IS NULL ORDER BY import_id DESC LIMIT ?", [newest]
    )
    db.execute("UPDATE imports SET undoable = false WHERE undoable AND NOT list_contains(?, import_id)", [kept])
    for name in _tables(db):
        if int(name.split()[0]) not in kept:
            db.execute(f"DROP TABLE undo.{quote(name)}")
    db.announce(Topic.IMPORTS)


def kept_lines(db: Reader) -> list[str]:
    """The names of the undo tables that hold order lines."""
    return [f"undo.{quote(name)}" for name in _tables(db) if name.endswith(" orders")]


def _restore(db: Writer, table: str, before: str, keys: str) -> None:
    key, stays = _RESTORED[table], "false"
    if table == "customers":  # keep a customer whom the import added, but who has since bought through a connection
        stays = f"{key} IN (SELECT {key} FROM {_SYNCED_LINES} EXCEPT SELECT {key} FROM {before})"
    db.execute(f"DELETE FROM {table} WHERE {key} IN (FROM {keys}) AND ({stays}) IS NOT TRUE")
    _insert(db, table, before)


def _merge(db: Writer, table: str, before: str, after: str) -> None:
    key, in_use = _MERGED[table]
    keys = key.split(", ")
    db.execute(f"""
        DELETE FROM {table}
        WHERE ({key}) IN (SELECT ({key}) FROM {after} ANTI JOIN {before} USING ({key})) AND NOT ({in_use})
    """)
    cells = [_put_back(column) for column in _columns(db, before) if column not in keys]
    db.execute(f"""
        UPDATE {table} now SET {", ".join(cells)} FROM {before} before JOIN {after} after USING ({key})
        WHERE {" AND ".join(f"now.{name} = before.{name}" for name in keys)}
    """)
    _insert(db, table, f"(FROM {before} ANTI JOIN {after} USING ({key}) ANTI JOIN {table} USING ({key}))")


def _put_back(column: str) -> str:
    name, judged = quote(column), quote(_DESCRIBES.get(column, column))
    return f"{name} = if(now.{judged} IS NOT DISTINCT FROM after.{judged}, before.{name}, now.{name})"


def _insert(db: Writer, table: str, rows: str) -> None:
    """Inserts saved rows, leaving out the columns that have been dropped from the table since."""
    names = ", ".join(quote(name) for name in _columns(db, rows) if name in _columns(db, table))
    db.execute(f"INSERT INTO {table} BY NAME SELECT {names} FROM {rows}")


def _columns(db: Reader, relation: str) -> list[str]:
    return [column[0] for column in db.cursor.execute(f"FROM {relation} LIMIT 0").description]


def _tables(db: Reader) -> list[str]:
    return db.values("SELECT table_name FROM duckdb_tables() WHERE schema_name = 'undo'")


def _table(*words: object) -> str:
    return f"undo.{quote(' '.join(map(str, words)))}"
