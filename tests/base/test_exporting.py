import csv
import zipfile
from datetime import date
from decimal import Decimal

import pytest
from python_calamine import CalamineWorkbook

from enclave.base import exporting
from enclave.base.errors import EnclaveError
from enclave.base.exporting import write_table

ROW = ["=1+2", "-x", "0123", "抹茶", Decimal("-1200.5000"), date(2025, 3, 1), None]
HEADINGS = ["@a", *"bcdefg"]


def test_csv_keeps_formulas_as_text_and_numbers_as_numbers(tmp_path):
    write_table(tmp_path / "t.csv", HEADINGS, [ROW])
    headings, row = csv.reader((tmp_path / "t.csv").read_text(encoding="utf-8-sig").splitlines())
    assert (headings[0], row) == ("'@a", ["'=1+2", "'-x", "0123", "抹茶", "-1200.5", "2025-03-01", ""])


def test_a_workbook_has_typed_cells_and_no_formula(tmp_path):
    write_table(tmp_path / "t.xlsx", HEADINGS, [ROW])
    rows = CalamineWorkbook.from_path(tmp_path / "t.xlsx").get_sheet_by_index(0).to_python()
    assert rows == [HEADINGS, [*ROW[:4], -1200.5, date(2025, 3, 1), ""]]
    assert b"<f>" not in zipfile.ZipFile(tmp_path / "t.xlsx").read("xl/worksheets/sheet1.xml")


def test_an_export_that_fails_leaves_the_earlier_file(tmp_path, monkeypatch):
    monkeypatch.setattr(exporting, "XLSX_ROWS", 1)
    (tmp_path / "t.xlsx").write_text("earlier")
    with pytest.raises(EnclaveError, match="export CSV"):
        write_table(tmp_path / "t.xlsx", HEADINGS, [ROW, ROW])
    assert (tmp_path / "t.xlsx").read_text() == "earlier"
