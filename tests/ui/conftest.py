import pytest

from enclave.store import Store


@pytest.fixture
def shop(app_on, empty_path):
    """`shop(fill)` opens the window on a shop of the test's own making."""

    def open_shop(fill):
        with Store(empty_path) as store, store.write() as db:
            fill(db)
        return app_on(empty_path)

    return open_shop
