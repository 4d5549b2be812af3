import shutil

import pytest

from scripts.planted_shop import Shape, made_up_store, month, plant
from tests.support import set_stock


@pytest.fixture(scope="session")
def made_up(tmp_path_factory):
    """`made_up(shape)` is the path of a store that is built once and never changed."""
    paths = {}

    def path_of(shape):
        if shape not in paths:
            paths[shape] = tmp_path_factory.mktemp("made-up") / "shop.duckdb"
            with made_up_store(paths[shape], shape):
                pass
        return paths[shape]

    return path_of


@pytest.fixture
def shop(made_up, agent_on, tmp_path):
    """`shop()` is an agent on a quiet shop of January to August 2021. `plant` changes August, and `sql` anything."""

    def open_shop(**shape):
        agent = agent_on(
            shutil.copy(made_up(Shape(**{"months": 8, "orders_a_month": 1200} | shape)), tmp_path / "s.duckdb")
        )

        def plant_incident(part, at=7, **factors):
            with agent.store.write() as db:
                plant(db, month(at), part, **factors)

        def sql(statement):
            with agent.store.write() as db:
                return db.rows(statement)

        def sell_out(product_id):
            with agent.store.write() as db:
                set_stock(db, {product_id: 0})

        agent.plant, agent.sql, agent.sell_out = plant_incident, sql, sell_out
        return agent

    return open_shop
