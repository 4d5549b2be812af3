"""Made-up suppliers, with contact details in the ranges that are reserved for fiction."""

from decimal import Decimal

from enclave.inventory import suppliers
from enclave.inventory.suppliers import Supplier
from enclave.store import Writer

AURORA = "Aurora Supply"
SOLSTICE = "Solstice Air"

# Each supplier's contact, lead time in days, minimum order and payment terms.
_Details = dict[str, tuple[str, int, int | None, str]]

# Between them, these supply everything that the shop sells all year, except for Aurora Supply's four products.
REGULAR: _Details = {
    "Birchwood Goods": ("Tessa Elmstow", 10, 500, "Net 30"),
    "Cobalt Components": ("Ravi Penholm", 21, 750, "Net 45"),
    "Dunmore Trading": ("Nora Glenwick", 7, 250, "Net 14"),
    "Eastlake Works": ("Owen Redmere", 12, 400, "Net 30"),
    "Fjord & Field": ("Sigrid Oakdale", 18, 600, "Net 30"),
    "Granite Peak Co.": ("Cole Stanridge", 9, 300, "Net 15"),
    "Harbour Line": ("Lina Westgate", 15, 1000, "Net 60"),
}
_OTHERS: _Details = {
    AURORA: ("Maren Larkfield", 14, None, "Net 30"),
    SOLSTICE: ("Idris Fairholm", 28, 1500, "Prepaid"),
    # The shop has these suppliers' price lists, and has not bought from them yet.
    "Brightwire Trading": ("Joel Ashford", 5, None, "Net 30"),
    "Fairholt Wholesale": ("Petra Millbury", 7, None, "Net 30"),
    "Greenmarch Imports": ("Tomas Dunley", 14, None, "Prepaid"),
    "Hearth & Larder": ("Bea Thornwick", 5, None, "Net 14"),
    "Kestrel Components": ("Anil Brookstow", 7, None, "Net 30"),
    "Meridian Apparel Co": ("Cleo Hartdale", 10, None, "Net 45"),
    "Nodal Office Supply": ("Wes Caldmere", 3, None, "Net 30"),
    "Packwell Direct": ("Rita Bellgate", 3, None, "By card"),
    "Quill & Carton": ("Otto Kingsley", 5, None, "Net 14"),
    "Saddler Row Goods": ("June Northcombe", 10, None, "Net 30"),
    "Timberlane Contract": ("Abel Penridge", 21, None, "Prepaid"),
}
LEAD_TIME_DAYS = {name: days for name, (_, days, _, _) in (REGULAR | _OTHERS).items()}


def add_suppliers(db: Writer) -> None:
    for number, (name, (contact, days, minimum, terms)) in enumerate((REGULAR | _OTHERS).items(), start=1):
        supplier = Supplier(
            name=name,
            lead_time_days=days,
            minimum_order=None if minimum is None else Decimal(minimum),
            contact=contact,
            email=f"orders@{name.split()[0].lower()}.example",
            phone=f"+1 503 555 01{number:02}",
            address=f"{number * 7} Sample Wharf\nExampleton",
            terms=terms,
        )
        suppliers.save(db, supplier, was=name)
