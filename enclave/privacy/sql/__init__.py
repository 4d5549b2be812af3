"""Parses SQL, and refuses anything but a SELECT made of known parts. Nothing here knows which data is private.

`tree` converts between SQL and DuckDB's parse tree. `vocabulary` lists the allowed parts, and `allowed` checks a tree
against those lists. `growth` refuses a query that would build an enormous value.
"""
