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

_MONEY_WORDS: tuple[re.Pattern[str], ...] = (
    figures.PRICE_WORD,
    figures.AMOUNT_WORD,
    figures.CHARGE_WORD,
    figures.OTHER_MONEY_WORD,
)
_MONEY_WORDS += (re.compile(r"\b(gross|net|netto|brutt?o?)\b"),)
_COUNT_WORD = re.compile(figures.COUNT_WORD.pattern + r"|stock|invent|\bcount\b|bestand|existenc|estoque|voorraad")
_VOID_WORD = re.compile(r"void|cancel|delet|refund|return|\btest|storn|an+ul|devol|retour")
_NAMED = 8


def told(layout: Layout, sample: Sample) -> Layout:
    for at in sorted(layout.loose):
        if field := FIELDS.get(layout.field_of(at)):
            wrong = layout.answer("It is something else", KEEP, at)
            layout = layout.noting(f"{layout.shown(at)} is taken for {shown(field.label)}.", wrong)
    of_platform = layout.platform and layout.platform.includes_charges
    evidence_only = () if of_platform else ("tax", "shipping")
    by_rules = {
        key for rule in platforms.rules(layout.kind, layout.platform) for each in rule.when for key in names.keys(each)
    }
    found: dict[str, list[int]] = {}
    for at, name in enumerate(layout.table.header):
        is_unused = layout.field_of(at) in (KEEP, *evidence_only) and names.key(name) not in by_rules
        if is_unused and at not in layout.chosen and (what := _looks_like(layout, sample, at)):
            found.setdefault(what, []).append(at)
    if found:
        listed = "; ".join(
            f"{', '.join(map(layout.shown, each[:_NAMED]))}{' and more' * (len(each) > _NAMED)} ({what})"
            for what, each in found.items()
        )
        voids = found.get("a flag", ()) if layout.kind == "orders" else ()
        remedies = (layout.answer(f"{layout.shown(at)} cancels a line", "cancelled", at) for at in voids)
        layout = layout.noting(f"not used in any figure: {listed}.", *remedies)
    if layout.kind == "orders" and not layout.has(*PRODUCT_FIELDS, "order_id") and any(map(sample.texts, layout.free)):
        layout = layout.noting("no column is read as the product.")
    if layout.kind == "products":
        wanted = {"price": "price", "stock": "stock"} | ({"product": "names"} if layout.has("price") else {})
        lacking = [what for field, what in wanted.items() if not any(map(sample.texts, layout.columns.get(field, ())))]
        layout = layout.noting(f"it gives no {' and no '.join(lacking)}.") if lacking else layout
    return layout


def _looks_like(layout: Layout, sample: Sample, at: int) -> str | None:
    words, texts = layout.words(at), sample.texts(at)
    if _VOID_WORD.search(words) and (all(map(statuses.is_yes_or_no, texts)) or not sample.figures(at)):
        is_set = any(text.lower() not in statuses.NO for text in texts)
        # A text or a date on every row, such as a policy, marks none of them.
        return (
            "a flag" if is_set and not (all(sample.cells(at)) and not all(map(statuses.is_yes_or_no, texts))) else None
        )
    if sample.days(at, bool(DATE_WORD.search(words))):
        return "a date"
    if extras.is_code(words.replace(" ", "_")) or not any(sample.figures(at)):
        return None
    if _COUNT_WORD.search(words) and sample.is_whole(at):
        return None if all(map(statuses.is_yes_or_no, texts)) else "a count"
    has_sign = (number := numbers.parse(texts[0])) and number.unit not in ("", "%")
    return "money" if has_sign or any(word.search(words) for word in _MONEY_WORDS) else None
