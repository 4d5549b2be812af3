"""The parts of WooCommerce's replies that Enclave reads."""

import html
from datetime import datetime
from decimal import Decimal
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field

# WordPress stores "&" as "&amp;".
Text = Annotated[str, AfterValidator(html.unescape)]
Price = Annotated[Decimal | None, BeforeValidator(lambda given: None if given == "" else given)]


class WooReply(BaseModel, coerce_numbers_to_str=True):
    @classmethod
    def fields(cls) -> str:
        """The value for the query parameter `_fields`, which limits the reply to the fields of this model."""
        return ",".join(cls.model_fields)


class Site(WooReply):
    name: Text = ""
    gmt_offset: float | None = None


class Currency(WooReply):
    code: str


class Listed(WooReply):
    id: int


class Dated(Listed):
    date_modified_gmt: datetime | None = None


class Child(Listed):
    """A refund or a variation."""

    parent_id: int = 0


class Meta(WooReply):
    key: str
    value: object = None


class WooAddress(WooReply):
    first_name: str | None = None
    last_name: str | None = None
    address_1: str | None = None
    address_2: str | None = None
    state: str | None = None
    country: str | None = None
    email: str | None = None
    phone: str | None = None


class LineCost(WooReply):
    value: float | None = None


class Charge(WooReply):
    total: float = 0
    total_tax: float = 0


class WooLine(Charge):
    id: int
    name: Text
    product_id: int | None = None
    variation_id: int | None = None
    sku: str | None = None
    quantity: float
    subtotal: float = 0
    cost_of_goods_sold: LineCost | None = None


class WooRefundLine(WooLine):
    meta_data: list[Meta] = Field(default_factory=list)


class WooOrder(Listed):
    number: str
    status: str
    currency: str | None = None
    date_created: datetime
    date_paid: datetime | None = None
    customer_id: int = 0
    billing: WooAddress = WooAddress()
    shipping: WooAddress = WooAddress()
    line_items: list[WooLine]
    refunds: list[Listed]


class WooRefund(Child):
    amount: float
    line_items: list[WooRefundLine]
    shipping_lines: list[Charge] = Field(default_factory=list)
    fee_lines: list[Charge] = Field(default_factory=list)


class Named(WooReply):
    name: Text
    option: Text = ""


class ProductCost(WooReply):
    total_value: float | None = None


class WooProduct(Child):
    """A product or a variation."""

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


class WooError(WooReply):
    message: str


class Updated(Listed):
    error: WooError | None = None


class BatchResult(WooReply):
    update: list[Updated] = Field(default_factory=list)
