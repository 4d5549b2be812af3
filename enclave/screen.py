"""Where an agent last asked the operator to look."""

from typing import ClassVar, Literal

from enclave.orders import Selection
from enclave.store import Document, Topic

View = Literal["overview", "orders", "products", "restock", "analytics", "purchasing", "customers"]


class Screen(Document, frozen=True):
    key: ClassVar[str] = "screen"
    topic: ClassVar[Topic] = Topic.SCREEN

    view: View = "overview"
    orders: Selection | None = None
