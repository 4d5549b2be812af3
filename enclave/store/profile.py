"""What a shop is called and counts in."""

from typing import ClassVar

from enclave.store.access import Document


class Profile(Document, frozen=True):
    key: ClassVar[str] = "profile"

    name: str = "My shop"
    currency: str | None = None
    is_demo: bool = False
    # For purchase orders. No agent is told them.
    address: str = ""
    contact: str = ""
