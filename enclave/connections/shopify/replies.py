"""The shapes of Shopify's replies to the operations."""

from datetime import datetime
from decimal import Decimal
from typing import Annotated, Any, Generic, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field
from pydantic.alias_generators import to_camel

N = TypeVar("N")

# "gid://shopify/Order/7" is "7".
Id = Annotated[str, AfterValidator(lambda gid: gid.rpartition("/")[2])]
Money = Annotated[float, BeforeValidator(lambda bag: (bag and bag.get("shopMoney", {}).get("amount")) or 0)]


def gid(kind: str, key: str) -> str:
    return f"gid://shopify/{kind}/{key}"


class Reply(BaseModel, alias_generator=to_camel):
    pass


class Error(Reply):
    message: str = ""
    path: list[str | int] = Field(default_factory=list)
    extensions: dict[str, Any] = Field(default_factory=dict)


class Bucket(Reply):
    currently_available: float
    restore_rate: float


class Cost(Reply):
    requested_query_cost: float = 0
    throttle_status: Bucket | None = None


class Extensions(Reply):
    cost: Cost = Cost()


class Envelope(Reply):
    data: dict[str, Any] | None = None
    errors: list[Error] = Field(default_factory=list)
    extensions: Extensions = Extensions()


class PageInfo(Reply):
    has_next_page: bool = False
    end_cursor: str | None = None


class Nodes(Reply, Generic[N]):
    nodes: list[N]
    page_info: PageInfo = PageInfo()


class Node(Reply):
    id: Id


class Shop(Reply):
    name: str
    iana_timezone: str
    currency_code: str


class Scope(Reply):
    handle: str


class Installation(Reply):
    access_scopes: list[Scope]


class About(Reply):
    shop: Shop
    current_app_installation: Installation


class Count(Reply):
    count: int


class Location(Node):
    name: str


class Totals(Reply):
    orders_count: Count
    products_count: Count
    locations: Nodes[Location]


class Address(Reply):
    name: str | None = None
    address1: str | None = None
    phone: str | None = None
    country: str | None = Field(None, alias="countryCodeV2")
    province_code: str | None = None


class Allocation(Reply):
    allocated_amount_set: Money


class OrderLine(Node):
    sku: str | None
    name: str
    vendor: str | None
    quantity: int
    current_quantity: int
    is_gift_card: bool
    variant: Node | None
    original_unit_price_set: Money
    discount_allocations: list[Allocation]


class RefundLine(Reply):
    quantity: int
    line_item: Node
    subtotal_set: Money
    total_tax_set: Money


class RefundedShipping(Reply):
    subtotal_amount_set: Money
    tax_amount_set: Money


class Refund(Node):
    total_refunded_set: Money
    refund_line_items: Nodes[RefundLine]
    refund_shipping_lines: Nodes[RefundedShipping]


class Order(Node):
    name: str
    processed_at: datetime
    updated_at: datetime
    cancelled_at: datetime | None
    test: bool
    taxes_included: bool
    source_name: str | None
    display_financial_status: str | None
    currency_code: str
    email: str | None
    phone: str | None
    customer: Node | None = None
    billing_address: Address | None
    shipping_address: Address | None
    total_tax_set: Money
    line_items: Nodes[OrderLine]
    refunds: list[Refund]


class OfProduct(Reply):
    product: Node


class OfVariants(Reply):
    variants: Nodes[OfProduct] | None


class OfItem(Reply):
    item: OfVariants


class Levels(Reply):
    inventory_levels: Nodes[OfItem]


class Changed(Reply):
    products: Nodes[Node]
    product_variants: Nodes[OfProduct]
    inventory_items: Nodes[OfVariants]
    locations: Nodes[Levels]


class Option(Reply):
    linked_metafield: object = None


class Product(Node):
    title: str
    handle: str
    vendor: str | None
    product_type: str | None
    status: str
    is_gift_card: bool
    options: list[Option]


class Chosen(Reply):
    name: str
    value: str


class Quantity(Reply):
    quantity: int


class Level(Reply):
    location: Node
    quantities: list[Quantity]


class Amount(Reply):
    amount: float


class InventoryItem(Node):
    tracked: bool
    unit_cost: Amount | None
    inventory_levels: Nodes[Level]


class Variant(Node):
    title: str
    sku: str | None
    price: Decimal
    position: int
    selected_options: list[Chosen]
    product: Product
    inventory_item: InventoryItem


class UserError(Reply):
    message: str
    code: str | None = None


class Result(Reply):
    user_errors: list[UserError]
