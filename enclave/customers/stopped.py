"""A summary of the good customers who have lately stopped buying."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from enclave.customers.standings import standings_query
from enclave.store import Reader


@dataclass(frozen=True)
class StoppedBuying:
    count: int
    # What they used to spend in a month, together.
    monthly_spend: Decimal
    # The newest day on which one of them came to count as stopped.
    newest: date


def stopped_buying(db: Reader) -> StoppedBuying | None:
    """Regulars who spent at least as much as the average customer, and have lapsed lately."""
    count, monthly_spend, newest = db.row(
        f"SELECT count(*), sum(monthly_spend), max(lapsed_on) FROM ({standings_query(db)}) WHERE has_stopped"
    )
    return StoppedBuying(count, monthly_spend, newest) if count else None
