"""What each product is expected to sell. The forecasts are made when the orders change, and kept in the store."""

from enclave.forecasting.refreshing import follow, is_current, make, refresh, save

__all__ = ["follow", "is_current", "make", "refresh", "save"]
