"""What columns of years, months and time zones say about a table's dates."""

from enclave.importing import dates, names, spellings
from enclave.importing.choices import DateOrder
from enclave.importing.findings import Findings
from enclave.importing.layouts import Layout
from enclave.importing.spellings import DateColumn

_YEAR = "year, jahr, annee, ano"
_MONTH = "month number, month no, month id, month name, month, monat, mois, mes"


def with_whole_dates(findings: Findings, layout: Layout, rows: str) -> str:
    """A day of the month becomes a date, where the year and the month have columns of their own."""
    year, month = (names.find(layout.table.header, wanted) for wanted in (_YEAR, _MONTH))
    if year is None or month is None or names.find([layout.title("order_date")], "day, tag, jour, dia, date") is None:
        return rows
    day = f"c{layout.columns['order_date'][0]}"
    whole = f"CASE WHEN strlen({day}) <= 2 THEN concat_ws('-', c{year}, c{month}, {day}) ELSE {day} END"
    return findings.staging.amended(rows, **{day: whole})


def orders_by_months(findings: Findings, layout: Layout, rows: str, index: int, column: DateColumn) -> set[DateOrder]:
    """The orders of day and month under which each of the column's dates falls in the month that its row names."""
    month = names.find(layout.table.header, _MONTH)
    if month is None or not column.by_separator or layout.field_of(index) != "order_date":
        return set()
    orders: set[DateOrder] = {"dmy", "mdy"}
    pairs = findings.staging.rows(f"SELECT DISTINCT {spellings.without_time(f'c{index}')}, c{month} FROM {rows}")
    for text, named in pairs:
        if isinstance(value := column.parsed.get(text), dates.Unordered):
            orders &= {order for order, day in value.readings.items() if day.month == dates.month(named or "")}
    return orders


def orders_by_time_zone(findings: Findings, layout: Layout, rows: str) -> set[DateOrder]:
    """Square writes dates as its shop's country does, and names that country's time zone."""
    zone = names.find(layout.table.header, "time zone")
    if zone is None or not layout.platform:
        return set()
    return {"mdy"} if findings.staging.value(f"SELECT bool_and(contains(c{zone}, '(US')) FROM {rows}") else set()
