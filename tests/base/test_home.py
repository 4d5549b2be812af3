import pytest

from enclave.base import home


@pytest.mark.parametrize("damaged", ['{"paths": ["/shops/a.duck', "[]", '{"paths": [1]}'])
def test_a_damaged_list_of_recent_shops_is_set_aside_and_a_new_one_begun(tmp_path, damaged):
    (home.folder() / "recent.json").write_text(damaged)
    (shop := tmp_path / "shop.duckdb").touch()

    home.remember_store(shop, "Corner Shop")

    assert home.recent_shops() == {shop: "Corner Shop"}
    assert (home.folder() / "recent.damaged").read_text() == damaged
