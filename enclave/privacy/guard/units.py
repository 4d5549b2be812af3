"""Tracks what each value measures, so that a sum adds like to like and no fields can be packed into one number.

`revenue - cost` is money. `day * 1000 + quantity`, or revenue weighted by a rank, is "mixed": the digits of its sum
could be taken apart into the fields of single lines. A mixed value can still filter, group and sort, but `aggregates`
refuses to sum it.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import permutations
from typing import Literal

# "any" can be combined with every other kind: it is a count, a group's total or a number from the catalogue. A "flag"
# is a yes-or-no test, or a number chosen by one. A "label" is a name or a code.
Kind = Literal["constant", "any", "flag", "money", "pieces", "ratio", "amount", "days", "rank", "label", "mixed"]

# The amounts of one line, order or customer. The kind "amount" has no known unit, like an imported column.
_AMOUNTS = frozenset({"money", "pieces", "ratio", "amount"})
# These say which row it is, not how much. Mixing one into an amount is packing.
_IDENTIFYING = frozenset({"days", "rank", "label"})
# Multiplying by one of these keeps the other value's kind. Of two such, the earlier in this list is the factor.
_FACTORS = ("constant", "flag", "any", "ratio")
# If one term is this many times another, the smaller fits in its lower digits and could be read off.
_PACKING_FACTOR = 1000
_HIGHEST_POWER = 4
# Functions whose result has the kind of their first argument.
_OF_THE_SAME_KIND = frozenset(
    "abs @ cbrt ceil ceiling floor ln log log10 log2 round round_even sqrt trunc % mod".split()
)


@dataclass(frozen=True)
class Unit:
    kind: Kind = "constant"
    # A constant's value, or what constants have multiplied any other value by. It is NaN where that is not known.
    scale: float = 1
    # It may be zero on rows of the agent's choosing, as the result of a CASE is.
    is_selective: bool = False

    @property
    def is_amount(self) -> bool:
        return self.kind in _AMOUNTS

    @property
    def is_zero(self) -> bool:
        return self.kind == "constant" and self.scale == 0


UNKNOWN_CONSTANT, ANY, FLAG, MIXED = Unit(scale=math.nan), Unit("any"), Unit("flag"), Unit("mixed")


def of_function(name: str, given: Sequence[Unit]) -> Unit:  # noqa: C901 (one case for each family of functions)
    """The unit of a scalar function's result, given those of its arguments."""
    match name, given:
        case "+" | "add", [a, b]:
            return _sum(a, b)
        case "-" | "subtract", [a, b]:
            return _sum(a, replace(b, scale=-b.scale))
        case "+" | "-", [a]:
            return replace(a, scale=a.scale if name == "+" else -a.scale)
        case "*" | "multiply", [a, b]:
            return product(a, b)
        case "/", [a, b]:
            return _quotient(a, b)
        case "//" | "divide" | "fdiv", [a, b]:
            return replace(_quotient(a, b), is_selective=True)
        case "greatest" | "least", _:
            return either(given)
        case "sign", [a] if a.kind != "constant":
            return FLAG
        case "nullif", [a, b]:
            return replace(a, is_selective=a.is_selective or not b.is_zero)
        case "pow" | "power" | "**" | "^", [a, b] if b.kind == "constant" and abs(b.scale) <= _HIGHEST_POWER:
            return UNKNOWN_CONSTANT if a.kind == "constant" else replace(a, is_selective=True)
        case "pow" | "power" | "**" | "^" | "exp", _ if any(each.kind == "any" for each in given):
            return of_other([*given, Unit("label")])
        case _, [a, *others] if name in _OF_THE_SAME_KIND and all(each.kind == "constant" for each in others):
            return UNKNOWN_CONSTANT if a.kind == "constant" else replace(a, is_selective=True)
    return of_other(given)


def of_other(given: Iterable[Unit]) -> Unit:
    """The unit of a result that is not arithmetic, such as a function of text or dates.

    It is mixed if any argument is an amount, or if it combines two of days, ranks and labels.
    """
    given = list(given)
    kinds = {"label" if each.kind == "flag" else each.kind for each in given} - {"constant"}
    identifying, is_selective = kinds - {"any"}, any(each.is_selective for each in given)
    if len(identifying) > 1 or not identifying <= _IDENTIFYING:
        return MIXED
    return Unit(min(identifying or kinds), 1, is_selective) if kinds else UNKNOWN_CONSTANT


def either(options: Sequence[Unit]) -> Unit:
    """The unit of a choice among values: a CASE, or the sides of a UNION."""
    varying = [each for each in options if each.kind != "constant"]
    scaled = [each for each in varying or options if not each.is_zero]
    kinds, scale = {each.kind for each in varying}, max((abs(each.scale) for each in scaled), default=1)
    # Constants chosen by a condition are counts or weights, unless they are far enough apart to serve as a code.
    if kinds <= {"flag"}:
        return Unit("flag" if _have_similar_scales([each for each in options if not each.is_zero]) else "label", scale)
    if not _have_similar_scales(varying) and kinds & _AMOUNTS:
        return MIXED
    return Unit(_common(kinds), scale, True)


def product(a: Unit, b: Unit) -> Unit:
    factor, other = sorted((a, b), key=lambda each: (*_FACTORS, each.kind).index(each.kind))
    kinds, scale = {a.kind, b.kind}, a.scale * b.scale
    is_selective = a.is_selective or b.is_selective or "flag" in kinds
    if factor.kind in ("constant", "flag"):
        return Unit(other.kind, scale, is_selective)
    if factor.kind == "any" and not other.is_amount:
        return MIXED if other.kind == "mixed" else Unit("any", 1, is_selective)
    if kinds == {"money", "pieces"} or (factor.kind == "ratio" and other.is_amount):
        return Unit("money" if "money" in kinds else other.kind, scale, is_selective)
    return Unit("amount" if kinds - {"any"} <= _AMOUNTS else _common(kinds), scale, is_selective)


def of_aggregate(term: Unit, is_personal: bool) -> Unit:
    """The unit of a sum or an average. One customer's total is still an amount, but a group's is of kind "any"."""
    keeps_kind = term.kind in ("days", "rank", "mixed") or (is_personal and term.is_amount)
    return Unit(term.kind if keeps_kind else "any", 1 if term.kind == "constant" else term.scale)


def differ(amounts: Sequence[Unit]) -> bool:
    """Whether the amounts may differ by more than their signs."""
    return len({(each.kind, abs(each.scale)) for each in amounts}) > 1 or any(each.is_selective for each in amounts)


def _quotient(a: Unit, b: Unit) -> Unit:
    if a.is_amount and b.kind == "days":  # a rate, such as what a customer spends in a month
        b = replace(b, kind="any")
    found = product(a, replace(b, scale=1 / b.scale if b.scale else math.nan))
    return replace(found, kind="ratio") if a.kind == b.kind and a.kind in ("money", "pieces") else found


def _sum(a: Unit, b: Unit) -> Unit:
    kinds = {a.kind, b.kind}
    if kinds == {"constant"}:
        return Unit(scale=a.scale + b.scale)
    if "constant" in kinds:
        other = b if a.kind == "constant" else a
        is_weight = other.kind == "flag" and abs(a.scale) != abs(b.scale)  # unlike 1 - is_returned
        return Unit("label" if is_weight else other.kind, other.scale, other.is_amount or other.is_selective)
    # A flag may be added to money, as a fee under some condition is, but not to pieces.
    is_unlike = len(kinds & {"money", "pieces", "ratio"}) > 1 or kinds == {"flag", "pieces"}
    if is_unlike or not _have_similar_scales([a, b]):
        return MIXED
    return Unit(_common(kinds), max(abs(a.scale), abs(b.scale)), a.is_amount or a.is_selective or b.is_selective)


def _common(kinds: set[Kind]) -> Kind:
    """The kind of a value that combines these kinds."""
    specific = kinds - {"any", "flag"}
    if len(specific) > 1:
        return "amount" if specific <= _AMOUNTS else "mixed"
    return min(specific or kinds)


def _have_similar_scales(terms: Sequence[Unit]) -> bool:
    """Whether no term's scale is so much larger than another's that both could be packed into one number."""
    return all(abs(a.scale) < _PACKING_FACTOR * abs(b.scale) for a, b in permutations(terms, 2))
