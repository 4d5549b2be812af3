"""What can be bought: the shop's own products, and what its suppliers offer."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property, lru_cache

from enclave.base.errors import EnclaveError
from enclave.search.words import key
from enclave.store import Reader
from enclave.store.columns import OWN_SKU

# A longer value counts as a description: its words are searched, but it is never offered as an option.
_LONGEST_VALUE = 60
_LONGEST_PROSE = 2000
_MARKUP = re.compile(r"<[^<>]*>|&#?\w+;|https?://\S+")
_RATING = re.compile(r"(?:(?:average|avg|customer|product|review|star) )*(?:rating|star)")
_BOOKKEEPING = re.compile(
    r"\b(?:id|sku|asin|barcode|gtin|upc|ean|mpn|url|price|cost|tax|taxable|review|rating|inventory|published|status"
    r"|date|seo|description|variant gram)\b|^(?:handle|image|position|stock)$"
)
_YES = {"yes", "true", "y"}

# Products with personalised names are left out, because such a name identifies a customer.
_SOURCES = f"""
    SELECT p.product_id, name, terms.supplier, NULL::VARCHAR AS brand, category, coalesce(cost, price) AS price,
           terms.pack_size, terms.lead_time_days, true AS own, minimum_quantity, supplier_sku, attributes
    FROM agent_products p JOIN buying_terms terms USING (product_id) WHERE NOT name_private AND archived IS NOT TRUE
    UNION ALL
    SELECT product_id, name, supplier, brand, category, price, pack_size, lead_time_days, false, minimum_quantity,
           coalesce(supplier_sku, {OWN_SKU}), attributes
    FROM offers
"""


@dataclass(frozen=True)
class Item:
    # Unique in the catalogue. It is `product_id`, or `product_id@supplier` for an offer whose id another item has too.
    id: str
    product_id: str
    name: str
    supplier: str | None
    brand: str | None
    category: str | None
    # What the shop would pay for one.
    price: Decimal | None
    pack_size: Decimal | None
    lead_time_days: int | None
    # Whether it is one of the shop's products already.
    own: bool
    attributes: Mapping[str, Sequence[str]]
    minimum_quantity: Decimal | None = None
    supplier_sku: str | None = None

    @property
    def is_sold_singly(self) -> bool:
        return max(self.pack_size or 1, self.minimum_quantity or 1) <= 1

    @cached_property
    def rating(self) -> float | None:
        for name, values in self.attributes.items():
            if _is_rating(name) and (number := re.match(r"\d+(?:[.,]\d+)?", values[0])):
                return float(number[0].replace(",", "."))
        return None

    @cached_property
    def facts(self) -> dict[str, Sequence[str]]:
        """Every attribute that a buyer could state, with category, brand and supplier."""
        columns = {"category": self.category, "brand": self.brand, "supplier": self.supplier}
        facts: dict[str, Sequence[str]] = {
            name: short
            for name, values in self.attributes.items()
            if (short := values if _are_facts(name, *values) else [each for each in values if _are_facts(name, each)])
        }
        return facts | {name: [value] for name, value in columns.items() if value}

    @cached_property
    def title(self) -> str:
        """The name's words, with a space at each end so that whole words can be looked for."""
        return f" {key(self.name)} "

    @cached_property
    def text(self) -> str:
        """The words of the title and the facts, except the supplier's name, which does not describe the goods."""
        said = (wording(name, value) for name, values in self.facts.items() if name != "supplier" for value in values)
        return f"{self.title}| {' | '.join(said)} "

    @cached_property
    def prose(self) -> str:
        """The words of descriptions, barcodes and whatever else is recorded but is no fact."""
        rest = [
            value
            for name, values in self.attributes.items()
            if values is not self.facts.get(name) and not _is_rating(name)
            for value in values
            if not _are_facts(name, value)
        ]
        return f" {key(_MARKUP.sub(' ', ' '.join(sorted(rest, key=len)))[:_LONGEST_PROSE])} " if rest else ""


@lru_cache(maxsize=1 << 10)
def _is_rating(attribute: str) -> bool:
    return _RATING.fullmatch(key(attribute)) is not None


@lru_cache(maxsize=1 << 14)
def wording(attribute: str, value: str) -> str:
    """The words by which people ask for a value: "Waterproof: yes" is asked for as "waterproof"."""
    return key(attribute) if key(value) in _YES else key(value)


def fingerprint(db: Reader) -> tuple[object, ...]:
    """A count and a hash of the items, which change whenever any item does."""
    return db.row(f"SELECT count(*), sum(hash(item)) FROM ({_SOURCES}) item")


def all_items(db: Reader) -> list[Item]:
    return _read(db, "true", [])


def find_items(db: Reader, ids: Iterable[str]) -> dict[str, Item]:
    """Those of `ids` that name an item, without building the index. `product_id@supplier` always names its item."""
    ids = list(ids)
    items = _with_ids_like(db, ids)
    named = {_qualified(item): item for item in reversed(items)} | {item.id: item for item in items}
    return {item_id: named[item_id] for item_id in ids if item_id in named}


def get_item(db: Reader, item_id: str) -> Item:
    if item := find_items(db, [item_id]).get(item_id):
        return item
    alike = _with_ids_like(db, [item_id])
    if len(same := [item for item in alike if item_id.lower() in (item.id.lower(), item.product_id.lower())]) == 1:
        return same[0]
    alike = alike or _read(db, "product_id IN (SELECT product_id FROM items WHERE lower(name) = lower(?))", [item_id])
    candidates = [{"product_id": i.id, "name": i.name, "supplier": i.supplier, "price": i.price} for i in alike[:8]]
    if same:
        raise EnclaveError(
            f"Several suppliers offer {item_id!r}. Give one of these ids.", "ambiguous", candidates=candidates
        )
    raise EnclaveError(
        f"No item in the catalogue has the id {item_id[:80]!r}. Use a `product_id` that search_products returned.",
        "not_found",
        **({"candidates": candidates} if candidates else {}),
    )


def _with_ids_like(db: Reader, ids: Sequence[str]) -> list[Item]:
    """The items whose `product_id` is one of the ids, or its part before an "@", in any case."""
    stems = {text[:end] for text in ids for end in range(1, len(text) + 1) if text[end : end + 1] in ("@", "")}
    return _read(db, "lower(product_id) IN (SELECT lower(unnest(?::VARCHAR[])))", [list(stems)]) if stems else []


def _read(db: Reader, condition: str, parameters: Sequence[object]) -> list[Item]:
    # Maps reach Python four times faster as JSON.
    rows = db.rows(
        f"""
        WITH items AS ({_SOURCES})
        SELECT * REPLACE (to_json(attributes) AS attributes) FROM items WHERE {condition}
        ORDER BY product_id, own DESC, supplier, name, price, pack_size
        """,
        parameters,
    )
    sharing: dict[str, list[Item]] = defaultdict(list)
    for (
        product_id,
        name,
        supplier,
        brand,
        category,
        price,
        pack_size,
        lead_time_days,
        own,
        minimum,
        sku,
        recorded,
    ) in rows:
        attributes = {
            attribute: given
            for attribute, values in json.loads(recorded or "{}").items()
            if values and (given := values if all(values) else list(filter(None, values)))
        }
        for attribute in [attribute for attribute in attributes if attribute.lower() == "brand"]:
            stated, *_ = attributes.pop(attribute)
            brand = brand or stated
        details = (name, supplier, brand, category, price, pack_size, lead_time_days, own, attributes, minimum, sku)
        sharing[product_id].append(Item(product_id, product_id, *details))
    return [item for items in sharing.values() for item in (items if len(items) == 1 else _with_unique_ids(items))]


def _with_unique_ids(items: list[Item]) -> list[Item]:
    """Gives items that share a `product_id` their own ids.

    The shop's own product keeps the plain id, and is merged with the offer of its own supplier.
    """
    own = items.pop(0) if items[0].own else None
    theirs = [offer for offer in items if own and (offer.supplier or "").lower() == (own.supplier or "").lower()]
    if own and theirs:
        items.remove(usual := next((offer for offer in theirs if offer.price == own.price), theirs[0]))
        attributes = {**own.attributes, **usual.attributes}
        own = replace(
            own, brand=usual.brand or own.brand, category=usual.category or own.category, attributes=attributes
        )
    seen: Counter[str] = Counter()
    offers = []
    for offer in items:
        seen[qualified := _qualified(offer)] += 1
        offers.append(replace(offer, id=qualified if seen[qualified] == 1 else f"{qualified}#{seen[qualified]}"))
    return [own, *offers] if own else offers


def _qualified(item: Item) -> str:
    return f"{item.product_id}@{item.supplier or 'unknown'}"


@lru_cache(maxsize=1 << 14)
def _are_facts(attribute: str, *values: str) -> bool:
    is_short = all(len(value) <= _LONGEST_VALUE and "://" not in value and "</" not in value for value in values)
    return is_short and not _is_rating(attribute) and not _BOOKKEEPING.search(key(attribute))
