"""Names for the columns that are no field, and what those say of them."""

import re
from collections.abc import Collection

from enclave.importing import names
from enclave.importing.columns.fields import KEEP
from enclave.importing.columns.layouts import Layout
from enclave.store import columns

_TAKEN = columns.IDS | columns.PERSONAL | columns.STANDARD["orders"] | columns.STANDARD["customers"] | {"id", "rowid"}
_CODE = re.compile(
    r"(^|_)(id|no|nr|num|number|nummer|numero|code|cod|codigo|codice|ref|reference|key|plz|cp|cep|cap|sku|ean|upc|gtin"
    r"|suffix)(_|$)|post|zip|phone|tel|fax"
)
_PERSONAL = re.compile(
    r"(^|_)(nom|tel|rue|ip|calle)(_|\d|$)|mail|phone|telefon|mobile|movil|fax|addr|adress|street|strasse|direccion"
    r"|anschrift|endereco|indirizzo|nome|naam|nombre|apellido|prenom|(first|last|full|vor|nach|sur|ship|shipping"
    r"|billing|buyer|customer|client|contact|recipient|delivery|user|kunden|source)_?name|buyer$"
)
_TILL = re.compile(
    "(sales|pos)?(till|register|cashregister|terminal|store|shop|branch|outlet|location|storelocation|kasse|kassen"
    "|filiale|caisse|magasin|boutique|caja|tienda|sucursal|loja|caixa|negozio|cassa|winkel|kassa|filiaal)"
    "(id|no|nr|number|nummer|code|name)?"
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


def till_columns(layout: Layout) -> list[int]:
    """The columns that say where an order was taken. A platform numbers all its tills' orders together."""
    header = enumerate(layout.table.header if layout.kind == "orders" and not layout.platform else ())
    return [index for index, name in header if layout.field_of(index) == KEEP and _TILL.fullmatch(names.key(name))]


def looks_personal(name: str) -> bool:
    return bool(_PERSONAL.search(name))
