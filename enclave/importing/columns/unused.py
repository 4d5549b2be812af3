"""Says which columns were taken on little evidence, and which were not used though they look like figures."""

import re

from enclave.base.formats import shown
from enclave.importing import names
from enclave.importing.columns import extras, figures, platforms
from enclave.importing.columns.fields import FIELDS, KEEP, PRODUCT_FIELDS
from enclave.importing.columns.layouts import Layout
from enclave.importing.columns.order_date import DATE_WORD
from enclave.importing.columns.samples import Sample
from enclave.importing.values import numbers, statuses

_WORDS = (figures.PRICE_WORD, figures.AMOUNT_WORD, figures.CHARGE_WORD, figures.OTHER_MONEY_WORD)
_MONEY_WORD = re.compile("|".join(word.pattern for word in _WORDS) + r"|\b(gross|net|netto|brutt?o?)\b")
_COUNT_WORD = re.compile(figures.COUNT_WORD.pattern + r"|stock|invent|\bcount\b|bestand|existenc|estoque|voorraad")
_VOID_WORD = re.compile(r"void|cancel|delet|refund|return|\btest|storn|an+ul|devol|retour")
_NAMED = 8


def told(layout: Layout, sample: Sample) -> Layout:
    for at in sorted(layout.loose):
        if field := FIELDS.get(layout.field_of(at)):
            wrong = layout.answer("It is something else", KEEP, at)
            layout = layout.noting(f"{layout.shown(at)} is taken for {shown(field.label)}.", wrong)
    layout = _with_unused_named(layout, sample)
    if layout.kind == "orders" and not layout.has(*PRODUCT_FIELDS, "order_id") and any(map(sample.texts, layout.free)):
        layout = layout.noting("no column is read as the product.")
    if layout.kind == "products":
        wanted = {"price": "price", "stock": "stock"} | ({"product": "names"} if layout.has("price") else {})
        lacking = [what for field, what in wanted.items() if not any(map(sample.texts, layout.columns.get(field, ())))]
        layout = layout.noting(f"it gives no {' and no '.join(lacking)}.") if lacking else layout
    return layout


def _with_unused_named(layout: Layout, sample: Sample) -> Layout:
    # Tax and shipping only serve as evidence, unless they come off a platform's totals.
    idle = [KEEP] if layout.platform and layout.platform.includes_charges else [KEEP, "tax", "shipping"]
    rules = platforms.rules(layout.kind, layout.platform)
    by_rules = {key for rule in rules for column in rule.when for key in names.keys(column)}
    found: dict[str, list[int]] = {}
    for at, name in enumerate(layout.table.header):
        is_unused = layout.field_of(at) in idle and at not in layout.chosen and names.key(name) not in by_rules
        if is_unused and (what := _looks_like(layout.words(at), sample, at)):
            found.setdefault(what, []).append(at)
    listed = "; ".join(
        f"{', '.join(map(layout.shown, each[:_NAMED]))}{' and more' * (len(each) > _NAMED)} ({what})"
        for what, each in found.items()
    )
    voids = found.get("a flag", ()) if layout.kind == "orders" else ()
    remedies = (layout.answer(f"{layout.shown(at)} cancels a line", "cancelled", at) for at in voids)
    return layout.noting(f"not used in any figure: {listed}.", *remedies) if found else layout


def _looks_like(words: str, sample: Sample, at: int) -> str | None:
    texts = sample.texts(at)
    is_yes_or_no = all(map(statuses.is_yes_or_no, texts))
    # A reason or a date marks its rows too, unless every row has one.
    if _VOID_WORD.search(words) and (is_yes_or_no or not (sample.figures(at) or all(sample.cells(at)))):
        return "a flag" if any(text.lower() not in statuses.NO for text in texts) else None
    if sample.days(at, bool(DATE_WORD.search(words))):
        return "a date"
    if extras.is_code(words.replace(" ", "_")) or not any(sample.figures(at)):
        return None
    if _COUNT_WORD.search(words) and sample.is_whole(at):
        return None if is_yes_or_no else "a count"
    has_sign = (number := numbers.parse(texts[0])) and number.unit not in ("", "%")
    return "money" if has_sign or _MONEY_WORD.search(words) else None
