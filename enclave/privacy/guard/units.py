"""What a value measures, so that a sum adds like to like and nothing can be packed into it.

`revenue - cost` is money. `day * 1000 + quantity`, or revenue weighted by a rank, is "mixed": its sum could be taken
apart into the fields of single lines. A mixed value can still filter, group and sort. It cannot be summed.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import permutations
from typing import Literal

# "any" goes with every other kind: a count, a group's total, a number from the catalogue.
Kind = Literal["constant", "any", "flag", "money", "pieces", "ratio", "amount", "days", "rank", "label", "mixed"]

# Of one line, order or customer. An "amount" is of no known unit, like an imported column.
_AMOUNTS = frozenset({"money", "pieces", "ratio", "amount"})
_MARKS = frozenset({"days", "rank", "label"})
# These leave the kind of what they multiply as it is, the first most surely.
_FACTORS = ("constant", "flag", "any", "ratio")
# A term that is this much larger than another leaves room for it in its lower digits.
_ROOM = 1000
_HIGHEST_POWER = 4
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
    """For what is no arithmetic, such as a function of text or of dates. An amount does not come through that."""
    given = list(given)
    kinds = {"label" if each.kind == "flag" else each.kind for each in given} - {"constant"}
    marks, is_selective = kinds - {"any"}, any(each.is_selective for each in given)
    if len(marks) > 1 or not marks <= _MARKS:
        return MIXED
    return Unit(min(marks or kinds), 1, is_selective) if kinds else UNKNOWN_CONSTANT


def either(options: Sequence[Unit]) -> Unit:
    """For a choice among values: a CASE, or the sides of a UNION."""
    varying = [each for each in options if each.kind != "constant"]
    scaled = [each for each in varying or options if not each.is_zero]
    kinds, scale = {each.kind for each in varying}, max((abs(each.scale) for each in scaled), default=1)
    if kinds <= {"flag"}:  # numbers by condition: they count, or weigh, unless they are far enough apart to be a code
        return Unit("flag" if _are_alike([each for each in options if not each.is_zero]) else "label", scale)
    if not _are_alike(varying) and kinds & _AMOUNTS:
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
    """One customer's total is an amount like a line's. A group's total goes with anything."""
    keeps_kind = term.kind in ("days", "rank", "mixed") or (is_personal and term.is_amount)
    return Unit(term.kind if keeps_kind else "any", 1 if term.kind == "constant" else term.scale)


def differ(amounts: Sequence[Unit]) -> bool:
    """By more than their signs."""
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
    # Beside money, a number by condition is a fee.
    is_unlike = len(kinds & {"money", "pieces", "ratio"}) > 1 or kinds == {"flag", "pieces"}
    if is_unlike or not _are_alike([a, b]):
        return MIXED
    return Unit(_common(kinds), max(abs(a.scale), abs(b.scale)), a.is_amount or a.is_selective or b.is_selective)


def _common(kinds: set[Kind]) -> Kind:
    telling = kinds - {"any", "flag"}
    if len(telling) > 1:
        return "amount" if telling <= _AMOUNTS else "mixed"
    return min(telling or kinds)


def _are_alike(terms: Sequence[Unit]) -> bool:
    return all(abs(a.scale) < _ROOM * abs(b.scale) for a, b in permutations(terms, 2))
