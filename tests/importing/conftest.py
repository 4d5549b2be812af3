from textwrap import dedent

import pytest

from enclave.base.errors import EnclaveError
from enclave.importing.choices import Choices
from enclave.importing.session import Import
from enclave.ingest import writing
from enclave.ingest.decisions import Unsettled
from enclave.store import Store
from tests.support import new_store


class Importer:
    """`importer(text)` imports one file into the test's store, and `importer({name: text})` several."""

    def __init__(self, store, folder):
        self.store, self.folder = store, folder
        self.plan = None
        self._count = 0

    def __call__(self, files, **choices):
        paths = files if isinstance(files, list) else self.write(files)
        with Import(paths) as job:
            self.plan = job.plan(Choices(**choices), self.store)
            if self.plan.comparison:
                writing.into_store(self.plan.comparison, self.store)
        return self

    def write(self, files):
        self._count += 1
        folder = self.folder / f"import{self._count}"
        folder.mkdir()
        named = files if isinstance(files, dict) else {"export.csv": files}
        for name, content in named.items():
            (folder / name).write_bytes(
                content if isinstance(content, bytes) else dedent(content).lstrip("\n").encode()
            )
        return [folder / name for name in named]

    def refusal(self, files, **choices):
        before = self.rows("SELECT * FROM orders"), self.rows("SELECT * FROM products")
        with pytest.raises(EnclaveError) as refused:
            self(files, **choices)
        assert (self.rows("SELECT * FROM orders"), self.rows("SELECT * FROM products")) == before
        return refused.value.message

    def question(self, files):
        with pytest.raises(Unsettled) as asked:
            self(files)
        return asked.value

    def rows(self, sql):
        with self.store.read() as db:
            return db.rows(sql)

    def column(self, expression, relation="orders"):
        """In the order of the rows, with decimals as floats."""
        values = [value for (value,) in self.rows(f"SELECT {expression} FROM {relation}")]
        return [float(value) if hasattr(value, "is_finite") else value for value in values]

    def change(self, sql):
        with self.store.write() as db:
            db.execute(sql)

    @property
    def revenue(self):
        return self.column("sum(revenue)")[0]

    @property
    def notes(self):
        return "\n".join(map(str, self.plan.notes))


@pytest.fixture
def importer(tmp_path):
    with Store(new_store(tmp_path / "shop.duckdb")) as store:
        yield Importer(store, tmp_path)
