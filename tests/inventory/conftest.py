import pytest

from enclave.store import Profile, Store


@pytest.fixture(scope="session")
def _empty_store(tmp_path_factory):
    path = tmp_path_factory.mktemp("inventory") / "empty.duckdb"
    with Store.create(path, Profile(name="Corner Shop", currency="USD")) as store:
        yield store


@pytest.fixture
def db(_empty_store):
    """A transaction on an empty shop, whose changes are thrown away."""
    with _empty_store.write() as db:
        yield db
        db.cursor.rollback()
        db.cursor.begin()
