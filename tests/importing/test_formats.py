"""A column's format is decided from all its values, and what stays ambiguous is asked."""

import re
from datetime import date

import pytest

from enclave.importing.values import dates, numbers, statuses


@pytest.mark.parametrize(
    ("text", "point", "comma"),
    [
        ("$1,149.00", 1149, None),
        ("1.299,00 €", None, 1299),
        ("1\u202f299,5", None, 1299.5),
        ("CHF 1'299.50", 1299.5, None),
        ("1,23,456.00", 123456, None),
        ("($33.62)", -33.62, None),
        ("-$4.50", -4.5, None),
        ("$-4.50", -4.5, None),
        ("4,50-", None, -4.5),
        ("−7", -7, -7),
        ("12,- €", None, 12),
        ("$ -", 0, 0),
        (".5", 0.5, None),
        ("1.5e3", 1500, None),
        ("1.200", 1.2, 1200),
        ("0.125", 0.125, None),
        ("3 Stk.", 3, 3),
        ("1,5 kg", None, 1.5),
        ("$5,320", 5320, None),
    ],
)
def test_a_number_has_a_reading_for_each_decimal_mark(text, point, comma):
    number = numbers.parse(text)
    assert (number.point, number.comma) == (point, comma)


@pytest.mark.parametrize(
    "text", ["call us", "1.2.3", "12,34.5", "5k", "1_000", "--5", "(5", "3-5", "1e99", "4006381333931"]
)
def test_what_is_no_number_has_no_reading(text):
    assert numbers.parse(text) is None


@pytest.mark.parametrize(
    "text",
    [
        *("2025-03-04", "2025/3/4", "20250304", "2025-03-04T23:55:16.123-04:00", "2025-03-04 00:10:00 +1300", "45720"),
        *("4 Mar 2025", "04-MAR-25", "March 4th, 2025", "Mar 4, 2025 11:59:00 PM PST", "Tue, 04 Mar 2025 23:00:00 GMT"),
        *("4. März 2025", "mar. 4 mars 2025 à 14h30", "4 de marzo de 2025", "Tue Mar 04 10:00:00 UTC 2025"),
    ],
)
def test_a_day_is_the_one_written(text):
    assert dates.parse(re.sub(dates.TIME_OF_DAY, "", text)) == date(2025, 3, 4)


@pytest.mark.parametrize("text", ["2025-02-30", "13/13/2025", "March 2025", "0000-00-00", "12", "soon"])
def test_what_is_no_day_has_no_reading(text):
    assert dates.parse(text) is None


def sales(*cells, header="Date;Amount"):
    return "\n".join([header, *(cell if ";" in cell else f"{cell};1" for cell in cells)])


@pytest.mark.parametrize(
    ("text", "days"),
    [
        (sales("03/04/2025", "03/25/2025 9:15 PM"), ["03-04", "03-25"]),
        (sales("03/04/25", "25/04/25"), ["04-03", "04-25"]),
        (sales("03.04.2025", "05.04.2025"), ["04-03", "04-05"]),
        (sales("01/01/2025", "02/02/2025"), ["01-01", "02-02"]),
        (
            sales("2025-01-02", "3 Jan 2025", "04.01.2025", "1/5/2025", "1/16/2025"),
            ["01-02", "01-03", "01-04", "01-05", "01-16"],
        ),
        (sales("03/04/2025;1;13/04/2025", header="Date;Amount;Ship Date"), ["04-03"]),
    ],
)
def test_the_order_of_day_and_month_comes_from_the_file(importer, text, days):
    assert importer(text).column("strftime(order_date, '%Y-%m-%d')") == [f"2025-{day}" for day in days]


@pytest.mark.parametrize(
    ("text", "flag"),
    [
        (sales("03/04/2025", "03/05/2025"), "--dates mdy"),
        (sales("13/04/2025", "04/14/2025", "04/05/2025"), "both day-first and month-first"),
        (sales("25-01-16", "25-01-31"), "--dates ymd"),
        (sales("14/02/25", "31/02/25"), "--dates dmy"),
        (sales("2025-01-05;1.200", "2025-01-05;15"), "--decimal comma"),
        (sales("2025-01-05;1.200", "2025-01-05;950"), "--decimal comma"),
        (sales("2025-01-05;1.200", "2025-01-05;1.015", "2025-01-05;950", "2025-01-05;2400"), "--decimal comma"),
    ],
)
def test_what_is_ambiguous_is_refused_with_the_flag_that_settles_it(importer, text, flag):
    assert flag in importer.refusal(text)


def test_a_flag_that_the_values_contradict_is_refused(importer):
    assert '"25/04/2025" is not a date, read month first' in importer.refusal(
        sales("03/04/2025", "25/04/2025"), dates="mdy"
    )


def test_the_decimal_mark_comes_from_the_other_columns(importer):
    assert importer(sales("2025-01-05;1.200;0,50", header="Datum;Menge;Preis")).column("quantity") == [1200]


@pytest.mark.parametrize("mark", ",.")
def test_a_mark_that_only_amounts_from_a_thousand_on_have_separates_thousands(importer, mark):
    importer(sales(*(f"2025-01-05;{amount}".replace("_", mark) for amount in ("896", "1_015", "5_320"))))
    assert (importer.revenue, "separates thousands" in importer.notes) == (7231, True)


def test_a_cell_with_the_other_decimal_mark_is_a_bad_cell(importer):
    assert '"7,5" does not have the decimal point' in importer.refusal(
        sales("2025-01-05;1.5", "2025-01-05;2.5", "2025-01-05;7,5")
    )


def test_what_was_settled_is_remembered_for_the_same_layout(importer):
    importer(
        sales("03/04/2025;1.200", header="Wann;Wieviel"),
        dates="dmy",
        decimal="comma",
        columns={"wann": "order_date", "Wieviel": "amount"},
    )
    importer(sales("05/04/2025;2.000", header="Wann;Wieviel"))
    assert importer.rows("SELECT order_date, revenue FROM orders") == [
        (date(2025, 4, 3), 1200),
        (date(2025, 4, 5), 2000),
    ]


def test_an_id_that_a_spreadsheet_rounded_is_refused(importer):
    assert "rounded" in importer.refusal("Order ID,Date,Amount\n1.23457E+12,2025-01-05,5")


@pytest.mark.parametrize(
    ("words", "status"),
    [
        (
            "Shipped, paid, wc-completed, partially_refunded, Livrée, Entregado, versendet, Spedito, Voltooid",
            "completed",
        ),
        (
            "On Hold, Undelivered, unpaid, Unshipped, In Process, offen, En attente, Pendiente, Uncaptured, In attesa",
            "pending",
        ),
        (
            "Canceled, voided, failed, Unsuccessful, Invalid, Entwurf, Erreur, Storniert, Annulée, Cancelado",
            "cancelled",
        ),
        (
            "Refunded, Reversed, RTO Delivered, Shipped - Returned to Seller, Retoure, Remboursée, Devuelto",
            "returned",
        ),
    ],
)
def test_statuses_are_known_in_each_language(words, status):
    assert {statuses.meaning(word) for word in words.split(", ")} == {status}


@pytest.mark.parametrize("word", ["Binned", "Payment due", "Shipping label bought"])
def test_an_unknown_status_is_asked_about_and_remembered(importer, word):
    text = f"Order,Date,Amount,Status\n1,2025-01-05,5,Payment received\n2,2025-01-05,7,{word}"
    assert f'--status "{word}=cancelled"' in importer.refusal(text)
    assert importer(text, statuses={word: "cancelled"}).revenue == 5
    assert importer(f"Order,Date,Amount,Status\n3,2025-01-06,9,{word}").revenue == 5


class TestCurrencies:
    MIXED = "Order,Date,Amount,Currency\n1,2025-01-05,5,EUR\n2,2025-01-05,7,GBP"

    @pytest.mark.parametrize("text", [MIXED, "Order,Date,Amount\n1,2025-01-05,€5\n2,2025-01-05,£7"])
    def test_a_mixed_file_is_refused_until_one_is_chosen(self, importer, text):
        assert "--currency EUR" in importer.refusal(text)
        assert importer(text, currency="GBP").revenue == 7
        assert "left out 1 row: in another currency" in importer.notes

    def test_another_currency_does_not_enter_a_shop(self, importer):
        assert importer("Order,Date,Amount (EUR)\n1,2025-01-05,5").plan.comparison.totals.currency == "EUR"
        assert "never added up" in importer.refusal("Order,Date,Amount\n2,2025-01-05,$7")

    def test_a_dollar_sign_is_the_shops_own_dollar(self, importer):
        importer("Order,Date,Amount\n1,2025-01-05,$5", currency="CAD")
        assert importer("Order,Date,Amount\n2,2025-01-05,$7").plan.comparison.totals.currency == "CAD"


@pytest.mark.parametrize(
    "text",
    [
        "Year,Month,Day,Amount\n2025,Apr,3,5",
        "Date,Month Name,Amount\n03/04/2025,April,5",
        "Date,Time Zone,Item,Qty,Net Sales,Event Type\n04/03/2025,Pacific Time (US & Canada),Bolt,1,5,Payment",
    ],
)
def test_other_columns_complete_or_settle_a_date(importer, text):
    assert importer(text).column("order_date::VARCHAR") == ["2025-04-03"]


def test_a_file_with_the_same_columns_settles_dates_now_and_next_week(importer):
    head = "Order,Date,Amount\n"
    importer({"a.csv": head + "1,03/02/2025,5", "b.csv": head + "2,28/02/2025,5"})
    assert importer(head + "3,04/03/2025,5").column("month(order_date)") == [2, 2, 3]
    assert "read day first" in importer.notes


@pytest.mark.parametrize("time", ["11:56\u202fPM", "11:56\u202fp.\xa0m."])
def test_a_time_may_have_no_break_spaces(importer, time):
    assert importer(sales(f"28/5/2025 {time}")).column("order_date") == [date(2025, 5, 28)]


def test_the_days_in_a_files_name_settle_the_order_only_if_they_cover_its_dates(importer):
    assert "--dates" in importer.refusal({"sales-2025-09-30.csv": sales("8/5/2025")})
    assert "--dates" in importer.refusal({"sales-2025-01-01-2025-12-31.csv": sales("8/5/2025")})
    assert importer({"sales-2025-05-01-2025-05-09.csv": sales("8/5/2025")}).column("order_date") == [date(2025, 5, 8)]
