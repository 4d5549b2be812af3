"""Product names that are kept from agents because they may be personalised, as "Mug for Anna" is."""

from dataclasses import dataclass

from enclave.store import Reader, Topic, Writer


@dataclass(frozen=True)
class WithheldName:
    product_id: str
    name: str


def count(db: Reader) -> int:
    return int(db.value("SELECT count(*) FROM product_records WHERE name_private"))


def withheld(db: Reader, most: int) -> list[WithheldName]:
    sql = "SELECT product_id, name FROM product_records WHERE name_private ORDER BY name, product_id LIMIT ?"
    return db.records(WithheldName, sql, [most])


def set_withheld(db: Writer, product_id: str, is_withheld: bool) -> None:
    db.execute("UPDATE product_records SET name_private = ? WHERE product_id = ?", [is_withheld, product_id])
    db.announce(Topic.PRODUCTS)
