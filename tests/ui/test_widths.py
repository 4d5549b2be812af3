from enclave.ui.table.widths import Need, share

NEEDS = {"id": Need(150, False), "name": Need(400, True), "region": Need(100, True), "extra": Need(100, True)}


def test_the_longest_names_are_cut_first_and_an_id_never():
    assert share(450, NEEDS, ["extra"]) == {"id": 150, "name": 200, "region": 100}


def test_an_extra_column_joins_once_the_names_stay_readable():
    assert "extra" not in share(589, NEEDS, ["extra"])
    assert share(590, NEEDS, ["extra"])["extra"] == 100


def test_spare_room_is_shared_to_the_last_pixel():
    widths = share(1001, NEEDS, ["extra", "one that this shop lacks"])
    assert sum(widths.values()) == 1001
    assert all(widths[name] >= need.width for name, need in NEEDS.items())
