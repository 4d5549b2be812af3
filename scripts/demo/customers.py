"""Made-up customers, with contact details in the ranges that are reserved for fiction."""

from dataclasses import dataclass
from random import Random

COUNTRIES = {
    "North America": {"United States": 7, "Canada": 3},
    "EMEA": {"Germany": 5, "United Kingdom": 5, "France": 4, "Netherlands": 3, "Spain": 2, "South Africa": 1},
    "APAC": {"Australia": 4, "Japan": 4, "Singapore": 2, "New Zealand": 1},
    "LATAM": {"Brazil": 5, "Mexico": 4, "Chile": 2},
}
SHARE_OF_ORDERS = {"North America": 0.36, "EMEA": 0.3, "APAC": 0.21, "LATAM": 0.13}

_CUSTOMERS = 4800
_SEGMENTS = {"Consumer": 64, "Small business": 27, "Enterprise": 9}
_GIVEN = """Ada Amir Ana Ben Carla Chen Dara Diego Elena Emil Farah Felix Grace Hana Hugo Ines Ivan Jonas Julia Kai
    Lena Leo Lucia Mara Mateo Mei Nadia Noah Olga Omar Paula Priya Rafael Rosa Sam Sofia Theo Uma Vera Yuki"""
_FAMILY_STARTS = "Ash Bell Brook Cald Dun Elm Fair Glen Hart Kings Lark Mill North Oak Pen Red Stan Thorn West"
_FAMILY_ENDS = "bury combe dale field ford gate holm ley mere ridge stow wick"
_STREETS = ("Example Street", "Sample Road", "Specimen Lane", "Fiction Avenue", "Placeholder Way")


@dataclass(frozen=True)
class Customer:
    customer_id: str
    name: str
    email: str
    phone: str
    address: str
    segment: str
    country: str
    region: str


def pick(rng: Random, weights: dict[str, int] | dict[str, float]) -> str:
    return rng.choices(list(weights), list(weights.values()))[0]


def make_customers(rng: Random) -> list[Customer]:
    families = [start + end for start in _FAMILY_STARTS.split() for end in _FAMILY_ENDS.split()]
    names = [(given, family) for given in _GIVEN.split() for family in families]
    customers = []
    for number, (given, family) in enumerate(rng.sample(names, _CUSTOMERS), start=10001):
        region = pick(rng, SHARE_OF_ORDERS)
        customers.append(
            Customer(
                customer_id=f"C-{number}",
                name=f"{given} {family}",
                email=f"{given}.{family}@example.com".lower(),
                phone=f"+1 {rng.randint(201, 989)} 555 01{rng.randint(0, 99):02}",
                address=f"{rng.randint(1, 240)} {rng.choice(_STREETS)}",
                segment=pick(rng, _SEGMENTS),
                country=pick(rng, COUNTRIES[region]),
                region=region,
            )
        )
    return customers
