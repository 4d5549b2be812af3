"""A small catalogue whose names are as awkward as real ones."""

import json
from decimal import Decimal
from itertools import product

from enclave.search import Catalogue, Item


def item(product_id, name, price=10, *, supplier=None, brand=None, category=None, days=None, **attributes):
    attributes = {name: [value] if isinstance(value, str) else value for name, value in attributes.items()}
    price = None if price is None else Decimal(str(price))
    return Item(product_id, product_id, name, supplier, brand, category, price, None, days, False, attributes)


def belts():
    """48 belts: every material, closure and colour, of two brands, at $10 to $57."""
    kinds = product(("leather", "canvas"), ("buckle", "snap", "hook"), ("black", "brown", "red", "navy blue"), (0, 1))
    return [
        item(
            f"B{number:02}",
            f"{('Dunmore Classic', 'Harlan & Finch Dress')[maker]} {material.title()} Belt",
            10 + number,
            supplier=("Acme Trading, Inc.", "Fairholt Wholesale")[number // 2 % 2],
            brand=("Dunmore", "Harlan & Finch")[maker],
            category="Belts",
            days=2 + number % 9,
            material=material,
            closure=closure,
            color=color,
            rating=str(3 + number % 5 / 2),
        )
        for number, (material, closure, color, maker) in enumerate(kinds)
    ]


ODDMENTS = [
    item(
        "M1", 'Voltara 27" Monitor', 300, brand="Voltara", category="Monitors", size="27 inch", ports=["USB-C", "HDMI"]
    ),
    item("M2", 'Voltara 24" Monitor', 150, brand="Voltara", category="Monitors", size="24 inch", ports="HDMI"),
    item("S1", "No Show Socks", category="Socks", size="M"),
    item("S2", "Striped Wool Socks", category="Socks", size="10", material="wool"),
    item("S3", "Under Armour Crew Socks", brand="Under Armour", category="Socks"),
    item("P1", "Non-Stick Frying Pan", category="Kitchen"),
    item("P2", "Can Opener", category="Kitchen"),
    item("P3", "Ceramic Coffee Mug with Lid", category="Kitchen", color="white", material="ceramic"),
    item("P4", "Polka Dot Mug", category="Kitchen", color="coffee", material="stainless steel"),
    item("F1", "Sugar Free Mints", category="Food"),
    item("F2", "Brown Sugar Mints", category="Food"),
    item("F3", "Organic Café Crème Biscuits", category="Food"),
    item("X1", "Air Max 270 Trainers", 120, category="Shoes"),
    item("X2", "Non-Leather Boots", 80, category="Shoes", waterproof="yes"),
    item("X5", "Rust Remover Spray", brand="New Look"),
    item("X6", "Gold Drop Earrings", brand="Only"),
    item("X3", "Baseball Cap", category="Hats"),
    item("X4", "Heart T-Shirt", category="Tops"),
    item("O1", "Desk Organizer", category="Office"),
    item("O2", "Ceiling Fan", 90, category="Office"),
    item("O3", "Keep Out Boys Door Hanger", category="Office"),
    item("O4", "Air Cleaner for up to 10 x 16 Room", 200, category="Office"),
    item("O5", "Surge Protector w/o Phone/Fax Protection", category="Office"),
    item("O6", "Bad Dog Birthday Card", category="Office"),
    item("O7", "Notebook, No. 2 Pencil Included", None, category="Office"),
]

CATALOGUE = Catalogue([*belts(), *ODDMENTS])

MARKETPLACE = Catalogue(
    [
        item("1", "GUESS Women's Block Heel Boots, 3 Strap, 2023 New", brand="GUESS", color="A-black", logo="yes"),
        item("2", "Hope Men's No Tie Waterproof Hiking Boots for Work", brand="Hope", color="Black", closure="Slip On"),
        item("3", "Steel Toe Hiking Boots with Block Sole, 2-Pack Cut Out Laces", color="Need", closure="Tie"),
    ]
)


def offer(db, items):
    columns = ("product_id", "name", "supplier", "brand", "category", "price", "lead_time_days")
    rows = [{name: getattr(each, name) for name in (*columns, "attributes")} for each in items]
    shape = [dict.fromkeys(columns, "VARCHAR") | {"attributes": "MAP(VARCHAR, VARCHAR[])"}]
    db.execute(
        f"INSERT INTO offers BY NAME SELECT unnest(o) FROM unnest(from_json(?, '{json.dumps(shape)}')) t(o)",
        [json.dumps(rows, default=str)],
    )
