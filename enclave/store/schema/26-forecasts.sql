-- Both tables are derived from the orders by enclave/forecasting. At the strict level there is a second run for agents,
-- which is_plain, as it rests on plain cells alone.
CREATE TABLE forecast_runs (
    is_plain BOOLEAN NOT NULL,
    -- Says what the run was made from.
    stamp VARCHAR NOT NULL,
    -- The newest order's day.
    as_of DATE NOT NULL,
    history_days INTEGER NOT NULL,
    window_days INTEGER NOT NULL,
    -- These two, and a record's dispersion and width, give the 95% level: see the view `forecast_weeks`.
    margins FLOAT[] NOT NULL,
    drift FLOAT NOT NULL,
    -- The backtest: how many times it forecast four weeks, the money that then sold, and the errors in money.
    forecasts INTEGER NOT NULL,
    sold DOUBLE NOT NULL,
    error DOUBLE NOT NULL,
    plain_error DOUBLE NOT NULL
);

CREATE TABLE forecast_records (
    product_id VARCHAR NOT NULL,
    is_plain BOOLEAN NOT NULL,
    -- What is expected to have sold after 0 to 52 weeks.
    units FLOAT[] NOT NULL,
    -- The same if the shelf has been empty since the last sale, where that differs.
    units_if_sold_out FLOAT[],
    dispersion FLOAT NOT NULL,
    width FLOAT NOT NULL,
    -- What sold in the last window_days.
    window_days INTEGER NOT NULL,
    window_units DECIMAL(28, 4),
    last_sale DATE,
    average_price DOUBLE,
    -- At least so many bought it in the last year.
    customers INTEGER
);

-- What the operator expects to sell on some days, in place of the forecast. One product's days never overlap.
CREATE TABLE forecast_overrides (
    product_id VARCHAR NOT NULL,
    first_day DATE NOT NULL,
    last_day DATE NOT NULL,
    units DECIMAL(18, 4) NOT NULL,
    note VARCHAR NOT NULL
);
