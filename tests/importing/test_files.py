"""Files as people save them give the clean file's result, or a message that names the cause."""

import io
import zipfile
from datetime import date, datetime

import duckdb
import pytest
import xlsxwriter

from enclave.importing import limits
from enclave.importing.columns import matching
from enclave.importing.read import delimited, loading

CLEAN = """Order ID,Order Date,SKU,Product,Quantity,Unit Price
1,2025-01-05,007,Crème brûlée,2,4.50
2,2025-01-16,B,Größe,1,6.00
"""
LINES = [("1", date(2025, 1, 5), "007", "Crème brûlée", 9), ("2", date(2025, 1, 16), "B", "Größe", 6)]
STORED = "SELECT order_id, order_date, product_id, product, revenue FROM orders"


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def workbook(sheets, corner=(0, 0)):
    packed = io.BytesIO()
    with xlsxwriter.Workbook(packed, {"default_date_format": "dd/mm/yy"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, cells in enumerate(rows):
                sheet.write_row(corner[0] + number, corner[1], cells)
    return packed.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        *(CLEAN.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-be", "cp1252", "cp850")),
        CLEAN.replace(",", "\t").replace("\n", "\r"),
        CLEAN.replace(",", "|").replace("\n", "\r\n", 1),
        "sep=;\n" + CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", " , ").replace("\n2", ",\n2").replace("6.00", "6.00,"),
        'Sales report\n"From: 1 Jan, 2025"\n\n' + CLEAN + "\n,,,,,\nTotal,,,,3,15.00\nPrinted on 1 February\n",
        CLEAN.replace("\n2", "\n" + CLEAN.split("\n")[0] + "\n2") + ",,,,3,\n",
        CLEAN.replace("007", '"=""007"""'),
        CLEAN.replace("2,2025-01-16,B,Größe,1,6.00", '"2,2025-01-16,B,""Größe"",1,6.00"'),
    ],
)
def test_ways_of_saving_a_csv_give_the_same_lines(importer, content):
    assert importer(content).rows(STORED) == LINES


@pytest.mark.parametrize(
    ("name", "encoding"), [("Чайник электрический", "cp1251"), ("抹茶のケーキと紅茶セット", "cp932")]
)
def test_other_alphabets_are_recognised_and_the_guess_is_told(importer, name, encoding):
    importer(f"Date,Product,Amount\n2025-01-05,{name},5\n".encode(encoding))
    assert importer.column("product") == [name]
    assert encoding in importer.notes


@pytest.mark.parametrize(
    ("text", "cells"),
    [
        ('a,b\n"x, y",08\n', ["x, y", "08"]),
        ('a,b\r\n"say ""hi""",""', ['say "hi"', ""]),
        ('a,b\r\n"one \r\n""two"" \r\nthree",ʤ\r\n', ['one \r\n"two" \r\nthree', "ʤ"]),
        ('a,b\n12" ruler,"{""k"": [1, 2]}"\n', ['12" ruler', '{"k": [1, 2]}']),
        ('"a" , "b"\n"x" , "y" \n', ["x", "y"]),
        ('a\tb\n"Nordic" lamp\t"x"\n', ['"Nordic" lamp', "x"]),
    ],
)
def test_quoting_follows_the_csv_rules(tmp_path, text, cells):
    (tmp_path / "file.csv").write_bytes(text.encode())
    table = delimited.read("file.csv", tmp_path / "file.csv", matching.count_known, set())
    assert (table.header, [row for _, row in table.rows()]) == (("a", "b"), [cells])


def test_the_sheet_with_the_data_is_found_and_stored_numbers_are_never_ambiguous(importer):
    sales = [["Verkäufe"], [], ["Datum", "SKU", "Menge", "Preis"], [datetime(2025, 3, 4, 23), 123, 1.125, 8]]
    sales.append(["05.03.2025", "0123", "2", "1,50"])
    importer({"book.xlsx": workbook({"Read me": [["Ask Sam about this"]], "Empty": [], "Data": sales}, corner=(2, 1))})
    assert importer.rows("SELECT order_date, product_id, revenue FROM orders") == [
        (date(2025, 3, 4), "123", 9),
        (date(2025, 3, 5), "0123", 3),
    ]


def test_a_bad_cell_in_a_sheet_is_named_with_the_sheets_own_row(importer):
    sheet = workbook({"Sales": [["Date", "Amount"], ["2025-01-05", "lots"]]}, corner=(3, 2))
    assert 'book.xlsx [Sales], line 5, column "Amount": "lots"' in importer.refusal({"book.xlsx": sheet})


def test_an_opendocument_sheet_is_read(importer):
    def cells(*texts):
        each = (
            f'<table:table-cell office:value-type="string"><text:p>{text}</text:p></table:table-cell>' for text in texts
        )
        return f"<table:table-row>{''.join(each)}</table:table-row>"

    rows = "".join(cells(*line.split(",")) for line in CLEAN.splitlines())
    content = f"""<office:document-content><office:body><office:spreadsheet>
        <table:table table:name="S">{rows}</table:table>
        </office:spreadsheet></office:body></office:document-content>"""
    parts = {"mimetype": "application/vnd.oasis.opendocument.spreadsheet", "META-INF/manifest.xml": "<m/>"}
    assert importer({"sales.ods": zipped(parts | {"content.xml": content})}).rows(STORED) == LINES


def test_parquet_keeps_its_types(importer, tmp_path):
    duckdb.execute(f"""COPY (SELECT 17.0::DOUBLE AS order_id, TIMESTAMP '2025-01-05 23:30' AS order_date,
                                    1.125 AS quantity, 8::FLOAT AS unit_price) TO '{tmp_path / "sales.parquet"}'""")
    importer([(tmp_path / "sales.parquet").rename(tmp_path / "sales [1].parquet")])
    assert importer.rows("SELECT order_id, order_date, revenue FROM orders") == [("17", date(2025, 1, 5), 9)]


def test_a_zip_is_read_without_its_clutter_and_its_names_are_never_paths(importer, tmp_path):
    importer({"all.zip": zipped({"../../sales.csv": CLEAN, "__MACOSX/._sales.csv": b"\0\1", "logo.png": b"\0"})})
    assert importer.rows(STORED) == LINES
    assert not list(tmp_path.rglob("sales.csv"))


def test_a_workbook_that_is_really_text_is_read_as_text(importer):
    assert importer({"sales.xls": CLEAN.replace(",", "\t")}).rows(STORED) == LINES


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (CLEAN.split("\n")[0], "no rows"),
        (b"\x89PNG\r\n\0\0\0\r" + bytes(range(256)), "not a text file"),
        (b"%PDF-1.7", "PDF"),
        (zipped({"a.csv": CLEAN})[:60], "damaged"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "damaged"),
        (b"PAR1 and no more", "damaged"),
        (
            (CLEAN + "2,2025-01-16,B,Nut,1,6.00\n" * 9_000).encode() + "3,2025-01-17,C,Café,1,2\n".encode("cp1252"),
            "mixes two",
        ),
        (CLEAN + '3,2025-01-17,C,"Open,1,2\n4,2025-01-17,C,Shut,1,2\n', "line 4: a quote"),
        (CLEAN + "3,2025-01-17,C,Nuts, salted,1,2\n", "line 4"),
        (CLEAN + "3,2025-01-17,C,1,2\n", "5 fields where the header has 6"),
        ("Date,Amount,Note\n2025-01-05,5,\n2025-01-06,1,250,\n", "4 fields"),
        ("1,2025-01-05,5\n2,2025-01-06,7\n", "--map"),
        (",".join(f"c{n}" for n in range(limits.COLUMNS + 1)), "limit"),
        (zipped({"a.csv": bytes(60 * 10**6)}), "would unpack to 60 MB"),
        (workbook({"S": [["Date"], *[[]] * 100_000, [*[None] * 9_000, "far"]]}), "spans more than"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 40 else "",
)
def test_what_cannot_be_read_is_refused_with_its_cause(importer, content, cause):
    assert cause in importer.refusal(content)


def test_bad_rows_are_refused_by_their_line_or_skipped_and_listed(importer):
    text = CLEAN.replace("Größe", '"two\nlines"') + "\n3,2025-02-30,A,A,1,1\n4,2025-02-01,A,A,1,call us\n5,,A,A,1,1\n"
    assert 'export.csv, line 7, column "Unit Price": "call us" is not a number' in importer.refusal(text)
    importer(text + "6,2025-02-01,A,A,1,1,1\n", skip_bad_rows=True)
    assert importer.revenue == 15
    assert [(row.line, row.column) for row in importer.plan.skipped] == [
        (6, "Order Date"),
        (7, "Unit Price"),
        (8, "Order Date"),
        (9, ""),
    ]


@pytest.mark.parametrize("rows", ["2025-01-05,lots\n2025-01-06,some\nTotal,", "2025-01-05,1,5\n2025-01-06,2,5"])
def test_skipping_is_not_suggested_where_it_would_leave_nothing(importer, rows):
    refusal = importer.refusal(f"Date,Amount\n{rows}")
    assert ("line 2" in refusal, "No row of export.csv" in refusal, "--skip" in refusal) == (True, True, False)


def test_a_file_without_a_header_keeps_its_first_row(importer):
    text = "2025-01-05,Soap,4.99\n2025-01-06,Comb,2"
    assert '"Column 1"' in importer.refusal(text)
    assert importer(text, columns={"Column 1": "order_date", "Column 3": "amount"}).revenue == 6.99


def test_an_encoding_is_judged_on_more_than_the_first_accent(importer):
    plain = "".join(f"P{number},Plain bolt number {number}\n" for number in range(3_000))
    french = "".join(f"F{number},Crème brûlée à l'érable\n" for number in range(40))
    importer(f"SKU,Name\nA,Bolt ¬\n{plain}{french}".encode("mac_roman"))
    assert importer.column("name", "products WHERE product_id = 'F0'") == ["Crème brûlée à l'érable"]


class TestTheReaderForLargeFiles:
    @pytest.fixture(autouse=True)
    def every_file_is_large(self, monkeypatch):
        monkeypatch.setattr(loading, "SCANNED_FROM_BYTES", 0)

    @pytest.mark.parametrize(
        "text", [CLEAN.replace(",B,", ", B ,") + ",,,,,\nTotal,,NULL,,3,\n", CLEAN.replace("\n", "\r\n", 1)]
    )
    def test_gives_the_same_lines(self, importer, text):
        assert importer(text).rows(STORED) == LINES

    def test_does_not_miss_a_shifted_row(self, importer):
        assert "line 3" in importer.refusal("Date,Amount,Note\n2025-01-05,5,\n2025-01-06,1,250,\n")

    def test_does_not_take_a_name_for_a_pattern(self, importer):
        bracketed, _ = importer.write({"sales[1].csv": CLEAN, "sales1.csv": CLEAN.replace("4.50", "9")})
        assert importer([bracketed]).rows(STORED) == LINES

    def test_names_a_bad_cells_line(self, importer):
        assert 'line 5, column "Quantity"' in importer.refusal(CLEAN + "\n3,2025-01-17,C,C,some,2\n")

    def test_does_not_take_a_late_fraction_for_a_whole_number(self, importer):
        assert importer("Date,Amount\n" + "2025-01-05,20\n" * 31_000 + "2025-01-05,19.99\n").revenue == 620_019.99


def test_a_workbooks_own_sums_and_unfinished_formulas_add_nothing(importer):
    day = date(2025, 1, 5)
    below = [[2, "", "", "", "", 0], ["", "", "", "", "VAT", 4], ["", "", "", "", "Due", 24], ["Average", "", "", 2]]
    sheets = {
        "Data": [["Order", "Date", "Item", "Qty", "Price", "Total"], [1, day, "Bolt", 2, 10, "=D2*E2"], *below],
        "By product": [["Item", "Qty", "Total"], ["Bolt", 2, 20]],
        "Top 10": [["Rank", "Item", "Total Quantity"], [1, "Bolt", 2]],
        "Weekdays": [["Day", "Total Quantity", "Total Value"], ["Sunday", 2, 20]],
        "Months": [["Date", "Revenue"], [day.replace(day=1), 20]],
    }
    importer({"sales.xlsx": workbook(sheets)})
    assert (importer.column("revenue"), importer.column("stock", "products")) == ([20], [None])


@pytest.mark.parametrize(
    "text",
    [
        '[{"order": 1, "date": "2025-01-05", "sku": "007", "qty": 1.125, "price": 8, "note": null}]',
        '{"count": 1, "sales": [{"order": 1, "date": "2025-01-05", "item": {"sku": "007"}, "qty": 1.125, "price": 8}]}',
        '{"order": 1, "date": "2025-01-05T23:00:00-08:00", "sku": "007", "qty": 1, "price": 4}\n\n'
        '{"order": 1, "date": "2025-01-05", "sku": "007", "price": 5, "qty": 1}\n',
        '[{"id": 1, "date": "2025-01-05", "total": 9, "items": [{"sku": "007", "qty": 3, "price": 3}]}]',
    ],
    ids=["a list", "a wrapped list", "lines", "orders with their items"],
)
def test_json_records_are_rows(importer, text):
    importer({"sales.json": text})
    stored = importer.rows("SELECT order_id, order_date, product_id, sum(revenue) FROM orders GROUP BY ALL")
    assert stored == [("1", date(2025, 1, 5), "007", 9)]


def test_json_that_is_no_table_is_passed_over_and_broken_json_is_refused(importer):
    assert importer({"sales.csv": CLEAN, "package.json": '{"name": "shop"}'}).rows(STORED) == LINES
    importer({"all.zip": zipped({"sales.csv": CLEAN, "package.json": '{"name": "shop", "price": 5}'})})
    assert not importer.rows("FROM products WHERE name = 'shop'")
    assert "neither valid JSON" in importer.refusal({"sales.json": '[{"order": 1,'})


def test_an_encoding_is_told_with_a_word_and_can_be_named_once(importer):
    def names(text, **choices):
        return importer(f"SKU,Name,Price\n{text},5".encode("cp1250"), **choices).column(
            "name", "products ORDER BY price"
        )

    garbled = names("A,Świeca żółta")[0]
    assert (garbled != "Świeca żółta", f'gives "{garbled.split()[0]}"' in importer.notes) == (True, True)
    assert "--encoding cp1250" in importer.notes
    assert names("A,Świeca żółta", encoding="windows-1250") == ["Świeca żółta"]
    assert "Łyżka" in names("B,Łyżka")
    assert "is not an encoding" in importer.refusal(CLEAN, encoding="klingon")
    assert importer(CLEAN.encode("mac_roman"), encoding="mac_roman").rows(STORED) == LINES


def test_a_sheet_with_a_pivot_table_is_passed_over(importer):
    lines = [line.split(",") for line in CLEAN.splitlines()]
    pivot = [["Day", "Product", "Sum of Quantity", "Sales"], [5, "Crème brûlée", 2, 9]]
    assert importer({"shop.xlsx": workbook({"Sheet1": pivot, "Sheet2": lines})}).rows(STORED) == LINES
    assert "[Sheet1] is not used" in importer.notes
