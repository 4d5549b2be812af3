"""Draws a purchase order as a PDF. All measures are in points."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPageLayout, QPageSize, QPainter, QPdfWriter

from enclave.base import formats
from enclave.base.formats import exact_money
from enclave.inventory.purchase_orders import PurchaseOrder
from enclave.store import Profile

_INK, _MUTED, _RULE = QColor("#1b1c20"), QColor("#63656f"), QColor("#d8d8de")
_MARGIN, _GAP, _PADDING, _FOOT = 48, 10, 4, 24
_WIDEST_CODE = 92
# The total is never alone on a page: this many lines move to the next page with it.
_KEPT_WITH_TOTAL = 3
# Qt places letters on whole pixels, so the page has many to a point.
_PIXELS = 10
_WRAPPED = Qt.TextFlag.TextWordWrap | Qt.TextFlag.TextDontClip

# Titles, each with the lines under it.
_Facts = dict[str, Sequence[str | None]]


@dataclass(frozen=True)
class Letter:
    order: PurchaseOrder
    shop: Profile
    deliver_to: Sequence[str]


@dataclass(frozen=True)
class _Text:
    text: str
    left: float
    width: float
    size: float = 9
    is_bold: bool = False
    is_muted: bool = False
    is_right: bool = False


@dataclass(frozen=True)
class _Band:
    """A row of texts side by side, which is never split across pages."""

    texts: Sequence[_Text]
    rule: QColor | None = None
    above: float = 0
    padding: float = 1


def as_pdf(letter: Letter) -> bytes:
    output = QBuffer()
    output.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(output)
    writer.setTitle(f"Purchase order {letter.order.id}")
    writer.setCreator("Enclave")
    writer.setResolution(72 * _PIXELS)
    size = QPageSize.PageSizeId.Letter if letter.shop.currency in ("USD", "CAD") else QPageSize.PageSizeId.A4
    writer.setPageLayout(QPageLayout(QPageSize(size), QPageLayout.Orientation.Portrait, QMarginsF(*[_MARGIN] * 4)))
    with QPainter(writer) as painter:
        _Pages(writer, painter).draw(letter)
    return bytes(output.data().data())


class _Pages:
    def __init__(self, writer: QPdfWriter, painter: QPainter) -> None:
        self._writer, self._painter = writer, painter
        self._width, self._height = writer.width() / _PIXELS, writer.height() / _PIXELS - _FOOT

    def draw(self, letter: Letter) -> None:
        titles, *lines = self._table(letter)
        total, *notes = self._ending(letter)
        groups = [[line] for line in lines[:-_KEPT_WITH_TOTAL]] + [[*lines[-_KEPT_WITH_TOTAL:], total]]
        pages: list[list[_Band]] = [[*self._opening(letter), titles]]
        for group, heading in [(each, [titles]) for each in groups] + [([note], []) for note in notes]:
            if sum(map(self._height_of, [*pages[-1], *group])) > self._height:
                pages.append([*heading])
            pages[-1] += group
        for page, bands in enumerate(pages, 1):
            if page > 1:
                self._writer.newPage()
            top = 0.0
            for band in bands:
                top = self._draw(band, top)
            foot = f"{letter.order.id} · Page {page} of {len(pages)}"
            self._draw(_Band([_Text(foot, 0, self._width, 8, is_muted=True, is_right=True)]), self._height + _GAP)

    def _opening(self, letter: Letter) -> list[_Band]:
        order, shop, supplier, width = letter.order, letter.shop, letter.order.supplier, self._width
        theirs = [supplier.name, supplier.contact, supplier.address, supplier.email, supplier.phone] if supplier else []
        parties: _Facts = {
            "From": [shop.name, shop.address, shop.contact],
            "To": theirs,
            "Deliver to": letter.deliver_to,
        }
        terms: _Facts = {
            "Date": [formats.day(order.raised_on)],
            "Deliver by": [formats.day(order.due_on)] if order.due_on else [],
            "Terms": [supplier.terms] if supplier else [],
        }
        bands = [_Band([_Text("Purchase order", 0, width, 20, True), _Text(order.id, 0, width, 20, is_right=True)])]
        for facts in (parties, terms):
            known = {title: "\n".join(filter(None, lines)) for title, lines in facts.items() if any(lines)}
            places = [(at * width / 3, width / 3 - _GAP) for at in range(len(known))]
            bands.append(
                _Band([_Text(title, *at, 8, is_muted=True) for title, at in zip(known, places, strict=True)], above=16)
            )
            bands.append(_Band([_Text(text, *at) for text, at in zip(known.values(), places, strict=True)]))
        return bands

    def _table(self, letter: Letter) -> list[_Band]:
        """The header row and the order's lines. An empty column is left out."""
        lines, currency = letter.order.lines, letter.shop.currency
        costs = [(line.ordered, line.unit_cost) for line in lines]
        columns = {
            "Your SKU": [line.supplier_sku or "" for line in lines],
            "Our SKU": [
                line.own_sku if line.own_sku not in (None, line.supplier_sku, line.name) else "" for line in lines
            ],
            "Product": [" ".join(line.name.split()) for line in lines],
            "Quantity": [formats.number(line.ordered) for line in lines],
            "Unit cost": ["" if cost is None else exact_money(cost, currency) for _, cost in costs],
            "Amount": ["" if cost is None else formats.money(units * cost, currency) for units, cost in costs],
        }
        shown = {title: [title, *(cell or "" for cell in cells)] for title, cells in columns.items() if any(cells)}
        metrics = QFontMetricsF(_font(9, False), self._writer)
        widths = {title: max(map(metrics.horizontalAdvance, cells)) / _PIXELS + 1 for title, cells in shown.items()}
        widths = {title: min(width, _WIDEST_CODE) if "SKU" in title else width for title, width in widths.items()}
        widths["Product"] = self._width - sum(width + _GAP for title, width in widths.items() if title != "Product")
        rows: list[list[_Text]] = [[] for _ in range(len(lines) + 1)]
        left = 0.0
        for title, cells in shown.items():
            for at, cell in enumerate(cells):
                is_figure = title in ("Quantity", "Unit cost", "Amount")
                rows[at].append(_Text(cell, left, widths[title], is_muted=at == 0, is_right=is_figure))
            left += widths[title] + _GAP
        return [_Band(rows[0], _INK, 16, _PADDING), *(_Band(row, _RULE, padding=_PADDING) for row in rows[1:])]

    def _ending(self, letter: Letter) -> list[_Band]:
        order, width = letter.order, self._width
        if order.unpriced == len(order.lines):
            total, about = (
                f"{formats.number(sum(line.ordered for line in order.lines))} units in all",
                "Please confirm your prices.",
            )
        else:
            total = f"Total  {formats.money(order.total, letter.shop.currency)}"
            unpriced = f" The total leaves out {formats.counted(order.unpriced, 'line')} without a cost."
            about = "Amounts are without shipping and tax." + unpriced * bool(order.unpriced)
        sums = [_Text(about, 0, width * 0.6, 8, is_muted=True), _Text(total, 0, width, 11, True, is_right=True)]
        notes = [_Band([_Text("Notes", 0, width, 8, is_muted=True)], above=16)] * bool(order.notes)
        return [
            _Band(sums, above=6),
            *notes,
            *(_Band([_Text(line or " ", 0, width)]) for line in order.notes.splitlines()),
        ]

    def _height_of(self, band: _Band) -> float:
        tallest = max((self._laid_out(text, 0)[0].height() for text in band.texts), default=0)
        return band.above + tallest / _PIXELS + 2 * band.padding

    def _laid_out(self, text: _Text, top: float) -> tuple[QRectF, int]:
        """The text's rectangle in pixels, and its flags. A word is broken only if it is wider than its column."""
        metrics = QFontMetricsF(_font(text.size, text.is_bold), self._writer)
        room = QRectF(text.left * _PIXELS, top * _PIXELS, text.width * _PIXELS, 0)
        flags = int(_WRAPPED) | int(Qt.AlignmentFlag.AlignRight if text.is_right else Qt.AlignmentFlag.AlignLeft)
        if metrics.boundingRect(room, flags, text.text).width() > room.width():
            flags |= int(Qt.TextFlag.TextWrapAnywhere)
        room.setHeight(metrics.boundingRect(room, flags, text.text).height())
        return room, flags

    def _draw(self, band: _Band, top: float) -> float:
        painter, bottom = self._painter, top + self._height_of(band)
        for text in band.texts:
            painter.setFont(_font(text.size, text.is_bold))
            painter.setPen(_MUTED if text.is_muted else _INK)
            painter.drawText(*self._laid_out(text, top + band.above + band.padding), text.text)
        if band.rule:
            painter.fillRect(QRectF(0, bottom * _PIXELS, self._width * _PIXELS, _PIXELS / 2), band.rule)
        return bottom


def _font(size: float, is_bold: bool) -> QFont:
    font = QFont("Inter")
    font.setPointSizeF(size)
    font.setWeight(QFont.Weight.DemiBold if is_bold else QFont.Weight.Normal)
    # These features use glyphs that map to no character, such as a raised hyphen in "PO-1", so copied text is wrong.
    for feature in ("calt", "liga", "case"):
        font.setFeature(QFont.Tag(feature), 0)
    return font
