"""What Northwind Trading Co. sells: things for desks and for working on the move."""

from dataclasses import dataclass
from decimal import Decimal
from random import Random

from demo.suppliers import AURORA, REGULAR

# For each category, its kinds of product and their usual prices in dollars.
_RANGES = {
    "Audio": {"Earbuds": 59, "Desk Speaker": 79, "USB Microphone": 69, "Headset": 89, "Headphone Stand": 24},
    "Bags": {"Laptop Sleeve": 29, "Commuter Backpack": 89, "Tech Pouch": 22, "Messenger Bag": 74, "Canvas Tote": 26},
    "Drinkware": {"Travel Mug": 24, "Water Bottle": 21, "Pour-Over Set": 44, "Mug Warmer": 27, "Tea Flask": 32},
    "Keyboards & Mice": {"Keyboard": 99, "Wireless Mouse": 39, "Trackball": 64, "Number Pad": 31, "Wrist Rest": 18},
    "Lighting": {"Task Lamp": 58, "Monitor Light": 54, "Ring Light": 42, "Clip Light": 19, "Floor Lamp": 109},
    "Power": {"Wall Charger": 34, "Power Bank": 49, "USB-C Hub": 56, "Braided Cable": 14, "Travel Adapter": 27},
    "Stationery": {"Notebook": 14, "Fountain Pen": 38, "Weekly Planner": 22, "Marker Set": 12, "Desk Tray": 26},
    "Workspace": {"Laptop Stand": 49, "Desk Mat": 32, "Footrest": 44, "Monitor Riser": 62, "Cable Tidy": 13},
}
_BRANDS = ("Alder", "Cairn", "Drift", "Ember", "Juniper", "Kestrel", "Linden", "Meridian", "Slate", "Tern", "Willow")
_COLOURS = ("black", "white", "grey", "navy", "green", "sand")
# Each product's name, category, price and share of Aurora Supply's order lines.
_AURORA_RANGE = (
    ("Nimbus Charging Dock", "Power", 129, 0.36),
    ("Halo Desk Lamp", "Lighting", 99, 0.24),
    ("Borealis Headphones", "Audio", 149, 0.2),
    ("Polaris Monitor Arm", "Workspace", 119, 0.2),
)


@dataclass(frozen=True)
class Product:
    product_id: str
    name: str
    category: str
    supplier: str
    price: Decimal
    unit_cost: Decimal
    pack_size: int
    colour: str
    # Its weight when an order line's product is drawn.
    popularity: float


def make_products(rng: Random) -> list[Product]:
    """Three brands of each kind of product, and Aurora Supply's four best sellers."""
    products: list[Product] = []

    def add(name: str, category: str, supplier: str, dollars: int, popularity: float) -> None:
        price = dollars - Decimal("0.01")
        cost = round(price * Decimal(rng.randint(42, 62)) / 100, 2)
        pack = rng.choice((12, 24) if dollars < 25 else (6, 10, 12) if dollars < 70 else (4, 6))
        sku = f"NW-{1001 + len(products)}"
        products.append(Product(sku, name, category, supplier, price, cost, pack, rng.choice(_COLOURS), popularity))

    for category, kinds in _RANGES.items():
        suppliers = rng.sample(list(REGULAR), 3)
        for kind, dollars in kinds.items():
            for brand, supplier in zip(rng.sample(_BRANDS, 3), suppliers, strict=True):
                price = round(dollars * rng.uniform(0.8, 1.3))
                add(f"{brand} {kind}", category, supplier, price, rng.lognormvariate(0, 0.7))
    for name, category, dollars, popularity in _AURORA_RANGE:
        add(name, category, AURORA, dollars, popularity)
    return products
