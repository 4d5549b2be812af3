"""The log, the meter and the list of tools."""
