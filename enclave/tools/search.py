"""The purchasing desk's search tools."""
