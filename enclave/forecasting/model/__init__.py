"""The arithmetic of forecasts, in NumPy. It knows nothing of the store. docs/forecasts.md explains the method."""
