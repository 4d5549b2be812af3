"""Keeps what an import overwrote, so that it can be undone. It is as large as the change, whatever the shop's size.

Each import has its own tables in the schema `undo`. Order lines are stamped with the import that last wrote them. Other
tables are compared before and after.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from itertools import count

from enclave.store import Reader, Topic, Writer, quote

# SQL for a product that has been worked on here, and so must stay.
WORKED_ON = """product_id IN (SELECT product_id FROM product_changes UNION SELECT product_id FROM restock_orders
                              UNION SELECT product_id FROM stock_movements)"""

# SQL for the lines of connections' sources, and for a product that a connection needs.
_SYNCED_LINES = "orders WHERE source IN (SELECT sources.name FROM sources JOIN connections USING (source_id))"
_SYNCED = f"""product_id IN (SELECT product_id FROM platform_listings WHERE remote_id IS NOT NULL
                             UNION SELECT product_id FROM {_SYNCED_LINES} AND product_id IS NOT NULL)"""

# Tables that only imports write, each with the column by which its rows are put back.
_RESTORED = {"customers": "customer_id", "offers": "supplier"}
# Tables that the operator changes too, so that only cells which are still as the import left them are put back. Each
# has its key, and SQL for an added row that must stay. A row is undone before any row that it may keep in use.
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
# A cell that says where another came from is put back only with that one.
_DESCRIBES = {"price_from_orders": "price", "base_price": "new_price", "shop_price_before": "new_price"}


class Journal:
    def __init__(self, db: Writer, import_id: int | None) -> None:
        self.import_id = import_id
        self._db = db
        self._steps = count(1)

    @contextmanager
    def watching(self, table: str, where: str = "true") -> Iterator[None]:
        """Keeps the rows that the block changes. It must change none outside `where`."""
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
        if self._keep_lines(where):
            self._db.execute(f"DELETE FROM orders WHERE {where}")

    def update_lines(self, assignments: str, joined: str, on: str, among: str = "true") -> None:
        """An UPDATE of `orders` FROM `joined`. `among` tests the lines alone, so DuckDB can skip whole blocks.

        Begin the names of the joined columns with an underscore, as none of the shop's own does.
        """
        if self._keep_lines(f"{among} AND EXISTS (FROM {joined} WHERE {on})"):
            stamp = f"_import = {self.import_id or '_import'}"
            self._db.execute(f"UPDATE orders SET {assignments}, {stamp} FROM {joined} WHERE {among} AND {on}")

    def _keep_lines(self, where: str) -> bool:
        """False if there are none."""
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
    """For a sync, which is never undone: the next one would only bring the same again."""

    def __init__(self, db: Writer) -> None:
        super().__init__(db, None)

    @contextmanager
    def watching(self, table: str, where: str = "true") -> Iterator[None]:
        yield

    def _copy_changed_lines(self, first: date, last: date) -> None:
        pass


def roll_back(db: Writer, import_id: int) -> None:
    """Only for the newest import that has not been undone."""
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
    """Afterwards only so many of the newest imports can be undone."""
    kept = db.values(
        "SELECT import_id FROM imports WHERE undoable AND undone_at IS NULL ORDER BY import_id DESC LIMIT ?", [newest]
    )
    db.execute("UPDATE imports SET undoable = false WHERE undoable AND NOT list_contains(?, import_id)", [kept])
    for name in _tables(db):
        if int(name.split()[0]) not in kept:
            db.execute(f"DROP TABLE undo.{quote(name)}")
    db.announce(Topic.IMPORTS)


def kept_lines(db: Reader) -> list[str]:
    """The tables that hold order lines."""
    return [f"undo.{quote(name)}" for name in _tables(db) if name.endswith(" orders")]


def _restore(db: Writer, table: str, before: str, keys: str) -> None:
    key, stays = _RESTORED[table], "false"
    if table == "customers":  # one that the import added, and that has since bought through a connection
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
    """Without the columns that have been dropped since."""
    names = ", ".join(quote(name) for name in _columns(db, rows) if name in _columns(db, table))
    db.execute(f"INSERT INTO {table} BY NAME SELECT {names} FROM {rows}")


def _columns(db: Reader, relation: str) -> list[str]:
    return [column[0] for column in db.cursor.execute(f"FROM {relation} LIMIT 0").description]


def _tables(db: Reader) -> list[str]:
    return db.values("SELECT table_name FROM duckdb_tables() WHERE schema_name = 'undo'")


def _table(*words: object) -> str:
    return f"undo.{quote(' '.join(map(str, words)))}"
