-- enclave/forecasting derives the first two tables from the orders. At the strict privacy level there is a second run
-- for agents, marked is_plain, which uses only the monthly totals that they may see.
CREATE TABLE forecast_runs (
    is_plain BOOLEAN NOT NULL,
    -- A summary of the run's inputs, by which an outdated run is recognised.
    stamp VARCHAR NOT NULL,
    -- The newest order's day.
    as_of DATE NOT NULL,
    history_days INTEGER NOT NULL,
    window_days INTEGER NOT NULL,
    -- These two, and a record's dispersion and width, give the 95% level: see store/forecast_error.py.
    margins FLOAT[] NOT NULL,
    drift FLOAT NOT NULL,
    -- The backtest's results: its number of four-week forecasts, the value of the actual sales, and the absolute errors
    -- of the model and of a plain average, in money.
    forecasts INTEGER NOT NULL,
    sold DOUBLE NOT NULL,
    error DOUBLE NOT NULL,
    plain_error DOUBLE NOT NULL
);

CREATE TABLE forecast_records (
    product_id VARCHAR NOT NULL,
    is_plain BOOLEAN NOT NULL,
    -- The cumulative units that are expected to sell in 0 to 52 weeks.
    units FLOAT[] NOT NULL,
    -- The same, assuming that the product has been out of stock since its last sale. NULL if that makes no difference.
    units_if_sold_out FLOAT[],
    dispersion FLOAT NOT NULL,
    width FLOAT NOT NULL,
    -- What sold in the last window_days.
    window_days INTEGER NOT NULL,
    window_units DECIMAL(28, 4),
    last_sale DATE,
    average_price DOUBLE,
    -- A lower bound on the number of customers who bought it in the last year.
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
