"""DuckDB's parse tree, and what may stand in it. Nothing here knows which data is private."""
