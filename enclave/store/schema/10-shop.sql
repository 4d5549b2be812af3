-- Settings and other small states, one JSON document for each key.
CREATE TABLE documents (key VARCHAR PRIMARY KEY, body JSON NOT NULL);

-- An import adds a column to orders or customers for each other column of its files.
CREATE TABLE orders (
    order_id VARCHAR,
    line_no INTEGER,
    order_date DATE NOT NULL,
    customer_id VARCHAR,
    region VARCHAR,
    country VARCHAR,
    channel VARCHAR,
    status VARCHAR NOT NULL,
    product_id VARCHAR,
    product VARCHAR,
    category VARCHAR,
    supplier VARCHAR,
    quantity DECIMAL(18, 4),
    unit_price DECIMAL(18, 4),
    -- As a third DECIMAL factor, it would make quantity * unit_price * (1 - discount) overflow at 10,000.
    discount DOUBLE,
    amount DECIMAL(18, 4) NOT NULL,
    revenue DECIMAL(18, 4) NOT NULL,
    cost DECIMAL(18, 4),
    -- Columns that start with an underscore are Enclave's own. For this one, see masks.py.
    _crowd HUGEINT,
    source VARCHAR DEFAULT 'Imported',
    -- The source's own number for the order, where order_id had to be qualified.
    _number VARCHAR,
    -- The till or branch that took the order, where its source has several.
    _till VARCHAR,
    -- The import that last wrote the line.
    _import INTEGER
);

CREATE TABLE customers (
    customer_id VARCHAR NOT NULL,
    name VARCHAR,
    email VARCHAR,
    phone VARCHAR,
    address VARCHAR,
    segment VARCHAR,
    country VARCHAR,
    region VARCHAR
);

-- Which columns the operator shares with agents. A column without a row follows the defaults in columns.py.
CREATE TABLE column_sharing (relation VARCHAR, name VARCHAR, shared BOOLEAN NOT NULL, PRIMARY KEY (relation, name));

-- The table behind the view `products`, which adds the stock and the quantity on order.
CREATE TABLE product_records (
    product_id VARCHAR PRIMARY KEY,
    name VARCHAR NOT NULL,
    category VARCHAR,
    supplier VARCHAR,
    price DECIMAL(18, 4),
    unit_cost DECIMAL(18, 4),
    reorder_level DECIMAL(18, 4),
    -- On order according to an imported file, with no restock order here.
    ordered_elsewhere DECIMAL(18, 4),
    lead_time_days INTEGER,
    pack_size DECIMAL(18, 4),
    attributes MAP(VARCHAR, VARCHAR[]),
    -- False for a product known only from order lines.
    listed BOOLEAN NOT NULL DEFAULT true,
    -- The name may be personalised ("Mug for Anna"), so agents see the id in its place.
    name_private BOOLEAN NOT NULL DEFAULT false,
    -- The price was typed or approved in Enclave, and has not been sent to a platform yet.
    price_unexported BOOLEAN NOT NULL DEFAULT false,
    -- The product that a variant belongs to.
    parent VARCHAR,
    -- False for postage, fees and the like, which have no stock.
    is_goods BOOLEAN DEFAULT true,
    archived BOOLEAN DEFAULT false,
    -- The price that was derived from order lines. While `price` equals it, it may reveal what one customer paid.
    price_from_orders DECIMAL(18, 4),
    minimum_quantity DECIMAL(18, 4),
    supplier_sku VARCHAR
);

-- The lines of the suppliers' price lists.
CREATE TABLE offers (
    product_id VARCHAR NOT NULL,
    name VARCHAR NOT NULL,
    supplier VARCHAR,
    brand VARCHAR,
    category VARCHAR,
    price DECIMAL(18, 4),
    pack_size DECIMAL(18, 4),
    lead_time_days INTEGER,
    attributes MAP(VARCHAR, VARCHAR[]),
    minimum_quantity DECIMAL(18, 4),
    -- Set only where the price list has both the shop's SKU and the supplier's.
    supplier_sku VARCHAR
);
