-- How the shop's platform knows a product, kept from its own product export so that new prices can go back to it.
CREATE TABLE platform_listings (
    product_id VARCHAR NOT NULL,
    -- Such as "Shopify products".
    platform VARCHAR NOT NULL,
    -- The cells that identify the product, under the file's own headers: handle, title, options, id, SKU.
    cells MAP(VARCHAR, VARCHAR) NOT NULL,
    price_column VARCHAR NOT NULL
);
