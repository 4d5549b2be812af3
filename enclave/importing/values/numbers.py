"""Numbers as people write them: "$1,149.00", "1.299,00 €", "(33.62)", "15%"."""

import re
from dataclasses import dataclass

from enclave.importing import names
from enclave.importing.choices import DecimalMark
from enclave.importing.read.tables import STORED_NUMBER
from enclave.importing.values import currencies

# Larger figures are barcodes in the wrong column, and would overflow the store's decimals.
LARGEST = 1e12
NO_VALUE = names.listed("cell.no_number")

_PARTS = re.compile(
    r"(?P<before>\D*?)(?P<digits>[.,]?\d(?:[\d.,' ]*\d)?[.,]?)(?P<power>[eE][-+]?\d{1,3})?(?P<after>\D*)"
)
_PLAINER = str.maketrans({"−": "-", "–": "-", "’": "'", "\xa0": " ", "\u202f": " ", "\u2009": " "})


def _grammar(mark: str, group: str) -> re.Pattern[str]:
    thousands = rf"[1-9]\d{{0,2}}(?:[{group}' ]\d{{3}})+"
    lakhs = r"|[1-9]\d?(?:,\d\d)+,\d{3}" if group == "," else ""
    return re.compile(rf"(\d*|{thousands}{lakhs})(?:[{mark}](\d*))?", re.ASCII)


_POINT, _COMMA = _grammar(".", ","), _grammar(",", ".")


@dataclass(frozen=True, slots=True)
class Number:
    """What a cell means with a decimal point, and with a decimal comma. None where it cannot be read so."""

    point: float | None
    comma: float | None
    # A currency's sign or code, "%", or nothing.
    unit: str = ""

    def read(self, mark: DecimalMark) -> float | None:
        return self.point if mark == "point" else self.comma

    @property
    def proves(self) -> DecimalMark | None:
        return "point" if self.comma is None else "comma" if self.point is None else None


def parse(text: str) -> Number | None:
    if text.startswith(STORED_NUMBER):
        stored = float(text[1:])
        return Number(stored, stored) if abs(stored) < LARGEST else None
    # Spreadsheets' accounting formats write a dash for nothing, and for no cents.
    text = re.sub(r"(?<=\d)([.,])-+(?=\D*$)", r"\g<1>00", text.translate(_PLAINER).removeprefix("'"))
    if "-" in text and (sign := currencies.sign(text.replace("-", "").strip())):
        return Number(0, 0, sign)
    text = re.sub(names.entry("cell.tax_remark"), "", text)
    parts = _PARTS.fullmatch(re.sub(names.entry("cell.rand"), "ZAR", text))
    if parts is None:
        return None
    around = parts["before"] + parts["after"]
    signs = "".join(re.findall(r"[-+()]", around))
    unit = _unit(re.sub(r"[-+()\s]", "", around))
    if unit is None or signs not in ("", "+", "-", "()") or ("(" in signs and "(" not in parts["before"]):
        return None
    scale = (-1 if signs in ("-", "()") else 1) * float("1" + (parts["power"] or ""))
    point, comma = (_value(grammar, parts["digits"], scale) for grammar in (_POINT, _COMMA))
    # After $, £, ¥ or ₹, a comma separates thousands. Brazil's R$ is the exception.
    if point is not None and "," in parts["digits"] and re.search("(?<!R)[$£¥₹]", parts["before"]):
        comma = None
    return None if point is None and comma is None else Number(point, comma, unit)


def parse_days(text: str) -> Number | None:
    """A lead time such as "5 days" or "2-3 weeks". Of a range, the longer end counts."""
    found = re.fullmatch(r"(?i)(?:\d+\s*(?:-|–|to|bis|à|a)\s*)?(\d{1,4})\s*([^\W\d][\w .]*)?", text)
    if found is None:
        return parse(text)
    for unit, days in (("days", 1), ("weeks", 7), ("months", 30)):
        if names.matches(f"cell.{unit}", found[2] or ""):
            return Number(int(found[1]) * days, int(found[1]) * days)
    return None


def parse_pack(text: str) -> Number | None:
    """A pack size such as "12", "Box of 12" or "6-pack"."""
    found = re.fullmatch(r"(?i)(?:[^\W\d]+ (?:of|de|à|mit|zu) )?(\d{1,6})(?:er)?(?:[ -]?(?:pack|pk|ct)|/\w+)?", text)
    return parse(found[1] if found else text)


# By a field's type.
PARSERS = {"money": parse, "count": parse, "rate": parse, "days": parse_days, "pack": parse_pack}


def _unit(text: str) -> str | None:
    if text in ("", "%"):
        return text
    return "" if names.matches("cell.pieces", text) else currencies.sign(text)


def _value(grammar: re.Pattern[str], digits: str, scale: float) -> float | None:
    found = grammar.fullmatch(digits)
    if found is None:
        return None
    value = float(f"{re.sub('[^0-9]', '', found[1]) or 0}.{found[2] or 0}") * scale
    return value if abs(value) < LARGEST else None
