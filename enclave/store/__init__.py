"""The DuckDB file that holds one shop."""

from enclave.store.access import Document, Reader, Topic, Writer, quote
from enclave.store.file import Store, StoreInUse
from enclave.store.profile import Profile

__all__ = ["Document", "Profile", "Reader", "Store", "StoreInUse", "Topic", "Writer", "quote"]
