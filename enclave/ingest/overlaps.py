"""Finds the stored order lines that a batch replaces. Where that is not certain, it asks the operator."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import count

from enclave.base import formats
from enclave.base.formats import counted, shown
from enclave.ingest import order_matching, pairing, sources
from enclave.ingest.batch import Batch
from enclave.ingest.decisions import Answer, Overlap, Unsettled, overlap_answers
from enclave.ingest.order_matching import OF_ONE_DAY, Verdict, one_of
from enclave.ingest.sources import Source, is_one_of
from enclave.store import Reader, literal

_UNRELATED = (Verdict.UNLIKE, Verdict.OTHER_DAY, Verdict.OTHER_TILL)
_ALIKE = (Verdict.SAME, Verdict.EDITED, Verdict.SIMILAR)


@dataclass(frozen=True)
class Overlaps:
    """How a batch overlaps the store. `lines`, `known` and `replaced` name staging relations."""

    # The batch, less any orders from files that a connection already syncs.
    batch: Batch
    # The sources as they will be saved, keyed by the names that the batch uses for them.
    sources: Mapping[str, Source]
    # The batch's lines with their sources' stored names, their order's `number`, and a `key` that is unique to the
    # order.
    lines: str
    # The `key` and `order_id` of each order that the store has already, and whether the batch only `adds_to` it.
    known: str
    # Copies of the stored lines that will be replaced.
    replaced: str
    notes: tuple[str, ...]


def find(db: Reader, batch: Batch, choice: Overlap | None) -> Overlaps:
    names = batch.staging.values(f"SELECT DISTINCT coalesce(source, {literal(batch.source.name)}) FROM {batch.lines}")
    search = _OverlapSearch(db, batch, sources.resolved(db, sorted(names)))
    if not batch.source.is_given and (continued := search.continued_sources()):
        said = [f"These orders go to {shown(each.name)}, which has some of them." for each in continued.values()]
        search = _OverlapSearch(db, batch, search.sources | continued)
        search.notes += said
    if batch.connection:
        return search.by_number()
    return search.without_connected(db).settled(choice)


def source_for_connection(db: Reader, batch: Batch, otherwise: str) -> Source:
    """Chooses the source for a connection's orders.

    That is the source that already has these orders from files, or else the one that the batch names. If that one uses
    the same numbers for other orders, it belongs to another shop, and the source named `otherwise` is used.
    """
    name = batch.source.name
    search = _OverlapSearch(db, batch, sources.resolved(db, [name]))
    if continued := search.continued_sources():
        return continued[name]
    verdicts = search.verdicts(source := search.sources[name], source)
    is_another_shop = 2 * sum(verdicts[each] for each in _UNRELATED) > verdicts.total()
    return sources.resolved(db, [otherwise])[otherwise] if is_another_shop else source


class _OverlapSearch:
    """Pairs the batch's orders with stored orders of the same number, and decides from the verdicts what to replace."""

    def __init__(self, db: Reader, batch: Batch, by_name: Mapping[str, Source]) -> None:
        self.batch, self.staging = batch, batch.staging
        self.in_store = {source.name: source for source in sources.every(db)}
        self.notes: list[str] = []
        self.lines = _keyed_lines(batch, by_name)
        restarting = self.staging.values(f"""
            SELECT DISTINCT source FROM {self.lines} WHERE instance IS NOT NULL AND amount >= 0
            GROUP BY source, number HAVING min(order_date) < max(order_date) AND min(instance) < max(instance)
        """)
        self.sources = {
            name: replace(source, restarts_numbers=source.restarts_numbers or source.name in restarting)
            for name, source in by_name.items()
        }
        self.inherited = [each for each in self.in_store.values() if each.is_inherited]
        # An order is compared across all its days, unless its source restarts its numbers: then each day is a separate
        # order. Format 1 merged all orders with one number, so its orders are also split by day if any of the batch's
        # sources restarts its numbers.
        related = [
            *self.sources.values(),
            *self.inherited * (not any(s.restarts_numbers for s in self.sources.values())),
        ]
        whole = [each for each in related if not each.restarts_numbers]
        self.stored = pairing.stored_lines(db, self.staging, self.lines, whole)
        self.pairs = pairing.pairs(db, self.staging, self.lines, self.stored, whole)

    def continued_sources(self) -> dict[str, Source]:
        """For each inferred source name, the one other source that already has these same orders, if there is one."""
        found = {}
        for name, source in self.sources.items():
            alike = [each for each in self.in_store.values() if order_matching.mostly_same(self.verdicts(source, each))]
            if len(alike) == 1 and alike[0].name != source.name and not alike[0].is_inherited:
                is_new_platform = name != sources.UNNAMED and source.name not in self.in_store
                found[name] = replace(alike[0], aliases=alike[0].aliases + [name] * is_new_platform)
        return found

    def without_connected(self, db: Reader) -> "_OverlapSearch":
        """A search without the orders that a connection has synced, as those are more complete than an export's."""
        read = []
        for source_id, connection_id in db.rows("SELECT source_id, connection_id FROM connections"):
            for own in (each for each in self.in_store.values() if each.source_id == source_id):
                read += [
                    f"SELECT {literal(name)}, number, day FROM synced_records WHERE connection_id = {connection_id}"
                    for name, source in self.sources.items()
                    if source.name == own.name or order_matching.mostly_same(self.verdicts(source, own))
                ]
        if not read:
            return self
        known = self.staging.table_of(db.arrow(f"FROM ({' UNION ALL '.join(read)}) known(name, number, day)"))
        order = f"(coalesce(source, {literal(self.batch.source.name)}), order_id)"
        passed = self.staging.table(f"""
            SELECT DISTINCT name, number FROM {self.batch.lines}
            JOIN {known} ON {order} = (name, number) AND day = order_date
        """)
        if not (count := self.staging.count(passed)):
            return self
        lines = self.staging.view(f"FROM {self.batch.lines} ANTI JOIN {passed} ON {order} = (name, number)")
        rest = _OverlapSearch(db, replace(self.batch, lines=lines), self.sources)
        rest.notes += [*self.notes, f"Passed over {counted(count, 'order')} that a connection keeps current."]
        return rest

    def by_number(self) -> Overlaps:
        """The overlaps of a sync. Its orders replace stored ones with the same number, and copies in other sources."""
        taken = ["false"] + [
            f"{_between(source, other)} AND {one_of(_ALIKE)}"
            for source in self.sources.values()
            for other in self.in_store.values()
            if other.name != source.name and order_matching.mostly_same(self.verdicts(source, other))
        ]
        matches = self.staging.table(f"""
            SELECT DISTINCT l.key, order_id FROM {self.lines} l JOIN {self.stored} USING (source, number)
            UNION SELECT new_key, order_id
            FROM (FROM {self.pairs} WHERE {" OR ".join(taken)}) JOIN {self.stored} ON key = old_key
        """)
        known = self.staging.table(
            f"SELECT key, min(order_id) AS order_id, false AS adds_to FROM {matches} GROUP BY key"
        )
        replaced = self.staging.table(f"FROM {self.stored} SEMI JOIN {matches} USING (order_id)")
        return Overlaps(self.batch, self.sources, self.lines, known, replaced, ())

    def settled(self, choice: Overlap | None) -> Overlaps:
        """The overlaps of a file import. Raises `Unsettled` if the operator must choose and `choice` is None."""
        taken = ["false"]
        for name, source in self.sources.items():
            verdicts, self.sources[name] = self._verdicts_to_replace(source, choice)
            taken.append(f"{_between(source, source)} AND {one_of({*verdicts, Verdict.REFUND})}")
            taken += self._from_other_sources(source)
        matches = self.staging.table(f"""
            FROM {self.pairs} WHERE {" OR ".join(taken)}
            QUALIFY row_number() OVER (PARTITION BY new_key ORDER BY source <> old_source) = 1
        """)
        known = self.staging.table(f"""
            SELECT DISTINCT new_key AS key, order_id, is_refund AS adds_to
            FROM {matches} JOIN {self.stored} ON key = old_key
        """)
        self._require_days_settled(choice)
        by_day = f"UNION {self._lines_of_shared_days()}" if choice == "replace" else ""
        replaced = f"FROM {self.stored} WHERE rowid IN ({self._lines_of_orders(matches)} {by_day})"
        return Overlaps(self.batch, self.sources, self.lines, known, self.staging.table(replaced), tuple(self.notes))

    def verdicts(self, source: Source, old_source: Source) -> Counter[Verdict]:
        counts = self.staging.rows(f"""
            SELECT verdict, count(*) FROM {self.pairs} WHERE {_between(source, old_source)} AND NOT is_refund GROUP BY 1
        """)
        return Counter({Verdict(verdict): number for verdict, number in counts})

    def _verdicts_to_replace(self, source: Source, choice: Overlap | None) -> tuple[set[Verdict], Source]:
        """The verdicts that lead to replacement within one source, and the source updated for what `choice` implies.

        "add" means that the source reuses its numbers. That is remembered for later imports.
        """
        verdicts = self.verdicts(source, source)

        def is_certain(found: Counter[Verdict]) -> bool:
            return found.keys() <= {Verdict.SAME} if source.shares_numbers else order_matching.is_later_export(found)

        if choice is None and not is_certain(verdicts):
            raise self._ask_about_numbers(source)
        if choice != "add":
            return set(verdicts), source
        of_one_day = Counter({verdict: number for verdict, number in verdicts.items() if verdict in OF_ONE_DAY})
        same: set[Verdict] = set()
        if order_matching.mostly_same(of_one_day):
            same = set(of_one_day) if is_certain(of_one_day) else {Verdict.SAME}
        return same, replace(
            source,
            restarts_numbers=source.restarts_numbers or bool(verdicts.keys() & {Verdict.REDATED, Verdict.OTHER_DAY}),
            shares_numbers=source.shares_numbers or bool(of_one_day.keys() - same),
        )

    def _from_other_sources(self, source: Source) -> list[str]:
        """SQL conditions for the pairs that are replaced although the stored order has another source.

        That holds only for orders from format 1, which recorded no source. Other duplicates get a note.
        """
        taken = []
        for other in self.in_store.values():
            verdicts = self.verdicts(source, other) if other.name != source.name else Counter()
            if order_matching.mostly_same(verdicts) and other.is_inherited:
                taken.append(f"{_between(source, other)} AND {one_of(_ALIKE)}")
            elif order_matching.mostly_same(verdicts):
                self.notes.append(
                    f"{shown(other.name)} has {counted(verdicts[Verdict.SAME], 'order')} just like these. "
                    f"They now count in {shown(source.name)} too."
                )
        return taken

    def _lines_of_orders(self, matches: str) -> str:
        """SQL for the rowids of the stored lines that the matched orders replace.

        A refund replaces only the same refund. A sale does not remove refunds of later days, since those may have come
        from other files.
        """
        new_days = f"SELECT DISTINCT key AS new_key, order_date, amount < 0 AS is_credit FROM {self.lines}"
        if not self.staging.has_rows(matches):
            return f"SELECT rowid FROM {self.stored} WHERE false"
        return f"""
            SELECT s.rowid FROM {self.stored} s JOIN {matches} ON key = old_key
            WHERE NOT is_refund AND (amount >= 0 OR order_date = old_day)
            UNION SELECT s.rowid FROM {self.stored} s
            JOIN (SELECT DISTINCT order_id, new_key FROM {matches} JOIN {self.stored} ON key = old_key) USING (order_id)
            JOIN ({new_days}) n USING (new_key, order_date) WHERE is_credit = (amount < 0)
        """

    def _lines_of_shared_days(self) -> str:
        """SQL for the rowids of stored lines on the batch's days that cannot be matched, as one side has no numbers."""
        return f"""
            SELECT s.rowid AS line FROM {self.stored} s JOIN (
                SELECT source AS new_source, order_date, bool_or(number IS NULL) AS lacks_numbers
                FROM {self.lines} GROUP BY ALL
            ) USING (order_date)
            WHERE if(source = new_source, lacks_numbers OR number IS NULL,
                     {is_one_of(self.inherited)} AND lacks_numbers AND number IS NULL)
        """

    def _require_days_settled(self, choice: Overlap | None) -> None:
        if choice or not self.staging.has_rows(self.stored):
            return
        days, first, last, name = self.staging.row(f"""
            SELECT count(DISTINCT order_date), min(order_date), max(order_date), min(source)
            FROM {self.stored} WHERE rowid IN ({self._lines_of_shared_days()})
        """)
        if days:
            span = formats.day(first) + (f" to {formats.day(last)}" if days > 1 else "")
            raise Unsettled(
                f"{shown(name)} already has sales on {counted(days, 'day')} of this import ({span}), and no order ids "
                "tell whether they are the same.",
                self._another_source(),
                *overlap_answers(replace="Replace the sales of those days", add="Different sales: keep both"),
            )

    def _ask_about_numbers(self, source: Source) -> Unsettled:
        orders, example, worst = self.staging.row(f"""
            SELECT count(*), arg_max(number, verdict), max(verdict) FROM {self.pairs}
            WHERE {_between(source, source)} AND NOT {one_of({Verdict.SAME, Verdict.REFUND})}
        """)
        how = {
            Verdict.OTHER_TILL: "from another till",
            Verdict.OTHER_DAY: "on another day",
            Verdict.REDATED: "on another day",
        }
        return Unsettled(
            f"{shown(source.name)} already has {counted(orders, 'order')} with the same number but "
            f"{how.get(worst, 'with other contents')}, such as {shown(example)}. These may come from another shop or "
            "till, or the numbering may have started again.",
            self._another_source(),
            *overlap_answers(replace="The same orders: replace them", add="Different orders: keep both"),
        )

    def _another_source(self) -> Answer:
        free = next(name for n in count(2) if not sources.find(self.in_store.values(), name := f"Source {n}"))
        return Answer("From another shop or till", {"source": free})


def _keyed_lines(batch: Batch, by_name: Mapping[str, Source]) -> str:
    """The batch's lines with their sources' stored names, and the columns `number` and `key`."""
    cases = "".join(f" WHEN {literal(name)} THEN {literal(source.name)}" for name, source in by_name.items())
    source = f"CASE coalesce(source, {literal(batch.source.name)}) {cases} END" if cases else "source"
    return batch.staging.view(f"""
        SELECT *, if(number IS NULL, NULL, {order_matching.key("source", "number", "instance")}) AS key
        FROM (SELECT * EXCLUDE (source, order_id), {source} AS source, order_id AS number FROM {batch.lines})
    """)


def _between(source: Source, old_source: Source) -> str:
    return f"source = {literal(source.name)} AND old_source = {literal(old_source.name)}"
