"""Turns a part's columns of text into typed fields and extra columns."""

import re
from typing import get_args

from enclave.base.formats import shown
from enclave.importing import names
from enclave.importing.choices import Choices, DateOrder, Status
from enclave.importing.columns import extras
from enclave.importing.columns.fields import FIELDS, GROUPS, KEEP
from enclave.importing.read.loading import FILE
from enclave.importing.read.tables import STORED_NUMBER
from enclave.importing.rows import filtering
from enclave.importing.rows.date_columns import DateColumns
from enclave.importing.rows.number_columns import NumberColumns
from enclave.importing.rows.parts import Part
from enclave.importing.rows.query import RowQuery
from enclave.importing.values import currencies, dates, numbers, statuses
from enclave.ingest.batch import EMAIL, EXTRA
from enclave.ingest.decisions import Answer, Unsettled
from enclave.store import literal, literals

_STATUSES_NAMED = 8


class MixedFormats(Exception):
    """Tables that were loaded together write dates or numbers in different ways."""


def convert(part: Part, choices: Choices, remembered: Choices, proven: DateOrder | None) -> tuple[Part, set[DateOrder]]:
    """Also returns the date orders that its values prove. Other files with its header may have `proven` one."""
    part.staging.report(f"Checking {part.name}")
    layout, platform = part.layout, part.layout.platform
    # Of a field's several columns the first filled one counts, unless they are parts that add up.
    summed = ["stock"] if platform.stock_columns else [] if platform else ["stock", "amount"]
    fields = {f: columns if FIELDS[f].adds_up or f in summed else columns[:1] for f, columns in layout.columns.items()}
    merged = [[f"c{at}" for at in columns] for field, columns in layout.columns.items() if columns != fields[field]]
    query = RowQuery(part.amended(**{each[0]: f"coalesce({', '.join(each)})" for each in merged}), choices, remembered)
    figures, days = NumberColumns(query), DateColumns(query, proven)
    for field, at in ((field, at) for field, columns in fields.items() for at in columns):
        if FIELDS[field].type in numbers.PARSERS:
            figures.survey(at, FIELDS[field].type)
        elif FIELDS[field].type == "date":
            days.survey(at, layout.says(at, "month"))
    if len(part.loaded.tables) > 1 and (figures.disagree or days.disagree):
        raise MixedFormats
    kept = _extra_columns(query, figures, days)

    values = {field: [_value(query, figures, days, field, at) for at in columns] for field, columns in fields.items()}
    typed = {field: f"list_sum([{', '.join(each)}])" if each[1:] else each[0] for field, each in values.items()}
    if places := layout.stock_locations:
        typed["stock_by_location"] = f"map([{literals(places)}], [{', '.join(values['stock'])}])"
    if tills := extras.till_columns(layout):
        typed["till"] = f"nullif(concat_ws(' ', {', '.join(map(query.text, tills))}), '')"
    typed |= {f"{f}_unit": figures.units.get(layout.at(f), "''") for f in fields if FIELDS[f].type == "rate"}
    typed |= {mark: mark for mark in filtering.MARKS if mark in part.has}
    for at, name in kept.items():
        sql = figures.extra(at) if at in figures.surveys else days.extra(at) if at in days.surveys else None
        typed[EXTRA + name] = sql or query.text(at)
    if (sign := currencies.in_title(layout.table.title)) and not layout.has("currency"):
        query.saw_currency(sign, part.name)
    return query.select(typed), days.proofs


def _extra_columns(query: RowQuery, figures: NumberColumns, days: DateColumns) -> dict[int, str]:
    """Names the extra columns that are not empty, and surveys those whose first values are numbers or dates."""
    part, layout = query.part, query.layout
    wanted = [at for at in layout.every if extras.is_kept(layout, at)]
    counts = part.value(f"[{', '.join(f'count(c{at})' for at in wanted)}]") if wanted else ()
    kept: dict[int, str] = {}
    for at in (at for at, count in zip(wanted, counts, strict=True) if count):
        kept[at] = extras.column_name(layout, at, kept.values())
        if layout.kind not in ("orders", "customers") or layout.field_of(at) != KEEP or layout.says(at, "code"):
            continue
        first = layout.texts(at)[:20] or part.staging.values(f"SELECT min(c{at}) FROM {part.relation}")
        first = [re.sub(dates.TIME_OF_DAY, "", text) for text in first]
        if all(map(numbers.parse, first)):
            figures.survey_extra(at)
        elif all(map(dates.parse, first)):
            days.survey(at)
    return kept


def _value(query: RowQuery, figures: NumberColumns, days: DateColumns, field: str, at: int) -> str:
    match kind := FIELDS[field].type:
        case "text":
            return _without_emails(query, at) if field in GROUPS["seen_by_agents"] else query.text(at)
        case "id":
            return _id(query, at, field)
        case "date":
            return days.field(at)
        case "status":
            return _status(query, at)
        case "currency":
            return _currency(query, at)
        case "flag":
            return f"lower(c{at}) NOT IN ({literals([*statuses.NO, *numbers.NO_VALUE])})"
        case "credit":
            words = (each for each in query.distinct(f"c{at}") if statuses.type_of(each, query.statuses) == "credit")
            return f"list_contains([{literals(words)}]::VARCHAR[], c{at})"
    in_cents = query.layout.says(at, "cents") and "per" not in query.layout.title(at)
    return figures.field(at, kind) + " / 100" * in_cents


def _without_emails(query: RowQuery, at: int) -> str:
    has_email = f"contains(c{at}, '@') AND regexp_matches(c{at}, '{EMAIL}')"
    if not query.part.exist(has_email):
        return query.text(at)
    query.note(at, "agents see this column, so cells with an email are left empty.")
    return f"CASE WHEN NOT ({has_email}) THEN {query.text(at)} END"


def _id(query: RowQuery, at: int, field: str) -> str:
    """Undoes what spreadsheets and data tools do to ids: '0123, ="0123" and 17850.0. It rejects 1.23E+12."""
    cell = query.text(at)
    if not query.part.exist(f"contains({cell}, '.') OR starts_with({cell}, '''') OR starts_with({cell}, '=')"):
        return cell
    fault = "is an id whose digits a spreadsheet has rounded away. Import the export as it came from the shop"
    query.reject(at, f"regexp_full_match({cell}, {literal(names.entry('cell.rounded_id'))})", fault)
    cell = f"""nullif(regexp_replace({cell}, '^(?:''(.*)|="(.*)")$', '\\1\\2'), '')"""
    files = query.part.staging.values(
        rf"SELECT {FILE} FROM {query.part.relation} GROUP BY ALL HAVING bool_and(regexp_full_match({cell}, '\d+\.0'))"
    )
    return f"if(list_contains({files}, {FILE}), {cell}[:-3], {cell})" if files and field != "sku" else cell


def _status(query: RowQuery, at: int) -> str:
    meanings = {
        word: query.statuses.get(names.key(word)) or statuses.meaning(word) for word in query.distinct(f"c{at}")
    }
    if not (unknown := [word for word, status in meanings.items() if status is None]):
        cases = [f"WHEN {literal(word)} THEN '{status}'" for word, status in meanings.items()]
        return f"CASE c{at} {' '.join(cases)} END" if cases else "NULL::VARCHAR"
    words = [word.lstrip(STORED_NUMBER) for word in unknown[:_STATUSES_NAMED]]
    answers = [Answer(f"{shown(words[0])} is {each}", {"statuses": {words[0]: each}}) for each in get_args(Status)]
    if 1 < len(unknown) <= _STATUSES_NAMED:
        answers.append(Answer("All these are completed", {"statuses": dict.fromkeys(words, "completed")}))
    if len(unknown) == len(meanings) or len(unknown) > _STATUSES_NAMED:
        answers.append(query.layout.answer("The column is no status", KEEP, at))
    raise Unsettled(f"{query.place(at)}: what does {' or '.join(map(shown, words))} mean for a sale?", *answers)


def _currency(query: RowQuery, at: int) -> str:
    unknown = []
    for text in query.distinct(f"c{at}"):
        if sign := currencies.sign(text):
            query.saw_currency(sign, query.place(at), f"c{at} = {literal(text)}")
        else:
            unknown.append(text)
    if unknown:
        query.reject(at, f"c{at} IN ({literals(unknown)})", "is not a currency's code, such as USD")
    return f"c{at}"
