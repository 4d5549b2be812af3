"""Writes imported and synced data to the store.

A producer (the importer or a connection) makes a `Batch`. `comparing` works out what it would change, and `writing`
applies it.
"""
