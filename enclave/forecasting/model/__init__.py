"""The forecasting model, in NumPy. It runs no queries. docs/forecasts.md explains the method."""
