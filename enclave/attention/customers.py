"""The alert about good customers who have stopped buying."""

from collections.abc import Iterator

from enclave.attention.alerts import Alert
from enclave.base import formats
from enclave.customers import stopped_buying
from enclave.store import Profile, Reader


def stopped_customers(db: Reader) -> Iterator[Alert]:
    if stopped := stopped_buying(db):
        spend = formats.round_money(stopped.monthly_spend, db.load(Profile).currency)
        yield Alert(
            key="customers",
            facts=(str(stopped.newest),),
            title=f"{formats.counted(stopped.count, 'good customer has', 'good customers have')} stopped buying",
            detail=f"They used to spend about {spend} a month.",
            at_stake=float(stopped.monthly_spend),
            action="Show",
            opens="customers",
            request={"standing": "stopped"},
            tone="warn",
        )
