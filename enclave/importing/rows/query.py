"""The query that turns a part's text into typed columns, while it is being built."""

from collections.abc import Callable, Mapping
from typing import Any

import pyarrow as pa

from enclave.importing.choices import Choices
from enclave.importing.log import Log, note
from enclave.importing.read.tables import STORED_NUMBER
from enclave.importing.rows.parts import Part
from enclave.importing.values import currencies, statuses
from enclave.ingest.decisions import Answer
from enclave.ingest.staging import selected


class RowQuery:
    """Notes and rejected rows go to the log of `part`. `remembered` has the operator's earlier choices."""

    def __init__(self, part: Part, choices: Choices, remembered: Choices) -> None:
        self.part, self.layout, self.choices, self.remembered = part, part.layout, choices, remembered
        self.statuses = statuses.by_key(remembered.statuses | choices.statuses)
        self._joins: list[str] = []
        self._foreign: list[str] = []

    def select(self, columns: dict[str, str]) -> Part:
        """Adds the column `foreign` if some rows may be in another currency than the chosen one."""
        foreign = {"foreign": " OR ".join(self._foreign)} if self._foreign else {}
        sql = f"SELECT {', '.join(['position', *selected(columns | foreign)])} FROM {self.part.relation} "
        return self.part.as_table(sql + " ".join(self._joins)) if self._joins else self.part.as_view(sql)

    def text(self, at: int) -> str:
        return f"ltrim(c{at}, '{STORED_NUMBER}')" if self.layout.table.stores_numbers else f"c{at}"

    def distinct(self, expression: str) -> list[str]:
        sql = f"SELECT DISTINCT {expression} AS text FROM {self.part.relation} WHERE text IS NOT NULL"
        return sorted(self.part.staging.values(sql))

    def lookup(self, key: str, values: Mapping[str, Any], kind: pa.DataType, **more: list[str]) -> str:
        """Joins a table that has the `value` for each `text`, and returns the table's name."""
        columns = {"text": pa.array(list(values), pa.string()), "value": pa.array(list(values.values()), kind)}
        columns |= {name: pa.array(texts, pa.string()) for name, texts in more.items()}
        table = self.part.staging.table_of(pa.table(columns))
        self._joins.append(f"LEFT JOIN {table} ON {table}.text = {key}")
        return table

    def saw_currency(self, sign: str, place: str, condition: str = "true") -> None:
        self.part = self.part.logging(Log(currencies=((sign, place),)))
        if self.choices.currency and self.choices.currency not in currencies.meanings(sign):
            self._foreign.append(condition)

    def reject(self, at: int, condition: str, fault: Callable[[str], str] | str) -> None:
        self.part = self.part.rejecting(condition, self.layout.title(at), f"c{at}", fault)

    def note(self, at: int, text: str, *remedies: Answer) -> None:
        self.part = self.part.logging(note(f"{self.place(at)}: {text}", *remedies))

    def place(self, at: int) -> str:
        return f"{self.part.name}, column {self.layout.shown(at)}"
