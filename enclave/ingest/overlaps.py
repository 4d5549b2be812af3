"""Finds which of the store's order lines a batch replaces. Where that is not plain, the operator is asked."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import count

from enclave.base import formats
from enclave.base.formats import counted, shown
from enclave.ingest import recognition, sources
from enclave.ingest.batch import Batch
from enclave.ingest.decisions import Answer, Overlap, Unsettled, overlap_answers
from enclave.ingest.recognition import OF_ONE_DAY, Verdict, one_of
from enclave.ingest.sources import Source
from enclave.ingest.staging import lent_query
from enclave.store import Reader, literal

_COMPARED = "key, source, number, till, customer_id, order_date, product_id, quantity, amount"


@dataclass(frozen=True)
class Overlaps:
    """The texts name staging relations."""

    # As they will be saved, by the names that the batch has for them.
    sources: Mapping[str, Source]
    # The batch's lines under their sources' own names. Each has its order's `number`, and a `key` that names the order.
    lines: str
    # The `key` and `order_id` of each order that the store has already, and whether the batch only `adds_to` it.
    known: str
    # Copies of the store's lines that give way.
    replaced: str
    notes: tuple[str, ...]


def find(db: Reader, batch: Batch, choice: Overlap | None) -> Overlaps:
    names = batch.staging.values(f"SELECT DISTINCT coalesce(source, {literal(batch.source.name)}) FROM {batch.lines}")
    search = _Search(db, batch, sources.resolved(db, sorted(names)))
    if not batch.source.is_given and (continued := search.continued_sources()):
        said = [f"These orders go to {shown(each.name)}, which has some of them." for each in continued.values()]
        search = _Search(db, batch, search.sources | continued)
        search.notes += said
    return search.settled(choice)


class _Search:
    def __init__(self, db: Reader, batch: Batch, by_name: Mapping[str, Source]) -> None:
        self.db, self.staging = db, batch.staging
        self.in_store = {source.name: source for source in sources.every(db)}
        self.notes: list[str] = []
        self.lines = _under_sources(batch, by_name)
        restarting = self.staging.values(f"""
            SELECT DISTINCT source FROM {self.lines} WHERE instance IS NOT NULL AND amount >= 0
            GROUP BY source, number HAVING min(order_date) < max(order_date) AND min(instance) < max(instance)
        """)
        self.sources = {
            name: replace(source, restarts_numbers=source.restarts_numbers or source.name in restarting)
            for name, source in by_name.items()
        }
        self.stored = self._stored_lines()
        self.pairs = self._pairs()

    def continued_sources(self) -> dict[str, Source]:
        """For a name that was only worked out: the other source that has these very orders, if there is one."""
        found = {}
        for name, source in self.sources.items():
            alike = [each for each in self.in_store.values() if recognition.mostly_same(self._verdicts(source, each))]
            if len(alike) == 1 and alike[0].name != source.name and not alike[0].is_inherited:
                is_new_platform = name != sources.UNNAMED and source.name not in self.in_store
                found[name] = replace(alike[0], aliases=alike[0].aliases + [name] * is_new_platform)
        return found

    def settled(self, choice: Overlap | None) -> Overlaps:
        taken = ["false"]
        for name, source in self.sources.items():
            verdicts, self.sources[name] = self._within(source, choice)
            taken.append(f"{_between(source, source)} AND {one_of({*verdicts, Verdict.REFUND})}")
            taken += self._inherited(source)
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
        return Overlaps(self.sources, self.lines, known, self.staging.table(replaced), tuple(self.notes))

    def _stored_lines(self) -> str:
        """Those that may be the batch's: with its numbers, or on its days where either side has no number."""
        restarts = any(source.restarts_numbers for source in self.sources.values())
        related = [
            *self.sources.values(),
            *(each for each in self.in_store.values() if each.is_inherited and not restarts),
        ]
        steady = f"source IN ({', '.join(['NULL', *(literal(s.name) for s in related if not s.restarts_numbers)])})"
        lines = self.lines if self.db.value("SELECT 1 FROM orders LIMIT 1") else f"(FROM {self.lines} LIMIT 0)"
        days = f"SELECT order_date, bool_or(number IS NULL) AS lacks_numbers FROM {lines} GROUP BY ALL"
        with (
            lent_query(
                self.db, self.staging, f"SELECT DISTINCT number FROM {lines} WHERE number IS NOT NULL"
            ) as numbers,
            lent_query(self.db, self.staging, days) as days,
        ):
            on_its_days = f"order_date IN (SELECT order_date FROM {days})"
            candidates = self.db.cursor.sql(f"""
                WITH line AS NOT MATERIALIZED (
                    SELECT {recognition.key("chr(30)", "order_id", f"if({steady}, NULL, order_date)")} AS key, source,
                           order_id, coalesce(_number, order_id) AS number, _till AS till, customer_id, order_date,
                           product_id, status, quantity::DOUBLE AS quantity, amount::DOUBLE AS amount, revenue, cost
                    FROM orders)
                FROM line WHERE {on_its_days} AND (number IS NULL OR number IN (FROM {numbers})
                                                   OR order_date IN (SELECT order_date FROM {days} WHERE lacks_numbers))
                UNION ALL FROM line WHERE number IN (FROM {numbers}) AND {steady} AND NOT {on_its_days}
            """)
            return self.staging.table_of(candidates.to_arrow_reader())

    def _pairs(self) -> str:
        """Each order of the batch with the order of each source that is most like it, if that has no better match."""
        staging = self.staging
        new = f"SEMI JOIN {self.stored} USING (number)" if staging.has_rows(self.stored) else "LIMIT 0"
        both = staging.table(f"""
            SELECT {_COMPARED} FROM {self.stored} WHERE number IS NOT NULL
            UNION ALL (SELECT {_COMPARED} FROM {self.lines} {new})
        """)
        orders = recognition.summaries(staging, both)
        steady = ", ".join(
            ["NULL", *(literal(each.name) for each in self.sources.values() if not each.restarts_numbers)]
        )
        pairs = " UNION ALL ".join(
            f"""SELECT n.key AS new_key, o.key AS old_key, n.source, o.source AS old_source, number, n.till,
                       abs(n.day - o.day) AS days_apart
                FROM {orders} n JOIN {orders} o USING (number, {shared})
                WHERE o.key ^@ chr(30) AND NOT n.key ^@ chr(30) AND {condition}"""
            for shared, condition in (("day", "true"), ("source", f"n.day <> o.day AND n.source IN ({steady})"))
        )
        known_tills = self.db.arrow("SELECT DISTINCT source, _till AS till FROM orders WHERE _till IS NOT NULL")
        # A till that the source has had before numbers its own orders, so another till's are not in question.
        return staging.table(f"""
            FROM (FROM {recognition.judged(staging, f"({pairs})", orders, both)}
                  WHERE NOT (verdict = {Verdict.OTHER_TILL}
                             AND (source, till) IN (SELECT (source, hash(till)) FROM {staging.table_of(known_tills)}))
                  QUALIFY row_number() OVER (
                      PARTITION BY new_key, old_source ORDER BY verdict, days_apart, old_key) = 1)
            QUALIFY row_number() OVER (PARTITION BY old_key, source ORDER BY verdict, days_apart, new_key) = 1
        """)

    def _verdicts(self, source: Source, old_source: Source) -> Counter[Verdict]:
        counts = self.staging.rows(f"""
            SELECT verdict, count(*) FROM {self.pairs} WHERE {_between(source, old_source)} AND NOT is_refund GROUP BY 1
        """)
        return Counter({Verdict(verdict): number for verdict, number in counts})

    def _within(self, source: Source, choice: Overlap | None) -> tuple[set[Verdict], Source]:
        """The verdicts under which the source's orders are replaced, and the source with what that shows of it."""
        verdicts = self._verdicts(source, source)

        def is_plain(found: Counter[Verdict]) -> bool:
            return found.keys() <= {Verdict.SAME} if source.shares_numbers else recognition.is_later_export(found)

        if choice is None and not is_plain(verdicts):
            raise self._ask_about_numbers(source)
        if choice != "add":
            return set(verdicts), source
        of_one_day = Counter({verdict: number for verdict, number in verdicts.items() if verdict in OF_ONE_DAY})
        same: set[Verdict] = set()
        if recognition.mostly_same(of_one_day):
            same = set(of_one_day) if is_plain(of_one_day) else {Verdict.SAME}
        return same, replace(
            source,
            restarts_numbers=source.restarts_numbers or bool(verdicts.keys() & {Verdict.REDATED, Verdict.OTHER_DAY}),
            shares_numbers=source.shares_numbers or bool(of_one_day.keys() - same),
        )

    def _inherited(self, source: Source) -> list[str]:
        """An order from format 1 belongs to whichever source brings it again. Other sources' orders are never taken."""
        taken = []
        for other in self.in_store.values():
            verdicts = self._verdicts(source, other) if other.name != source.name else Counter()
            if recognition.mostly_same(verdicts) and other.is_inherited:
                taken.append(f"{_between(source, other)} AND {one_of({Verdict.SAME, Verdict.EDITED, Verdict.SIMILAR})}")
            elif recognition.mostly_same(verdicts):
                self.notes.append(
                    f"{shown(other.name)} has {counted(verdicts[Verdict.SAME], 'order')} just like these. "
                    f"They now count in {shown(source.name)} too."
                )
        return taken

    def _lines_of_orders(self, matches: str) -> str:
        """A refund replaces only itself, and a credit from after the batch's last day is one that it cannot know of."""
        new_days = f"SELECT DISTINCT key AS new_key, order_date, amount < 0 AS is_credit FROM {self.lines}"
        if not self.staging.has_rows(matches):
            return f"SELECT rowid FROM {self.stored} WHERE false"
        return f"""
            SELECT s.rowid FROM {self.stored} s JOIN {matches} ON key = old_key
            WHERE NOT is_refund AND (amount >= 0 OR order_date <= (SELECT max(order_date) FROM {self.lines}))
            UNION SELECT s.rowid FROM {self.stored} s
            JOIN (SELECT DISTINCT order_id, new_key FROM {matches} JOIN {self.stored} ON key = old_key) USING (order_id)
            JOIN ({new_days}) n USING (new_key, order_date) WHERE is_credit = (amount < 0)
        """

    def _lines_of_shared_days(self) -> str:
        """The stored lines on days where only a missing number keeps them apart from the batch's."""
        inherited = [literal(each.name) for each in self.in_store.values() if each.is_inherited]
        return f"""
            SELECT s.rowid AS line FROM {self.stored} s JOIN (
                SELECT source, order_date, bool_or(number IS NULL) AS lacks_numbers FROM {self.lines} GROUP BY ALL
            ) n USING (order_date)
            WHERE if(s.source = n.source, lacks_numbers OR number IS NULL,
                     s.source IN ({", ".join(["NULL", *inherited])}) AND lacks_numbers AND number IS NULL)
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
        return Answer("From another shop or till", "--source NAME", {"source": free})


def _under_sources(batch: Batch, by_name: Mapping[str, Source]) -> str:
    cases = "".join(f" WHEN {literal(name)} THEN {literal(source.name)}" for name, source in by_name.items())
    source = f"CASE coalesce(source, {literal(batch.source.name)}) {cases} END" if cases else "source"
    return batch.staging.view(f"""
        SELECT *, if(number IS NULL, NULL, {recognition.key("source", "number", "instance")}) AS key
        FROM (SELECT * EXCLUDE (source, order_id), {source} AS source, order_id AS number FROM {batch.lines})
    """)


def _between(source: Source, old_source: Source) -> str:
    return f"source = {literal(source.name)} AND old_source = {literal(old_source.name)}"
