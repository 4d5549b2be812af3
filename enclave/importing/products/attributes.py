"""A product's other columns, and which of them are known to describe goods."""

import html
import re
from collections.abc import Mapping, Sequence

from enclave.importing import names
from enclave.importing.products import variants
from enclave.importing.products.variants import Cells
from enclave.ingest.batch import EMAIL, EXTRA

Attributes = dict[str, list[str]]

SIZE_OR_COLOUR = re.compile(
    r"size|colou?r|flavou?r|scent|grosse|farbe|taille|couleur|talla|tamano|tamanho|cor|taglia|colore|maat|kleur"
)
_LISTS = re.compile(r"tags?|keywords|materials|colou?rs|sizes|schlagworter|etiquettes|etiquetas|features")
_PROSE = re.compile(r"description|body|beschreibung|descripcion|descricao|descrizione|omschrijving")
_BINARY = re.compile(r"0x[0-9A-Fa-f]{40}|\\x[0-9A-Fa-f]{2}|data:")
_OF_GOODS = re.compile(
    r"((product|item|variant|source|short|long|net|gross)_)?"
    rf"({SIZE_OR_COLOUR.pattern}|{_LISTS.pattern}|({_PROSE.pattern})(_html)?|brand|handle|sku|id|categories|model|style"
    r"|sub_?category|type|material[ei]?|matiere|materiaal|fabric|pattern|finish|fit|gender|age_group|season|collection"
    r"|weight|grams|gewicht|poids|peso|length|width|height|depth|dimensions|volume|capacity|unit|unit_of_measure|uom"
    r"|quantity_per_unit|barcode|ean|upc|gtin|isbn|asin|mpn|origin|country_of_origin|ingredients|allergens|vintage"
    r"|genre|language|format|condition|warranty|rating|average_rating|review_count|rating_count|status"
    r"|discontinued|compare_at_price|sale_price|list_price|retail_price|msrp|rrp)(_(k?g|lbs?|oz|[cm]?m|in|m?l))?"
)
# Here "mobile" or "phone model" describe the goods.
_ABOUT_A_PERSON = re.compile(
    r"(^|_)(e_?mail|courriel|correo|(tele)?phone|telefono?|tel|fax|add?resse?|direccion|contact|kontakt|ansprechpartner"
    r"|customer|client|cliente|kunde|buyer|consignor|owner|(reserved|ordered|sold|held|made)_(for|to)|reserviert_fur)"
    r"(_(name|number|no|address|person|\d))?$"
)


def of(row: Cells) -> Attributes:
    found: Attributes = {name: [row[name]] for name in ("brand", "handle") if name in row}
    for column, value in row.items():
        name = column.removeprefix(EXTRA)
        if name != column and not variants.OPTION_COLUMN.match(name):
            if _PROSE.search(name):
                found["description" if name == "body_html" else name] = [_plain(value)]
            elif not _BINARY.match(value):
                found[name] = several(value, "[,;|]" if _LISTS.fullmatch(name) else "[;|]")
    for name, value in variants.options(row):
        found[option_name(name)] = [value] if "handle" in row else several(value, r"(?<!\\),|\|")
    return {name: values for name, values in found.items() if any(values)}


def option_name(name: str) -> str:
    return names.snake_case(name) or "option"


def describes_goods(name: str) -> bool:
    return bool(_OF_GOODS.fullmatch(name))


def personal(every: Sequence[Mapping[str, list[str]]]) -> set[str]:
    """Those that tell of someone. Descriptions are the shop's public text, and may give its own email."""
    found = set(filter(_ABOUT_A_PERSON.search, {name for each in every for name in each}))
    with_at = ((name, value) for each in every for name, values in each.items() for value in values if "@" in value)
    return found | {name for name, value in with_at if re.search(EMAIL, value) and not _PROSE.search(name)}


def several(text: str, separator: str) -> list[str]:
    values = (value.strip().replace("\\,", ",") for value in re.split(separator, text))
    return list(dict.fromkeys(value for value in values if value))


def _plain(markup: str) -> str:
    return " ".join(html.unescape(re.sub(r"</?[a-zA-Z][^<>]*>|\\n", " ", markup)).split())
