"""The shapes of Shopify's replies to the operations."""

from datetime import datetime
from decimal import Decimal
from typing import Annotated, Any, Generic, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field
from pydantic.alias_generators import to_camel

N = TypeVar("N")

# Keeps only the number of a global id: "gid://shopify/Order/7" becomes "7".
Id = Annotated[str, AfterValidator(lambda gid: gid.rpartition("/")[2])]
Money = Annotated[float, BeforeValidator(lambda bag: (bag and bag.get("shopMoney", {}).get("amount")) or 0)]


def gid(kind: str, key: str) -> str:
    return f"gid://shopify/{kind}/{key}"


class ShopifyReply(BaseModel, alias_generator=to_camel):
    pass


class Error(ShopifyReply):
    message: str = ""
    path: list[str | int] = Field(default_factory=list)
    extensions: dict[str, Any] = Field(default_factory=dict)


class Bucket(ShopifyReply):
    currently_available: float
    restore_rate: float


class Cost(ShopifyReply):
    requested_query_cost: float = 0
    throttle_status: Bucket | None = None


class Extensions(ShopifyReply):
    cost: Cost = Cost()


class Envelope(ShopifyReply):
    data: dict[str, Any] | None = None
    errors: list[Error] = Field(default_factory=list)
    extensions: Extensions = Extensions()


class PageInfo(ShopifyReply):
    has_next_page: bool = False
    end_cursor: str | None = None


class Nodes(ShopifyReply, Generic[N]):
    nodes: list[N]
    page_info: PageInfo = PageInfo()


class Node(ShopifyReply):
    id: Id


class ShopifyShop(ShopifyReply):
    name: str
    iana_timezone: str
    currency_code: str


class AccessScope(ShopifyReply):
    handle: str


class Installation(ShopifyReply):
    access_scopes: list[AccessScope]


class About(ShopifyReply):
    shop: ShopifyShop
    current_app_installation: Installation


class CountReply(ShopifyReply):
    count: int


class Location(Node):
    name: str


class ShopCounts(ShopifyReply):
    orders_count: CountReply
    products_count: CountReply
    locations: Nodes[Location]


class MailingAddress(ShopifyReply):
    name: str | None = None
    address1: str | None = None
    phone: str | None = None
    country: str | None = Field(None, alias="countryCodeV2")
    province_code: str | None = None


class Allocation(ShopifyReply):
    allocated_amount_set: Money


class ShopifyLine(Node):
    sku: str | None
    name: str
    vendor: str | None
    quantity: int
    current_quantity: int
    is_gift_card: bool
    variant: Node | None
    original_unit_price_set: Money
    discount_allocations: list[Allocation]


class ShopifyRefundLine(ShopifyReply):
    quantity: int
    line_item: Node
    subtotal_set: Money
    total_tax_set: Money


class RefundedShipping(ShopifyReply):
    subtotal_amount_set: Money
    tax_amount_set: Money


class ShopifyRefund(Node):
    total_refunded_set: Money
    refund_line_items: Nodes[ShopifyRefundLine]
    refund_shipping_lines: Nodes[RefundedShipping]


class ShopifyOrder(Node):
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
    billing_address: MailingAddress | None
    shipping_address: MailingAddress | None
    total_tax_set: Money
    line_items: Nodes[ShopifyLine]
    refunds: list[ShopifyRefund]


class OfProduct(ShopifyReply):
    product: Node


class OfVariants(ShopifyReply):
    variants: Nodes[OfProduct] | None


class OfItem(ShopifyReply):
    item: OfVariants


class Levels(ShopifyReply):
    inventory_levels: Nodes[OfItem]


class Changed(ShopifyReply):
    products: Nodes[Node]
    product_variants: Nodes[OfProduct]
    inventory_items: Nodes[OfVariants]
    locations: Nodes[Levels]


class ProductOption(ShopifyReply):
    linked_metafield: object = None


class ShopifyProduct(Node):
    title: str
    handle: str
    vendor: str | None
    product_type: str | None
    status: str
    is_gift_card: bool
    options: list[ProductOption]


class Chosen(ShopifyReply):
    name: str
    value: str


class Quantity(ShopifyReply):
    quantity: int


class Level(ShopifyReply):
    location: Node
    quantities: list[Quantity]


class UnitCost(ShopifyReply):
    amount: float


class InventoryItem(Node):
    tracked: bool
    unit_cost: UnitCost | None
    inventory_levels: Nodes[Level]


class Variant(Node):
    title: str
    sku: str | None
    price: Decimal
    position: int
    selected_options: list[Chosen]
    product: ShopifyProduct
    inventory_item: InventoryItem


class UserError(ShopifyReply):
    message: str
    code: str | None = None


class MutationResult(ShopifyReply):
    user_errors: list[UserError]
