"""The strict level: a SELECT that reads orders or customers must be a plain table. docs/privacy.md defines one.

Free filters and groupings let an agent ask for two totals that differ by one order, and subtract them. A plain table
has only fixed cells, such as a region in a month, and drops the small ones before any other step can use them.

Such a SELECT is compiled as at the standard level. This module also checks its FROM, WHERE, GROUP BY and aggregates,
and writes the clause that drops the small cells.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from enclave.base.errors import EnclaveError
from enclave.periods import Period, trading_span, whole_period
from enclave.privacy import exposure, group_sizes
from enclave.privacy.guard.expressions import expression
from enclave.privacy.guard.grouping import Grouping
from enclave.privacy.guard.relations import GuardedColumn, Query
from enclave.privacy.guard.scope import QueryContext, SelectScope
from enclave.privacy.guard.values import CATALOGUE, Value
from enclave.privacy.sql import tree
from enclave.privacy.sql.tree import Node, fold
from enclave.store import columns

# DuckDB cannot push a later step's filter below a LIMIT. Without one, a filter could run on a cell that is about to be
# dropped, and an error that it raised there would reveal the cell.
_BARRIER = f" LIMIT {2**62}"


def refusal(problem: str) -> EnclaveError:
    return tree.refusal(
        f"This shop is at the strict level, {problem} A question about single customers, orders or lines can only go "
        "on a card (add_table), which the operator sees. For others, make a plain table and go on in an outer step: "
        "WITH t AS (SELECT order_date, country, sum(revenue) AS revenue FROM orders WHERE status = 'completed' "
        "GROUP BY ALL) SELECT ... FROM t."
    )


def private_relations(source: Node, context: QueryContext) -> list[columns.Relation]:
    """The relations of a FROM clause that a plain table may have, and an empty list for any other clause.

    It may be orders, customers, or the two joined on customer_id.
    """

    def named(node: Node) -> list[columns.Relation]:
        name = fold(node["table_name"]) if node["type"] == "BASE_TABLE" else ""
        return [each for each in exposure.PRIVATE if each == name and name not in context.ctes]

    if source["type"] != "JOIN":
        return named(source)
    on, both = source["condition"] or {}, named(source["left"]) + named(source["right"])
    sides = [on[side].get("column_names", ()) for side in ("left", "right") if on.get("type") == "COMPARE_EQUAL"]
    paths = {tuple(map(fold, path)) for path in sides}
    is_on_customer = len(paths) == 2 and all(len(path) == 2 and path[1] == "customer_id" for path in paths)
    is_on_customer |= list(map(fold, source["using_columns"])) == ["customer_id"]
    kinds = ("INNER", "LEFT") if both == ["orders", "customers"] else ("INNER",)
    is_lookup = source["ref_type"] == "REGULAR" and source["join_type"] in kinds
    return both if sorted(both) == ["customers", "orders"] and is_on_customer and is_lookup else []


@dataclass(frozen=True)
class PlainTable:
    """The checks of one SELECT that reads orders or customers."""

    scope: SelectScope
    # The store's columns, each under the SQL that it compiles to.
    known: dict[str, columns.Column]

    @classmethod
    def of(cls, scope: SelectScope, relations: Sequence[columns.Relation]) -> "PlainTable":
        known: dict[str, columns.Column] = {}
        for relation, table in zip(relations, scope.rows.tables, strict=True):
            stored = {column.name: column for column in columns.columns(scope.job.db, relation)}
            known |= {column.value.sql: stored[column.name] for column in table.columns if column.name in stored}
        return cls(scope, known)

    def split_filter(self, tests: Sequence[Node], sets: list[list[Value]] | None) -> tuple[list[Node], list[Node]]:
        """Checks the grouping `sets`, and splits the tests of WHERE into those of lines and those of finished cells.

        A test of lines must name whole periods, or one value of a dimension. A test that uses only grouping keys may be
        anything, since it is moved to after the small cells are dropped.
        """
        if sets is None:
            raise refusal("where orders and customers can only be grouped and added up.")
        for key in (key for keys in sets for key in keys):
            if not (self._is_dimension(key) or self._uses_only_the_date(key) or not self._columns_in(key)):
                raise refusal("where a table is grouped by bare dimensions, such as region, and by calendar periods.")
        shared_keys = set.intersection(*({key.sql for key in keys} for keys in sets))
        line_tests, cell_tests, date_tests = [], [], []
        for node in tests:
            if self._uses_only_the_date(test := expression(node, self.scope)):
                line_tests.append(node)
                date_tests.append(test)
            elif self._columns_in(test) <= shared_keys:
                cell_tests.append(node)
            elif self._names_a_value(node):
                # In TRY, since a conversion error would reveal that some line has passed the other tests.
                line_tests.append({"class": "OPERATOR", "type": "OPERATOR_TRY", "children": [node]})
            else:
                raise refusal("where a filter names one value of a dimension. For any other test, group by its column.")
        for keys in sets:
            self._require_whole_periods(date_tests, list(filter(self._uses_only_the_date, keys)))
        return line_tests, cell_tests

    def dropping_small_cells(self, grouping: Grouping, is_whole_shop: bool) -> str:
        """Checks the aggregates, and returns the HAVING clause that drops small cells.

        Call it after the whole SELECT is compiled, when the grouping has all its columns. `is_whole_shop` means that
        there is no filter, key or join.
        """
        allowed = {*grouping.keys, *self._figures(is_whole_shop)}
        # An agent's own calls are compiled with their names in quotes, so none of them can pass for a mask.
        masks = [sql for sql in grouping.kept if sql.startswith("bit_or(")]
        if any(sql not in allowed and sql not in masks and not sql.startswith("GROUPING(") for sql in grouping.kept):
            raise refusal(
                "where the figures are count(*), count(DISTINCT order_id or customer_id), and the sum or avg of one "
                "bare column or of revenue - cost, without FILTER or CASE."
            )
        size, (row_mask, *figure_masks) = self.scope.job.group_size, masks
        enough = group_sizes.all_pass((f"nullif({mask}, 0)" for mask in figure_masks), size)
        return f" HAVING {group_sizes.has_enough(row_mask, size)} AND {enough}{_BARRIER}"

    def _figures(self, is_whole_shop: bool) -> set[str]:
        """The compiled SQL of every aggregate that a plain table may have."""
        by_name = {column.name: sql for sql, column in self.known.items()}
        measures = [sql for sql, column in self.known.items() if exposure.is_measure(column)]
        measures.append(f"({by_name.get('revenue')} - {by_name.get('cost')})")
        ids = [sql for sql, column in self.known.items() if column.name in ("order_id", "customer_id")]
        figures = {f'"{name}"({measure})' for name in ("sum", "avg", "mean") for measure in measures}
        figures |= {f'"count"({distinct}{sql})' for distinct in ("", "DISTINCT ") for sql in ids}
        # The shop's first and last day, which get_schema gives too.
        figures |= {f'"{end}"({by_name.get("order_date")})' for end in ("min", "max") if is_whole_shop}
        return figures | {'"count_star"()', '"count"()', '"count"(1)'}

    def _columns_in(self, value: Value) -> set[str]:
        return self.known.keys() & set(re.findall(r"\bt\d+\.c\d+\b", value.sql))

    def _is_dimension(self, value: Value) -> bool:
        return value.sql in self.known and exposure.is_dimension(self.known[value.sql])

    def _uses_only_the_date(self, value: Value) -> bool:
        """Whether order_date is the only stored column that it uses."""
        return [self.known[sql].name for sql in self._columns_in(value)] == ["order_date"]

    def _names_a_value(self, node: Node) -> bool:
        """Whether a test picks exactly one value of a dimension, as `region = 'EMEA'` does."""
        if node["type"] in ("COMPARE_EQUAL", "COMPARE_NOT_DISTINCT_FROM") and node["class"] == "COMPARISON":
            sides = [node["left"], node["right"]]
        elif node["type"] in ("OPERATOR_IS_NULL", "COMPARE_IN") and len(node["children"]) <= 2:
            sides = node["children"]
        else:
            sides = [node]  # a column of yes or no
        varying = [value for side in sides if self._columns_in(value := expression(side, self.scope))]
        has_subquery = any(part.get("class") == "SUBQUERY" for part in tree.walk(node))
        return len(varying) == 1 and self._is_dimension(varying[0]) and not has_subquery

    def _require_whole_periods(self, tests: Sequence[Value], keys: Sequence[Value]) -> None:
        """Refuses date filters and date keys whose cells are not whole days, weeks, months, quarters or years.

        There are too many ways to write a period to recognise them all. So the tests and keys are run on a calendar of
        the shop's days, and each resulting group of days is checked.
        """
        if not (tests or keys) or not (span := trading_span(self.scope.job.db)):
            return
        (day,) = self._columns_in([*tests, *keys][0])
        table, column = day.split(".")
        if any(value.tables != {table} for value in (*tests, *keys)):
            raise refusal("where a table's days cannot depend on another table's rows.")
        calendar = f"(SELECT DATE '{span.first}' + range::INTEGER AS {column} FROM range({span.days})) AS {table}"
        body = f" FROM {calendar} WHERE {' AND '.join(test.sql for test in tests) or 'true'}"
        body += f" GROUP BY {', '.join(key.sql for key in keys)}" if keys else " HAVING count(*) > 0"
        cells = Query((), body, ctes=self.scope.context.definitions).select([f"min({day})", f"max({day})", "count(*)"])
        for first, last, days in self.scope.job.runner.rows(cells):
            if Period(first, last).days != days or not whole_period(Period(first, last), span):
                raise refusal(
                    "where each cell covers one whole day, week, month, quarter or year, or all time. For weekdays or "
                    "other ranges, group by order_date first."
                )


def without_masks(query: Query) -> Query:
    """A finished plain table, without masks. All its cells may be shown, so later steps treat it like the catalogue."""
    origins = frozenset({CATALOGUE})
    cells = tuple(GuardedColumn(each.name, replace(each.value, masks=(), origins=origins)) for each in query.columns)
    return replace(query, columns=cells, masks=())
