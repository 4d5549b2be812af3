"""`enclave import`, as a real process."""

import json

import duckdb

from enclave.base import home as user_folder
from tests.support import enclave


def sales(tmp_path, text="Tag,Erlös\n03/04/2025,20\n"):
    (tmp_path / "sales.csv").write_text(text, encoding="utf-8")
    return tmp_path / "sales.csv"


def revenue(store):
    with duckdb.connect(str(store), read_only=True) as db:
        return db.execute("SELECT sum(revenue) FROM orders").fetchall()[0][0]


def test_a_refusal_leaves_nothing_behind_and_its_flag_settles_it(tmp_path, home):
    store = tmp_path / "shops" / "corner.duckdb"
    refused = enclave("import", sales(tmp_path), "--store", store)
    assert (refused.returncode, "--dates dmy" in refused.stderr, "Traceback" in refused.stderr) == (1, True, False)
    assert not store.parent.exists()
    done = enclave("import", sales(tmp_path), "--store", store, "--dates", "dmy", "--currency", "eur")
    assert (done.returncode, "€20.00" in done.stdout, "3 Apr 2025" in done.stdout) == (0, True, True)
    done = enclave("import", sales(tmp_path, "A,B\n2025-05-01,x\n2025-05-02,1"), "--store", store,
                   "--map", "A=order_date", "--map", "B=amount", "--skip-bad-rows")  # fmt: skip
    assert 'line 2, column "B"' in done.stderr
    assert revenue(store) == 21
    assert not list(home.glob("import-*"))


def test_data_never_goes_into_the_demo(tmp_path, demo_path):
    before = revenue(demo_path)
    assert "is the demo" in enclave("import", sales(tmp_path), "--store", demo_path, "--dates", "dmy").stderr
    user_folder.remember_store(demo_path)
    assert "Made a new shop" in enclave("import", sales(tmp_path), "--dates", "dmy").stdout
    assert (revenue(user_folder.recent_stores()[0]), revenue(demo_path)) == (20, before)


def test_the_command_shows_what_changes_and_a_dry_run_leaves_it_at_that(tmp_path):
    def run(text, *flags):
        (tmp_path / "export.csv").write_text(text)
        done = enclave("import", tmp_path / "export.csv", "--store", tmp_path / "shop.duckdb", *flags)
        return " ".join(done.stdout.split())

    assert "export.csv: Suppliers" in run("Name,Phone\nKiln Co,01 23", "--dry-run", "--as", "suppliers")
    assert not (tmp_path / "shop.duckdb").exists()
    run("SKU,Name,Price,Stock\nA,Mug,10,20", "--counted-on", "2025-03-01")
    sold = run("Order,Date,SKU,Qty,Price\n1,2025-03-02,A,3,10", "--source", "Till")
    assert "Source Till Orders added 1 Orders replaced 0" in sold
    for flags in (["--dry-run"], []):
        assert 'Stock of "Mug": 17 → 9 Price of "Mug": 10.00 → 12.00' in run("SKU,Price,Stock\nA,12,9", *flags)


def test_the_first_skipped_rows_are_printed_and_all_are_in_a_file(tmp_path, home):
    text = "Date,Amount\n" + "2025-01-05,5\n" * 40 + "2025-01-05,lots\n" * 30
    done = enclave("import", sales(tmp_path, text), "--store", tmp_path / "shop.duckdb", "--skip-bad-rows")
    assert (done.stderr.count('"lots"'), str(home / "skipped-rows.txt") in done.stderr) == (20, True)
    assert (home / "skipped-rows.txt").read_text().count('"lots"') == 30


def test_the_command_can_tighten_the_level_of_privacy_but_not_loosen_it(tmp_path):
    def level(store):
        return json.loads(enclave("call", "get_schema", "--store", store).stdout)["level"]

    file, first, second = sales(tmp_path, "Date,Total\n2025-04-03,20\n"), tmp_path / "a.duckdb", tmp_path / "b.duckdb"
    enclave("import", file, "--store", first, "--privacy", "strict")
    assert "Settings" in enclave("import", file, "--store", first, "--privacy", "standard", "--again").stderr
    assert level(first) == "strict"
    enclave("import", file, "--store", second)
    enclave("import", file, "--store", second, "--privacy", "strict", "--dry-run")
    assert level(second) == "standard"
    assert "already imported" in enclave("import", file, "--store", second, "--privacy", "strict").stderr
    assert level(second) == "strict"
