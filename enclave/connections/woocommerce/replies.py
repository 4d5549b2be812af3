"""The parts of WooCommerce's replies that Enclave reads."""

import html
from datetime import datetime
from decimal import Decimal
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field

# WordPress stores "&" as "&amp;".
Text = Annotated[str, AfterValidator(html.unescape)]
Price = Annotated[Decimal | None, BeforeValidator(lambda given: None if given == "" else given)]


class Reply(BaseModel, coerce_numbers_to_str=True):
    @classmethod
    def fields(cls) -> str:
        """For the parameter `_fields`, which spares the server the rest."""
        return ",".join(cls.model_fields)


class Site(Reply):
    name: Text = ""
    gmt_offset: float | None = None


class Currency(Reply):
    code: str


class Listed(Reply):
    id: int


class Dated(Listed):
    date_modified_gmt: datetime | None = None


class Child(Listed):
    """A refund or a variation."""

    parent_id: int = 0


class Meta(Reply):
    key: str
    value: object = None


class Address(Reply):
    first_name: str | None = None
    last_name: str | None = None
    address_1: str | None = None
    address_2: str | None = None
    state: str | None = None
    country: str | None = None
    email: str | None = None
    phone: str | None = None


class LineCost(Reply):
    value: float | None = None


class Charge(Reply):
    total: float = 0
    total_tax: float = 0


class OrderLine(Charge):
    id: int
    name: Text
    product_id: int | None = None
    variation_id: int | None = None
    sku: str | None = None
    quantity: float
    subtotal: float = 0
    cost_of_goods_sold: LineCost | None = None


class RefundLine(OrderLine):
    meta_data: list[Meta] = Field(default_factory=list)


class Order(Listed):
    number: str
    status: str
    currency: str | None = None
    date_created: datetime
    date_paid: datetime | None = None
    customer_id: int = 0
    billing: Address = Address()
    shipping: Address = Address()
    line_items: list[OrderLine]
    refunds: list[Listed]


class Refund(Child):
    amount: float
    line_items: list[RefundLine]
    shipping_lines: list[Charge] = Field(default_factory=list)
    fee_lines: list[Charge] = Field(default_factory=list)


class Named(Reply):
    name: Text
    option: Text = ""


class ProductCost(Reply):
    total_value: float | None = None


class Product(Child):
    """Or a variation."""

    name: Text = ""
    type: str = "variation"
    sku: str | None = None
    regular_price: Price = None
    sale_price: Price = None
    manage_stock: Literal["parent"] | bool = False
    stock_quantity: float | None = None
    low_stock_amount: Price = None
    categories: list[Named] = Field(default_factory=list)
    attributes: list[Named] = Field(default_factory=list)
    cost_of_goods_sold: ProductCost | None = None
    variations: list[int] = Field(default_factory=list)
    meta_data: list[Meta] = Field(default_factory=list)


class Problem(Reply):
    message: str


class Updated(Listed):
    error: Problem | None = None


class BatchResult(Reply):
    update: list[Updated] = Field(default_factory=list)
