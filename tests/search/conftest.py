import pytest

from enclave.purchasing.desk import open_desk
from tests.search.goods import CATALOGUE, offer


@pytest.fixture
def buyer(agent_on, empty_path):
    """An agent at the open desk of a shop whose suppliers offer the small catalogue."""
    agent = agent_on(empty_path)
    with agent.store.write() as db:
        offer(db, CATALOGUE.items)
        open_desk(db)
    return agent
