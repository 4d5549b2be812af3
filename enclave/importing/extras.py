"""Names for the columns that are no field, and which of them look personal."""

import re
from collections.abc import Collection

from enclave.importing import names
from enclave.store import columns

_TAKEN = columns.IDS | columns.PERSONAL | columns.STANDARD["orders"] | columns.STANDARD["customers"] | {"id", "rowid"}
_CODE = re.compile(
    r"(^|_)(id|no|nr|number|nummer|numero|code|codigo|ref|reference|key|zip|plz|cp|sku|ean|upc|gtin|suffix)(_|$)"
    r"|post|zip|phone|tel|fax"
)
_PERSONAL = re.compile(
    r"(^|_)(nom|tel|rue|ip|calle)(_|\d|$)|mail|phone|telefon|mobile|movil|fax|addr|adress|street|strasse|direccion"
    r"|anschrift|nombre|apellido|prenom|(first|last|full|vor|nach|sur|ship|shipping|billing|buyer|customer|client|contact"
    r"|recipient|delivery|user|kunden|source)_?name|buyer$"
)
# Among a product's columns, "mobile" or "phone model" describe the goods.
_ABOUT_A_PERSON = re.compile(
    r"(^|_)(e_?mail|courriel|correo|(tele)?phone|telefono?|tel|fax|add?resse?|direccion|contact|kontakt|ansprechpartner"
    r"|customer|client|cliente|kunde|buyer|consignor|owner|(reserved|ordered|sold|held|made)_(for|to)|reserviert_fur)"
    r"(_(name|number|no|address|person|\d))?$"
)


def column_name(header: str, taken: Collection[str], *, of_orders: bool) -> str:
    """A snake_case name that no column of the store has, and that needs no quotes to be a name."""
    name = names.snake_case(header) or "column"
    if (name in _TAKEN and (of_orders or name != "source")) or name[0].isdigit():
        name = f"source_{name}"
    return next(each for n in range(1, len(taken) + 2) if (each := name if n == 1 else f"{name}_{n}") not in taken)


def is_code(name: str) -> bool:
    """Digits in such a column are not a number."""
    return bool(_CODE.search(name))


def looks_personal(name: str) -> bool:
    return bool(_PERSONAL.search(name))


def is_about_a_person(name: str) -> bool:
    """Whether a column of a product file tells of someone, not of the product."""
    return bool(_ABOUT_A_PERSON.search(name))
