"""A table's sample as the figures of sales."""

import re
from dataclasses import dataclass

from enclave.importing.columns import extras
from enclave.importing.columns.fields import PRODUCT_FIELDS
from enclave.importing.columns.layouts import Layout
from enclave.importing.columns.samples import Figures, Sample, mostly

# What a header may contain, where it is no usual name.
PRICE_WORD = re.compile(r"pri[cx]e?|preis|preci?o|prezz|prijs|\brate\b|\bmrp\b")
AMOUNT_WORD = re.compile(
    r"amount|\bamt\b|tota+l|revenue|\bsales?\b|turnover|value|spen[dt]|income|earning|\bpaid\b|umsatz|betrag|summe"
    r"|erlos|montant|\bca\b|vente|import[eo]|venta|monto|ingreso|valor|vend[ai]|receita|fat+ura|ricav|incass|bedrag|omzet"
)
COUNT_WORD = re.compile(r"qty|quanti|\bunits\b|pieces|\bsold\b|menge|anzahl|cantidad|unidades|\bqt[dae]+\b|aantal")
TAX_WORD = re.compile(r"tax(?!able)|\b(vat|[csi]?gst|mwst|ust|tva|iva|btw)\b|steuer|impuesto|imposto")
CHARGE_WORD = re.compile(
    TAX_WORD.pattern + r"|ship|freight|postage|deliver|\btips?\b|gratuity|charge|\bfees?\b|versand|trinkgeld|frais"
    r"|\bport\b|envio|propina|frete|gorjeta|spedizione|verzend|fooi"
)
OTHER_MONEY_WORD = re.compile(
    "cost|cogs|kost|cout|custo(?!m)|profit|margin|marge|lucro|discount|rabatt|scont|korting|refund|balance|commis"
    "|budget"
)
_NO_FIGURE_OF_A_SALE = re.compile(
    r"return|cancel|stock|estoque|target|forecast|average|percent|point|weight"
    r"|rating|avalia|score|parcela|instal|unnamed|^column \d"
    r"|\b(buy|avg|index|row|age|edad|idade|year|quarter|month|week|weekday|day|hour|time|jahr|ano|anno|mes|table|size)\b"
)
_WITH_OR_WITHOUT = re.compile(r"\b(with|incl?|inkl|excl?|exkl|ex|after|before|pre|sin|con|sem|com|apres|nach|apos)\b")
_MOST_CHARGES = 4


@dataclass(frozen=True)
class SampledSales:
    layout: Layout
    sample: Sample

    def of(self, field: str) -> Figures:
        return self.sample.figures(self.layout.at(field)) if self.layout.has(field) else ()

    @property
    def pieces(self) -> Figures:
        return self.of("quantity") or [1.0] * len(self.sample.rows)

    @property
    def before_discounts(self) -> Figures:
        return self.of("gross_amount") or times(self.pieces, self.of("unit_price"))

    def unnamed(self) -> list[int]:
        """The columns of numbers that are no field, and whose names do not rule them out as a figure of the sale."""
        words = {at: self.layout.words(at) for at in self._numbers()}
        return [
            at
            for at, text in words.items()
            if not (_is_charge(text) or _NO_FIGURE_OF_A_SALE.search(text))
            and not OTHER_MONEY_WORD.search(re.sub(f"{_WITH_OR_WITHOUT.pattern}.*", "", text))
        ]

    def charges(self) -> list[int]:
        fields = [self.layout.at(field) for field in ("tax", "shipping") if any(self.of(field))]
        return [*fields, *(at for at in self._numbers() if _is_charge(self.layout.words(at)))][:_MOST_CHARGES]

    def groups(self, *fields: str) -> list[list[int]]:
        return self.sample.groups([self.layout.at(field) for field in fields if self.layout.has(field)])

    def is_constant(self, figures: Figures, *, per_piece: bool) -> bool:
        """Whether a product's figure, or its figure per piece, stays the same where its quantity does not."""
        pieces = self.pieces
        filled = {row for row, (figure, count) in enumerate(zip(figures, pieces, strict=False)) if figure and count}
        groups = [[row for row in group if row in filled] for group in self.groups(*PRODUCT_FIELDS, "variant")]
        each = (
            [(figures[row] or 0) / ((pieces[row] or 1) if per_piece else 1) for row in group]
            for group in groups
            if len({abs(pieces[row] or 0) for row in group}) > 1
        )
        return mostly(is_near(min(values), max(values)) for values in each)

    def _numbers(self) -> list[int]:
        free = (at for at in self.layout.free if not extras.is_code(self.layout.words(at).replace(" ", "_")))
        return [at for at in free if any(self.sample.figures(at))]


def times(one: Figures, other: Figures) -> Figures:
    return [None if a is None or b is None else a * b for a, b in zip(one, other, strict=False)]


def is_near(one: float | None, other: float | None, pieces: float | None = 1) -> bool:
    """A price that was rounded to the cent can be half a cent off for each piece."""
    return one is not None and other is not None and abs(one - other) <= 0.011 + 0.005 * abs(pieces or 1)


def _is_charge(words: str) -> bool:
    return bool(CHARGE_WORD.search(words)) and not _WITH_OR_WITHOUT.search(words)
