"""What columns of years, months and time zones say about a table's dates."""

from enclave.importing import names
from enclave.importing.choices import DateOrder
from enclave.importing.columns.fields import DATE, MONTH
from enclave.importing.rows.parts import Part
from enclave.importing.values import dates, surveys
from enclave.importing.values.surveys import DateColumn

_YEAR = "year, jahr, annee, ano, anno, jaar"
_MONTH = f"month number, month no, month id, month name, {MONTH}"


def with_whole_dates(part: Part) -> Part:
    """A day of the month, or a month, becomes a date where the rest has columns of its own."""
    layout = part.layout
    year, month = (names.find(layout.table.header, wanted) for wanted in (_YEAR, _MONTH))
    if year is None or month is None or not layout.has("order_date"):
        return part
    cell = f"c{layout.at('order_date')}"
    if layout.at("order_date") == month:
        return part.amended(**{cell: rf"if(regexp_matches({cell}, '\d{{4}}'), {cell}, c{year} || '-' || {cell})"})
    if names.find([layout.title("order_date")], f"day, tag, jour, dia, giorno, dag, {DATE}") is None:
        return part
    return part.amended(**{cell: f"if(strlen({cell}) <= 2, concat_ws('-', c{year}, c{month}, {cell}), {cell})"})


def orders_by_months(part: Part, index: int, column: DateColumn) -> set[DateOrder]:
    """The orders of day and month under which each of the column's dates falls in the month that its row names."""
    month = names.find(part.layout.table.header, _MONTH)
    if month is None or not column.by_separator or part.layout.field_of(index) != "order_date":
        return set()
    orders: set[DateOrder] = {"dmy", "mdy"}
    pairs = part.staging.rows(f"SELECT DISTINCT {surveys.without_time(f'c{index}')}, c{month} FROM {part.relation}")
    for text, named in pairs:
        if isinstance(value := column.parsed.get(text), dates.Unordered):
            orders &= {order for order, day in value.readings.items() if day.month == dates.month(named or "")}
    return orders


def orders_by_time_zone(part: Part) -> set[DateOrder]:
    """Square writes dates as its shop's country does, and names that country's time zone."""
    zone = names.find(part.layout.table.header, "time zone")
    is_american = zone is not None and part.layout.platform and part.value(f"bool_and(contains(c{zone}, '(US'))")
    return {"mdy"} if is_american else set()
