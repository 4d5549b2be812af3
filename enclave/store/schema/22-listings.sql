-- A product as one platform has it, from that platform's product export or from a connection.
CREATE TABLE platform_listings (
    product_id VARCHAR NOT NULL,
    -- Such as "Shopify".
    platform VARCHAR NOT NULL,
    -- The cells that identify the product in the platform's files, by header. Empty where no file can be made.
    cells MAP(VARCHAR, VARCHAR) NOT NULL,
    -- Empty for a product that has no price of its own, but only holds its variants' stock.
    price_column VARCHAR NOT NULL,
    -- The platform's own prices, as last read or sent.
    price DECIMAL(18, 4),
    sale_price DECIMAL(18, 4),
    -- A new price that is waiting to be sent. The next two are the platform's and the shop's price when it was set.
    new_price DECIMAL(18, 4),
    base_price DECIMAL(18, 4),
    shop_price_before DECIMAL(18, 4),
    -- Whether a file can set its stock. For a connection, see listed_stock.
    takes_stock BOOLEAN DEFAULT false,
    -- The platform's ids for this item and for its parent product. NULL without a connection.
    remote_id VARCHAR,
    family VARCHAR,
    -- Its place among that product's variants.
    position BIGINT
);
