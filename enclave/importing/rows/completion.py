"""Completes the cells that say only part of their value, from another column or from the row above."""

from dataclasses import replace

from enclave.importing import names
from enclave.importing.columns.money.candidates import discount_field
from enclave.importing.read.loading import FILE
from enclave.importing.read.tables import STORED_NUMBER
from enclave.importing.rows.parts import Part
from enclave.store import literal


def completed(part: Part) -> Part:
    return _with_names_continued(_with_discount_units(_with_whole_dates(part)))


def _with_whole_dates(part: Part) -> Part:
    """Completes a bare day or month from the table's columns of years and months."""
    years, months, days = map(part.layout.titled, ("year", "month", "day"))
    if not (years and months and part.layout.has("order_date")):
        return part
    at, year = part.layout.at("order_date"), f"c{years[0]}"
    if at == months[0]:
        return part.amended(**{f"c{at}": rf"if(regexp_matches(c{at}, '\d{{4}}'), c{at}, {year} || '-' || c{at})"})
    whole = f"if(strlen(c{at}) <= 2, concat_ws('-', {year}, c{months[0]}, c{at}), c{at})"
    return part.amended(**{f"c{at}": whole}) if at in days else part


def _with_names_continued(part: Part) -> Part:
    """A product's row with a size or a colour and no name has the name above it, as under merged cells."""
    layout = part.layout
    if layout.kind != "products" or layout.platform or not layout.has("product"):
        return part
    titles = {f"c{at}": names.key(layout.title(at)) for at in layout.free}
    if not (sizes := [cell for cell, title in titles.items() if names.matches("attribute.is_size_or_colour", title)]):
        return part
    name = f"c{layout.at('product')}"
    above = f"last_value({name} IGNORE NULLS) OVER (PARTITION BY {FILE} ORDER BY position)"
    return part.amended(**{name: f"if(coalesce({', '.join(sizes)}) IS NULL, {name}, {above})"}).kept()


def _with_discount_units(part: Part) -> Part:
    """Where a column says which discounts are percentages, gives those their sign. The others are money."""
    layout, field = part.layout, discount_field(part.layout)
    if not (layout.is_guessed(field) and (types := layout.titled("discount_type"))):
        return part
    at, is_percent = layout.at(field), f"regexp_matches(c{types[0]}, {literal(names.entry('cell.percent'))})"
    if not part.exist(is_percent):
        return part
    part = part.amended(**{f"c{at}": f"if({is_percent}, trim(c{at}, '%{STORED_NUMBER}') || '%', c{at})"})
    return replace(part, layout=replace(layout.taking(at, "discount"), discount_unit="money"))
