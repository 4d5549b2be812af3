"""Every GraphQL operation that Enclave sends. Amounts are in the shop's currency, never the buyer's."""

VERSION = "2026-10"

_MONEY = "{ shopMoney { amount } }"
_MORE = "pageInfo { hasNextPage endCursor }"
_ADDRESS = "{ name address1 phone countryCodeV2 provinceCode }"
_LINES = f"""{{ {_MORE} nodes {{
    id sku name vendor quantity currentQuantity isGiftCard variant {{ id }}
    originalUnitPriceSet {_MONEY} discountAllocations {{ allocatedAmountSet {_MONEY} }}
}} }}"""
_REFUND_LINES = f"{{ {_MORE} nodes {{ quantity lineItem {{ id }} subtotalSet {_MONEY} totalTaxSet {_MONEY} }} }}"
_ORDER = f"""{{
    id name processedAt updatedAt cancelledAt test taxesIncluded sourceName displayFinancialStatus currencyCode
    email phone customer @include(if: $withCustomers) {{ id }} billingAddress {_ADDRESS} shippingAddress {_ADDRESS}
    totalTaxSet {_MONEY} lineItems(first: 20) {_LINES}
    refunds {{
        id totalRefundedSet {_MONEY} refundLineItems(first: 5) {_REFUND_LINES}
        refundShippingLines(first: 3) {{ nodes {{ subtotalAmountSet {_MONEY} taxAmountSet {_MONEY} }} }}
    }}
}}"""
_OF_ITEM = "variants(first: 1) { nodes { product { id } } }"
_ERRORS = "userErrors { message code }"

SHOP = """query Shop {
    shop { name ianaTimezone currencyCode }
    currentAppInstallation { accessScopes { handle } }
}"""

# It asks for one order to learn whether the app may read any.
TOTALS = """query Totals($orders: String) {
    orders(first: 1) { nodes { id } }
    ordersCount(query: $orders, limit: null) { count }
    productsCount(limit: null) { count }
    locations(first: 250, includeLegacy: true, sortKey: ID) { nodes { id name } }
}"""

ORDERS = f"""query Orders($first: Int!, $after: String, $query: String, $withCustomers: Boolean!) {{
    page: orders(first: $first, after: $after, query: $query, sortKey: UPDATED_AT) {{ {_MORE} nodes {_ORDER} }}
}}"""

ORDER = f"query Order($id: ID!, $withCustomers: Boolean!) {{ order(id: $id) {_ORDER} }}"

ORDER_IDS = f"""query OrderIds($first: Int!, $query: String) {{
    page: orders(first: $first, query: $query, sortKey: ID) {{ {_MORE} nodes {{ id }} }}
}}"""

MORE_LINES = f"""query MoreLines($id: ID!, $after: String) {{
    owner: order(id: $id) {{ page: lineItems(first: 100, after: $after) {_LINES} }}
}}"""

MORE_REFUND_LINES = f"""query MoreRefundLines($id: ID!, $after: String) {{
    owner: refund(id: $id) {{ page: refundLineItems(first: 100, after: $after) {_REFUND_LINES} }}
}}"""

# A product, a variant's price, its cost and its stock each have their own `updated_at`, so all four are searched.
CHANGED = f"""query Changed($first: Int!, $places: Int!, $query: String) {{
    products(first: $first, query: $query) {{ {_MORE} nodes {{ id }} }}
    productVariants(first: $first, query: $query) {{ {_MORE} nodes {{ product {{ id }} }} }}
    inventoryItems(first: $first, query: $query) {{ {_MORE} nodes {{ {_OF_ITEM} }} }}
    locations(first: $places, includeLegacy: true) {{ nodes {{
        inventoryLevels(first: $first, query: $query) {{ {_MORE} nodes {{ item {{ {_OF_ITEM} }} }} }}
    }} }}
}}"""

VARIANTS = f"""query Variants($first: Int!, $places: Int!, $query: String) {{
    page: productVariants(first: $first, query: $query, sortKey: ID) {{ {_MORE} nodes {{
        id title sku price position selectedOptions {{ name value }}
        product {{ id title handle vendor productType status isGiftCard options {{ linkedMetafield {{ key }} }} }}
        inventoryItem {{
            id tracked unitCost {{ amount }}
            inventoryLevels(first: $places) {{
                nodes {{ location {{ id }} quantities(names: ["available"]) {{ quantity }} }}
            }}
        }}
    }} }}
}}"""

SET_PRICES = f"""mutation SetPrices($product: ID!, $variants: [ProductVariantsBulkInput!]!) {{
    result: productVariantsBulkUpdate(productId: $product, variants: $variants) {{ {_ERRORS} }}
}}"""

SET_STOCK = f"""mutation SetStock($key: String!, $item: ID!, $location: ID!, $before: Int!, $units: Int!) {{
    result: inventorySetQuantities(input: {{
        name: "available", reason: "correction",
        quantities: [{{ inventoryItemId: $item, locationId: $location, changeFromQuantity: $before, quantity: $units }}]
    }}) @idempotent(key: $key) {{ {_ERRORS} }}
}}"""

ADJUST_STOCK = f"""mutation AdjustStock(
    $key: String!, $item: ID!, $location: ID!, $before: Int!, $units: Int!, $reason: String!
) {{
    result: inventoryAdjustQuantities(input: {{
        name: "available", reason: $reason,
        changes: [{{ inventoryItemId: $item, locationId: $location, changeFromQuantity: $before, delta: $units }}]
    }}) @idempotent(key: $key) {{ {_ERRORS} }}
}}"""
