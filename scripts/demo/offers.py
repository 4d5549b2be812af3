"""The demo's supplier price lists: invented goods for a general shop and its office, as untidy as real lists."""

import json
from dataclasses import dataclass
from random import Random

from enclave.store import Topic, Writer

OFFERS = 10_000


@dataclass(frozen=True)
class Goods:
    """One kind of item. Here and in `Department`, a list of words is written as one text with commas."""

    nouns: str
    category: str
    lowest_price: float
    highest_price: float
    # Each attribute's values, commonest first. Where its name ends in "+", an item may have two of them.
    attributes: dict[str, str]
    packs: tuple[int, ...] = (1,)
    # How many of the offers are of this kind, relative to the other kinds.
    weight: int = 2


@dataclass(frozen=True)
class Department:
    code: str
    suppliers: str
    brands: str
    goods: tuple[Goods, ...]


COLOURS = "black, white, grey, navy, green, red, blue, beige"
LEATHER_COLOURS = "black, brown, tan, burgundy, navy, olive"
SIZES = "small, medium, large, extra large"
WOODS = "oak, walnut, bamboo, birch, laminate"

# fmt: off
DEPARTMENTS = (
    Department("TEC", "Brightwire Trading, Nodal Office Supply, Kestrel Components",
               "Voltara, Pixelwright, Orbix, Lumeno, Quantic Bay, Zentek, Hexley, Norvue", (
        Goods("Monitor, Display Monitor", "Monitors", 95, 890, {
            "screen size": "27 inch, 24 inch, 32 inch, 34 inch", "resolution": "1080p, 1440p, 4K",
            "panel": "IPS, VA, OLED", "ports+": "HDMI, DisplayPort, USB-C"}, weight=4),
        Goods("Docking Station, Laptop Dock", "Docks", 39, 320, {
            "connection": "USB-C, Thunderbolt, USB-A", "charging": "65 W, 85 W, 100 W",
            "ports+": "HDMI, DisplayPort, Ethernet", "color": "grey, black, silver"}, weight=3),
        Goods("Keyboard", "Keyboards", 14, 190, {
            "connection+": "wireless, wired, Bluetooth", "switches": "membrane, mechanical, scissor",
            "layout": "full size, tenkeyless, split", "color": "black, white, grey"}),
        Goods("Mouse", "Mice", 8, 110, {
            "connection+": "wireless, wired, Bluetooth", "grip": "right-handed, ambidextrous, vertical",
            "color": "black, white, grey, blue"}),
        Goods("Headset, Headphones", "Audio", 19, 340, {
            "connection+": "wireless, wired, Bluetooth", "fit": "over-ear, on-ear, in-ear",
            "features+": "microphone, noise cancelling, foldable", "color": COLOURS}),
        Goods("Webcam", "Cameras", 22, 210, {
            "resolution": "1080p, 720p, 4K", "features+": "microphone, autofocus, privacy shutter"}, weight=1),
        Goods("Label Printer, Receipt Printer", "Printers", 55, 420, {
            "connection+": "wired, wireless, Bluetooth", "printing": "thermal, inkjet, laser"}, weight=1),
        Goods("Barcode Scanner", "Scanners", 24, 280, {
            "connection+": "wired, wireless, Bluetooth", "mount": "handheld, countertop"}, weight=1),
        Goods("Cable, Charging Cable", "Cables", 3, 32, {
            "connection": "USB-C, HDMI, Ethernet, USB-A", "length": "1 m, 2 m, 3 m, 5 m",
            "color": "black, white, grey"}, (1, 5, 10)),
    )),
    Department("FUR", "Nodal Office Supply, Timberlane Contract, Fairholt Wholesale",
               "Ardwick, Stellan, Formhaus, Oakhurst & Vale, Ergonova, Tilden, Marlowe Works", (
        Goods("Desk, Office Desk, Writing Desk", "Desks", 110, 980, {
            "material": WOODS, "height": "fixed, electric standing, manual standing",
            "width": "120 cm, 140 cm, 160 cm, 180 cm", "features+": "cable tray, drawers, casters"}, weight=4),
        Goods("Office Chair, Task Chair, Chair", "Chairs", 65, 820, {
            "material": "mesh, fabric, leather, plastic", "color": COLOURS,
            "features+": "lumbar support, armrests, headrest, casters"}, weight=4),
        Goods("Shelf, Shelving Unit, Bookcase", "Shelving", 28, 360, {
            "material": "steel, " + WOODS, "mount": "freestanding, wall-mounted", "width": "60 cm, 80 cm, 120 cm"}),
        Goods("Filing Cabinet, Storage Cabinet", "Cabinets", 70, 460, {
            "material": "steel, laminate, oak", "color": "grey, white, black", "features+": "lock, casters"}, weight=1),
        Goods("Lamp, Floor Lamp, Table Lamp", "Lighting", 15, 190, {
            "material": "steel, brass, plastic, bamboo", "light": "warm, daylight, dimmable", "color": COLOURS}),
    )),
    Department("ACC", "Saddler Row Goods, Fairholt Wholesale, Meridian Apparel Co",
               "Harlan & Finch, Coppergate, Wrenfield, Dunmore, Tannery Nine, Bellweather, Ostrava Lane", (
        Goods("Belt, Dress Belt, Casual Belt", "Belts", 9, 120, {
            "material": "leather, canvas, suede, nylon", "closure+": "buckle, snap, ratchet, D-ring, hook",
            "color": LEATHER_COLOURS, "size+": SIZES}, (1, 1, 6), weight=5),
        Goods("Wallet, Card Holder", "Wallets", 8, 110, {
            "material": "leather, canvas, cork, aluminium", "closure": "zip, snap, magnetic",
            "color": LEATHER_COLOURS}, (1, 6)),
        Goods("Backpack, Tote Bag, Messenger Bag", "Bags", 14, 210, {
            "material": "canvas, nylon, leather, polyester", "closure+": "zip, buckle, drawstring, magnetic",
            "color": COLOURS, "features+": "laptop sleeve, waterproof, bottle pocket"}, weight=3),
        Goods("Scarf, Beanie, Gloves", "Winter Accessories", 7, 75, {
            "material+": "wool, cotton, cashmere, acrylic", "pattern": "plain, striped, checked",
            "color": COLOURS}, (1, 6, 12)),
        Goods("T-Shirt, Polo Shirt, Hoodie", "Tops", 6, 68, {
            "material+": "cotton, polyester, linen", "fit": "regular, slim, relaxed", "color": COLOURS,
            "size+": SIZES}, (1, 6, 12), weight=3),
        Goods("Apron", "Workwear", 8, 64, {
            "material": "cotton, denim, canvas, linen", "color": COLOURS}, (1, 5), weight=1),
    )),
    Department("STA", "Nodal Office Supply, Quill & Carton, Packwell Direct",
               "Inkwright, Papyra, Foldline, Scrivena, Boxwell, Marginalia", (
        Goods("Notebook, Journal", "Notebooks", 2, 28, {
            "paper size": "A5, A4, A6", "ruling": "lined, dotted, blank, squared",
            "cover": "softcover, hardcover, spiral", "color": COLOURS}, (1, 5, 10), weight=3),
        Goods("Pen, Marker", "Pens", 0.6, 24, {
            "ink": "ballpoint, gel, permanent, erasable", "tip": "fine, medium, broad",
            "color": "black, blue, red, green"}, (10, 12, 50)),
        Goods("Printer Paper, Card Stock", "Paper", 4, 26, {
            "paper size": "A4, Letter, A3", "weight": "80 gsm, 100 gsm, 160 gsm",
            "finish": "matte, glossy"}, (1, 5), weight=1),
        Goods("Shipping Box, Gift Box, Mailer", "Packaging", 0.4, 6, {
            "material": "cardboard, kraft, recycled paper", "size": SIZES, "color": "brown, white, black"}, (25, 50)),
        Goods("Packing Tape, Masking Tape", "Tape", 1, 9, {
            "width": "48 mm, 24 mm, 72 mm", "color": "clear, brown, white"}, (6, 12, 36), weight=1),
    )),
    Department("HOM", "Fairholt Wholesale, Hearth & Larder, Greenmarch Imports",
               "Kilnworth, Emberly, Casa Verano, Nordhem, Willowmere, Pellam", (
        Goods("Mug, Cup, Tumbler", "Drinkware", 2.5, 26, {
            "material": "ceramic, glass, stainless steel, enamel", "capacity": "350 ml, 250 ml, 500 ml",
            "color": COLOURS, "features+": "dishwasher safe, lid, insulated"}, (1, 6, 12), weight=3),
        Goods("Water Bottle, Flask", "Bottles", 5, 42, {
            "material": "stainless steel, plastic, glass", "capacity": "500 ml, 750 ml, 1 l", "color": COLOURS,
            "features+": "insulated, straw, dishwasher safe"}, (1, 12)),
        Goods("Candle", "Candles", 3, 38, {
            "scent+": "vanilla, cedar, lavender, citrus, unscented", "wax": "soy, beeswax, paraffin"}, (6, 12)),
        Goods("Towel, Tea Towel, Throw Blanket", "Textiles", 4, 85, {
            "material": "cotton, linen, wool, microfibre", "pattern": "plain, striped, checked",
            "color": COLOURS}, (1, 4)),
        Goods("Storage Basket, Storage Bin", "Storage", 5, 55, {
            "material": "plastic, seagrass, wire, felt", "size": SIZES, "features+": "lid, handles, stackable"}),
        Goods("Kettle, Coffee Maker", "Appliances", 18, 260, {
            "material": "stainless steel, glass, plastic", "capacity": "1 l, 1.5 l, 2 l",
            "color": "silver, black, white, red"}, weight=1),
    )),
    Department("PAN", "Hearth & Larder, Greenmarch Imports",
               "Alto Verde, Morning Ledger, Thistledown, Cacao Norte, Two Herons", (
        Goods("Coffee, Espresso Coffee", "Coffee", 5, 34, {
            "roast": "medium, dark, light", "grind": "whole bean, ground, pods", "weight": "250 g, 500 g, 1 kg",
            "origin": "Colombia, Ethiopia, Brazil, Kenya", "labels+": "organic, fair trade, decaf"}, (6, 12)),
        Goods("Tea", "Tea", 2.5, 22, {
            "flavour": "breakfast, earl grey, peppermint, chamomile, jasmine", "form": "sachets, loose leaf",
            "labels+": "organic, fair trade, decaf"}, (6, 12)),
        Goods("Chocolate Bar, Biscuits, Granola", "Snacks", 1.2, 9, {
            "flavour": "hazelnut, sea salt, orange, almond, ginger",
            "labels+": "organic, vegan, gluten free"}, (12, 24)),
    )),
)
# fmt: on

SERIES = (
    "Alder, Aspen, Atlas, Avalon, Beacon, Bramble, Cairn, Calder, Cascade, Cove, Delta, Drift, Ember, Fable, Fjord, "
    "Garnet, Halden, Harbor, Haven, Isla, Juniper, Keel, Larch, Linden, Lyric, Mesa, Mistral, Nimbus, Onyx, Orchard, "
    "Pioneer, Quarry, Ridge, Rowan, Sable, Sierra, Solstice, Summit, Tarn, Tundra, Vantage, Verve, Wharf, Zephyr"
)
PRAISE = "Classic, Essential, Premium, Everyday, Heritage, Studio, Pro, Signature, Compact, Deluxe"
TITLES = (
    "{brand} {series} {facts} {noun}",
    "{brand} {series} {praise} {noun}, {facts}",
    "{series} {facts} {noun} by {brand}",
    "{praise} {facts} {noun} - {series}",
    "{brand} {noun} {series} {model} ({facts})",
)


def add_offers(db: Writer, seed: int) -> None:
    """Fills `offers`. The same seed gives the same items."""
    rng = Random(seed)
    kinds = [(department, goods) for department in DEPARTMENTS for goods in department.goods]
    drawn = rng.choices(range(len(kinds)), [goods.weight for _, goods in kinds], k=OFFERS)
    offers = [_offer(rng, number, *kinds[kind]) for number, kind in enumerate(sorted(drawn), start=10_001)]
    db.execute(
        """
        INSERT INTO offers BY NAME
        SELECT unnest(offer) FROM unnest(from_json(?, '[{
            "product_id": "VARCHAR", "name": "VARCHAR", "supplier": "VARCHAR", "brand": "VARCHAR",
            "category": "VARCHAR", "price": "DECIMAL(18, 4)", "pack_size": "INTEGER", "lead_time_days": "INTEGER",
            "attributes": "MAP(VARCHAR, VARCHAR[])"
        }]')) AS offers(offer)
        """,
        [json.dumps(offers)],
    )
    db.announce(Topic.OFFERS)


def _offer(rng: Random, number: int, department: Department, goods: Goods) -> dict[str, object]:
    attributes = _attributes(rng, goods)
    brand = rng.choice(_listed(department.brands))
    name = _title(rng, goods, brand, attributes)
    # From 0 to 1. A better item costs more and is rated higher.
    grade = rng.betavariate(1.6, 2.2)
    if rng.random() < 0.85:
        attributes["rating"] = [f"{min(5.0, rng.gauss(3.7 + grade, 0.35)):.1f}"]
    return {
        "product_id": f"{department.code}-{number}",
        "name": name,
        "supplier": rng.choice(_listed(department.suppliers)),
        "brand": brand if brand in name or rng.random() < 0.7 else None,
        "category": goods.category,
        "price": _price(rng, goods.lowest_price * (goods.highest_price / goods.lowest_price) ** grade),
        "pack_size": rng.choice(goods.packs),
        "lead_time_days": rng.choice((2, 3, 3, 5, 5, 7, 10, 14, 21, None)),
        "attributes": attributes,
    }


def _attributes(rng: Random, goods: Goods) -> dict[str, list[str]]:
    attributes = {}
    for name, choices in goods.attributes.items():
        if rng.random() < 0.88:
            values = _listed(choices)
            count = 2 if name.endswith("+") and rng.random() < 0.3 else 1
            drawn = rng.choices(values, [1 / (rank + 2) for rank in range(len(values))], k=count)
            attributes[name.rstrip("+")] = list(dict.fromkeys(drawn))
    return attributes


def _title(rng: Random, goods: Goods, brand: str, attributes: dict[str, list[str]]) -> str:
    """Like a real title, it mentions only some of the item's attributes."""
    facts = [values[0] for values in attributes.values()][: rng.randint(1, 2)]
    title = rng.choice(TITLES).format(
        brand=brand,
        series=rng.choice(_listed(SERIES)),
        praise=rng.choice(_listed(PRAISE)),
        noun=rng.choice(_listed(goods.nouns)),
        model=f"{rng.choice('KMRTVX')}{rng.randrange(10, 100)}0",
        facts=" ".join(fact.title() if fact[0].islower() else fact for fact in facts),
    )
    return " ".join(title.replace("()", "").split()).rstrip(",")


def _price(rng: Random, worth: float) -> float:
    return round(worth, 2) if worth < 10 else round(round(worth) - rng.choice((0, 0.01, 0.05, 0.5)), 2)


def _listed(values: str) -> list[str]:
    return values.split(", ")
