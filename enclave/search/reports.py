"""The search tools' replies. Titles can be very long, so each reply is shortened until ten products fit."""

import json
from collections.abc import Callable, Sequence

from enclave.base.errors import EnclaveError
from enclave.search.catalogue import Attribute, Pool
from enclave.search.criteria import Limit, Ordering, attribute_of, of_kind, values_of
from enclave.search.items import Item
from enclave.search.matching import ANSWER_SIZE
from enclave.search.parsing import Parse
from enclave.search.questions import MOST_QUESTIONS, SearchQuestion
from enclave.search.ranking import K1, B
from enclave.search.results import Chip, SearchResult
from enclave.search.stated_criteria import get_attribute

Report = dict[str, object]

_MOST_BYTES = 3700
# The levels of detail to try, fullest first: the longest name, and how many values are listed.
_DETAIL = ((200, 6), (140, 4), (100, 3), (70, 2), (40, 0))
_EXPLAINED = 5
_VALUES_OF_ONE = 50


def of_result(result: SearchResult) -> Report:
    return _fitted(
        lambda length, listed: (
            {"outcome": result.outcome} | _summary(result, terse=listed < 3) | _found(result, length, listed)
        )
    )


def of_parse(parse: Parse, result: SearchResult) -> Report:
    def report(length: int, listed: int) -> Report:
        passes = [
            {
                "pass": each.name,
                "found": [result.chip(criterion).label for criterion in each.found],
                "left": shortened(each.left, length),
            }
            for each in parse.passes
        ]
        return _summary(result, terse=listed < 3) | {"passes": passes}

    return _fitted(report)


def of_attributes(result: SearchResult, name: str | None, *, whole_catalogue: bool) -> Report:
    catalogue = result.catalogue
    pool = catalogue.everything if whole_catalogue or not result.pool else result.pool
    if name:
        return {"candidates": len(pool), **_attribute(get_attribute(catalogue, name), pool, _VALUES_OF_ONE)}
    recorded = [each for each in catalogue.attributes if not each.recorded.isdisjoint(pool)]
    recorded.sort(key=lambda each: (not each.is_choice, -len(each.recorded & pool), each.name))

    def report(leading: int, listed: int) -> Report:
        attributes = [_attribute(each, pool, listed * (place < leading)) for place, each in enumerate(recorded)]
        note = {"note": "Name an `attribute` to get its values."} if leading < len(recorded) else {}
        return {"candidates": len(pool), "attributes": attributes, **note}

    # Every attribute is named. Where room is short, only the leading ones have their values listed.
    return _fitted(report, ((len(recorded), 6), (len(recorded), 3), (12, 4), (6, 4), (3, 3), (0, 0)))


def of_ranking(result: SearchResult, item: Item | None) -> Report:
    if not result.search.criteria:
        raise EnclaveError("There is no ranking to explain yet. Call search_products first.", "not_found")
    first = [ordering.label(None) for ordering in of_kind(Ordering, result.search.criteria)]
    ranks = {each.id: rank for rank, each in enumerate(result.items, start=1)}

    def explained(item: Item, length: int) -> Report:
        parts = result.score_parts(item)
        report = _product(item, length, terse=True) | {"rank": ranks.get(item.id), "rating": item.rating}
        report |= {"score": sum(parts.values()), "terms": parts}
        return report if item.id in ranks else report | {"kept_out_by": [chip.label for chip in result.unmet_by(item)]}

    return _fitted(
        lambda length, _: {
            "order": [*first, f"BM25 score (k1 {K1}, b {B})", "rating", "product_id"],
            "candidates": len(result.pool),
            "products": [explained(each, length) for each in ([item] if item else result.items[:_EXPLAINED])],
        }
    )


def _summary(result: SearchResult, *, terse: bool) -> Report:
    notes = {"corrected": result.search.corrections, "unmatched": result.unmatched, "unread": result.search.unread}
    return {
        "understood": [_chip(chip, terse=terse) for chip in result.understood],
        **{name: note for name, note in notes.items() if note},
        "candidates": len(result.pool),
    }


def _found(result: SearchResult, length: int, listed: int) -> Report:
    if result.question:
        return {"question": _question(result.question, len(result.search.asked))}
    if not result.catalogue.items:
        return {"relax": [], "note": "The catalogue is empty. The operator can import products or a price list."}
    if not result.pool:
        return {"relax": [{"value": each.chip.label, "count": each.count} for each in result.relax]}
    return {
        "products": [_product(item, length, terse=listed < 3) for item in result.items[:ANSWER_SIZE]],
        "differs": {
            each.attribute: [option.value for option in each.options[:listed]] for each in result.differences[:listed]
        },
    }


def _chip(chip: Chip, *, terse: bool) -> Report:
    criterion = chip.criterion
    report: Report = {"kind": chip.kind, "label": chip.label}
    if terse or chip.kind == "keyword":
        return report
    values = values_of(criterion)
    details: Report = {"attribute": attribute_of(criterion), "value": values[0] if len(values) == 1 else values or None}
    if isinstance(criterion, Limit):
        details |= {"min": criterion.low, "max": criterion.high}
    return report | {name: detail for name, detail in details.items() if detail is not None}


def _question(question: SearchQuestion, number: int) -> Report:
    return {
        "attribute": question.attribute,
        "text": question.text,
        "options": [{"value": option.value, "count": option.count} for option in question.options],
        **({"other_values": question.other_values} if question.other_values else {}),
        "questions_left": MOST_QUESTIONS - number,
    }


def _product(item: Item, length: int, *, terse: bool) -> Report:
    extras = {} if terse else {"supplier": item.supplier, "rating": item.rating, "pack_size": item.pack_size}
    return {
        "product_id": item.id,
        "name": shortened(item.name, length),
        "price": item.price,
        **{name: extra for name, extra in extras.items() if extra is not None and (name, extra) != ("pack_size", 1)},
    }


def _attribute(attribute: Attribute, pool: Pool, listed: int) -> Report:
    counts = attribute.counts(pool)
    return {
        "attribute": attribute.name,
        "recorded": len(attribute.recorded & pool),
        "distinct": len(counts),
        "values": dict(counts[:listed]),
    }


def _fitted(report: Callable[[int, int], Report], details: Sequence[tuple[int, int]] = _DETAIL) -> Report:
    """The fullest form that fits."""
    fullest = report(*details[0])
    size = len(json.dumps(fullest, ensure_ascii=False, separators=(",", ":"), default=str).encode(errors="replace"))
    return fullest if size <= _MOST_BYTES or len(details) == 1 else _fitted(report, details[1:])


def shortened(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"
