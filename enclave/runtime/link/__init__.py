"""DuckDB lets one process hold a file. That process serves a local link, and every other one is its client."""
