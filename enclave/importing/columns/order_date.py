"""Settles which column is the day of the order."""

import re

from enclave.importing.columns import titles
from enclave.importing.columns.layouts import Layout
from enclave.importing.columns.matching import best_named
from enclave.importing.columns.samples import Sample

DATE_WORD = re.compile(r"date|datum|fecha|\bdata\b|time|month|period|\b(day|dt|at|on|when)\b")
_OTHER_EVENT = re.compile(
    r"ship|deliver|dispatch|due|birth|dob|expir|updat|modif|cancel|regist|sign|join|limit|estim|requir|launch|releas"
    r"|last|first|liefer|versand|fallig|geburt|livr|echeance|naiss|entreg|envio|venc|valid|nasc|consegn|spedi|scad|lever"
)
_RETURN = re.compile("return|refund|retour|devol")


def settled(layout: Layout, sample: Sample, is_dated_elsewhere: bool) -> Layout:
    if layout.has("order_date") and not layout.is_guessed("order_date"):
        return layout
    named = {at: rank for at, rank in layout.named("order_date").items() if sample.days(at, True)}
    if best := best_named(named):
        return layout.taking(_one_of(layout, sample, best), "order_date")
    dated = [at for at in layout.free if sample.days(at, bool(DATE_WORD.search(layout.words(at))))]
    dated = [at for at in dated if not _OTHER_EVENT.search(layout.words(at))]
    if not titles.says_returns(layout.table.name):
        dated = [at for at in dated if not _RETURN.search(layout.words(at))]
    if not dated or (is_dated_elsewhere and layout.has("order_id")):
        # What only may name a date, such as a month without its year, has no cells to mend.
        is_vague = layout.has("order_date") and not re.search("dat[eu]|fecha", layout.words(layout.at("order_date")))
        return layout.without("order_date") if is_vague else layout
    at = _one_of(layout, sample, dated)
    is_own = _RETURN.search(layout.words(at))  # in a list of returns
    return layout.taking(at, "order_date") if is_own else layout.taking_loosely(at, "order_date")


def _one_of(layout: Layout, sample: Sample, rivals: list[int]) -> int:
    """One day throughout, beside days that vary, is when the rows were loaded or exported."""
    different = {tuple(sample.days(at, True)): at for at in reversed(rivals)}
    varying = [at for days, at in different.items() if len(set(filter(None, days))) > 1] or [*different.values()]
    if len(varying) > 1:
        raise layout.which("the day of the sale", "order_date", sorted(varying))
    return varying[0]
