"""The DuckDB file that holds one shop."""

from enclave.store.access import Document, Reader, Topic, Writer, literal, literals, quote
from enclave.store.connection import StoreDamaged, StoreInUse
from enclave.store.file import Store
from enclave.store.held_file import StoreDisplaced
from enclave.store.profile import Profile

__all__ = [
    "Document",
    "Profile",
    "Reader",
    "Store",
    "StoreDamaged",
    "StoreDisplaced",
    "StoreInUse",
    "Topic",
    "Writer",
    "literal",
    "literals",
    "quote",
]
