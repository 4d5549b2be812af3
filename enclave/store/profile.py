"""The shop's name, currency and contact details."""

from typing import ClassVar

from enclave.store.access import Document


class Profile(Document, frozen=True):
    key: ClassVar[str] = "profile"

    name: str = "My shop"
    currency: str | None = None
    is_demo: bool = False
    # Printed on purchase orders, and never shown to agents.
    address: str = ""
    contact: str = ""
