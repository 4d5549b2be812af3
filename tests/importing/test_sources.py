"""Several places take orders, and each numbers its own."""

import pytest

from enclave.base.errors import EnclaveError
from enclave.importing.columns import platforms
from enclave.ingest import sources
from enclave.store import backups

HEADER = "Order,Date,SKU,Qty,Price\n"
WEB = HEADER + "1001,2025-03-13,MUG,1,10\n1002,2025-03-14,MUG,2,10"
TILL = HEADER + "1001,2025-03-13,SOFA,1,500\n1002,2025-03-19,SOFA,1,600"
WEB_LATER = HEADER + "1002,2025-03-14,MUG,2,10\n1003,2025-03-20,MUG,3,10"
SHOPIFY = "Name,Created at,Lineitem quantity,Lineitem price,Lineitem sku\n"
BRANCH = "Receipt,Date,Store,Item,Qty,Amount\n"
NORTH = BRANCH + "1,2025-03-14,North,Loaf,1,4\n2,2025-03-14,North,Bun,4,6"
SOUTH = BRANCH + "1,2025-03-14,South,Loaf,1,4\n2,2025-03-14,South,Bun,2,3"


def orders(importer):
    return dict(importer.rows("SELECT order_id, sum(revenue) FROM orders GROUP BY 1"))


def by_source(importer):
    return dict(importer.rows("SELECT source, sum(revenue) FROM orders GROUP BY 1"))


def change(importer, action, name, *arguments):
    with importer.store.write() as db:
        action(db, sources.find(sources.every(db), name).source_id, *arguments)


class TestNames:
    def test_a_source_is_named_by_the_flag_or_the_platform_or_is_imported(self, importer):
        importer(WEB)(SHOPIFY + "#1,2025-03-01,1,7,MUG")(TILL, source=" Market  stall ")
        assert by_source(importer) == {"Imported": 30, "Shopify": 7, "Market stall": 1100}

    def test_a_name_is_the_same_in_any_letter_case(self, importer):
        assert by_source(importer(WEB, source="Web")(WEB_LATER, source="WEB")) == {"Web": 60}

    def test_each_platform_of_one_import_is_a_source(self, importer):
        importer({"a.csv": WEB, "b.csv": SHOPIFY + "1001,2025-03-13,1,10,MUG"})
        assert orders(importer) == {"1001": 10, "1002": 20, "1001 (Shopify)": 10}

    @pytest.mark.parametrize("name", [" ", "x" * 61, "a\x1bb"])
    def test_a_senseless_name_is_refused(self, importer, name):
        assert "needs a name" in importer.refusal(WEB, source=name)

    def test_a_name_stays_text(self, importer):
        name = 'Jo\'s "till" ? $1 {x}'
        importer(WEB)(TILL, source=name)(TILL, source=name, again=True)
        assert by_source(importer) == {"Imported": 30, name: 1100}

    def test_an_export_with_no_flag_continues_the_source_that_has_its_orders(self, importer):
        assert by_source(importer(WEB, source="Web")(WEB_LATER)) == {"Web": 60}
        assert 'go to "Web"' in importer.notes

    def test_a_platform_is_remembered_as_the_source_that_it_continued(self, importer):
        importer(SHOPIFY + "#1,2025-03-01,1,7,MUG", source="Web")
        importer(SHOPIFY + "#1,2025-03-01,1,7,MUG\n#2,2025-03-02,1,7,MUG")(SHOPIFY + "#3,2025-03-03,1,7,MUG")
        assert by_source(importer) == {"Web": 21}

    def test_a_named_source_never_takes_anothers_orders(self, importer):
        assert by_source(importer(WEB, source="Web")(WEB, source="Outlet")) == {"Web": 30, "Outlet": 30}
        assert "just like these" in importer.notes

    def test_a_file_is_not_counted_twice_for_being_given_a_source(self, importer):
        assert importer(WEB)(WEB, source="Web").revenue == 30

    def test_a_files_own_column_called_source_is_kept_apart(self, importer):
        importer("Date,Amount,Channel,Source\n2025-01-05,5,Web,flyer")
        assert importer.rows("SELECT source, source_source FROM orders") == [("Imported", "flyer")]


class TestSameNumbers:
    def test_another_sources_orders_are_qualified_and_keep_their_ids(self, importer):
        importer(WEB, source="Web")(TILL, source="Till")(WEB_LATER, source="Web")
        importer(TILL.replace("600", "650"), source="Till")
        assert orders(importer) == {"1001": 10, "1002": 20, "1003": 30, "1001 (Till)": 500, "1002 (Till)": 650}

    @pytest.mark.parametrize(
        "other",
        [
            TILL,
            HEADER + "1001,2025-03-13,SOFA,1,10",
            HEADER + "1001,2025-03-15,MUG,1,10",
            HEADER + "1001,2025-03-13,MUG,5,10\n1002,2025-03-14,MUG,7,10",
            "Order,Date,Amount\n1001,2025-03-13,99",
        ],
        ids=["other goods", "the same amount", "another day", "other quantities", "only amounts"],
    )
    def test_orders_that_are_not_recognisably_the_same_are_asked_about(self, importer, other):
        assert '--source "Source 2"' in importer(WEB).refusal(other)
        importer(other, overlap="add")
        assert orders(importer).items() >= {"1001": 10, "1002": 20}.items()
        assert len(orders(importer)) == 2 + other.count("\n")

    def test_another_customer_makes_another_order(self, importer):
        header = "Order,Date,SKU,Qty,Price,Customer ID\n"
        assert "--source" in importer(header + "1,2025-03-13,MUG,1,10,K1").refusal(header + "1,2025-03-13,MUG,1,10,K2")

    def test_the_operator_can_say_that_they_are_the_same(self, importer):
        assert orders(importer(WEB)(TILL, overlap="replace")) == {"1001": 500, "1002": 600}

    def test_corrections_among_unchanged_orders_need_no_question(self, importer):
        same = "".join(f"{n},2025-03-10,MUG,1,10\n" for n in range(4))
        importer(HEADER + same + "7,2025-03-10,MUG,1,10\n8,2025-03-10,MUG,1,10\n9,2025-03-10,MUG,1,10")
        importer(HEADER + same + "7,2025-03-10,MUG,2,10\n8,2025-03-10,MUG,3,10\n9,2025-03-11,MUG,1,10")
        assert (importer.revenue, len(orders(importer))) == (100, 7)

    def test_a_stranger_among_unchanged_orders_is_asked_about_and_can_be_kept(self, importer):
        same = "".join(f"{n},2025-03-10,MUG,1,10\n" for n in range(4))
        importer(HEADER + same + "9,2025-03-10,MUG,1,10").refusal(HEADER + same + "9,2025-03-10,SOFA,1,500")
        assert importer(HEADER + same + "9,2025-03-10,SOFA,1,500", overlap="add").revenue == 550

    def test_cancellations_that_empty_their_orders_need_no_question(self, importer):
        emptied = (
            "Order,Date,SKU,Qty,Price,Status\n1001,2025-03-13,MUG,0,0,cancelled\n1002,2025-03-14,MUG,0,0,cancelled"
        )
        assert orders(importer(WEB)(emptied)) == {"1001": 0, "1002": 0}

    def test_adding_does_not_double_a_later_export(self, importer):
        assert importer(WEB)(WEB_LATER, overlap="add").revenue == 60

    def test_a_second_branch_is_asked_about_once(self, importer):
        assert "another till" in importer(NORTH).refusal(SOUTH)
        importer(SOUTH, overlap="add")(NORTH + "\n3,2025-03-14,North,Bun,1,1")(SOUTH + "\n3,2025-03-14,South,Bun,1,2")
        assert orders(importer) == {"1": 4, "2": 6, "3": 1, "1 (South)": 4, "2 (South)": 3, "3 (South)": 2}

    def test_branches_in_one_import_need_no_question(self, importer):
        importer({"north.csv": NORTH, "south.csv": SOUTH, "north again.csv": NORTH + "\n3,2025-03-15,North,Bun,1,1"})
        assert (importer.revenue, len(orders(importer))) == (18, 5)

    def test_files_that_disagree_about_their_orders_are_asked_about(self, importer):
        files = {"web.csv": WEB, "till.csv": HEADER + "1001,2025-03-13,MUG,5,10\n1002,2025-03-14,MUG,7,10"}
        assert "web.csv and till.csv" in importer.refusal(files)
        assert sorted(orders(importer(files, overlap="add")).values()) == [10, 20, 50, 70]

    def test_two_tills_files_in_one_import_keep_their_orders_apart(self, importer):
        assert sorted(orders(importer({"web.csv": WEB, "till.csv": TILL})).values()) == [10, 20, 500, 600]

    def test_an_order_may_be_cut_in_two_by_the_end_of_a_file(self, importer):
        assert orders(importer({"1.csv": WEB, "2.csv": HEADER + "1002,2025-03-14,CUP,1,5"})) == {"1001": 10, "1002": 25}

    def test_sales_without_ids_meet_only_their_own_sources(self, importer):
        importer("Date,Amount\n2025-03-13,5", source="Stall")(WEB, source="Web")
        importer("Date,Amount\n2025-03-13,8", source="Stall", overlap="replace")
        assert by_source(importer) == {"Stall": 8, "Web": 30}

    def test_an_id_that_looks_qualified_is_not_given_twice(self, importer):
        importer(WEB + "\n1001 (Till),2025-03-01,MUG,1,1")(TILL, source="Till")
        assert orders(importer).items() >= {"1001 (Till)": 1, "1001 (Till, 2)": 500}.items()


class TestNumbersThatStartAgain:
    MONDAY, TUESDAY = "1,2025-04-07,MUG,1,10\n2,2025-04-07,CUP,1,5\n", "1,2025-04-08,MUG,1,10\n"

    @pytest.mark.parametrize("files", [[MONDAY + TUESDAY], [MONDAY, TUESDAY]], ids=["one file", "daily files"])
    def test_each_days_receipts_are_orders_of_their_own(self, importer, files):
        importer({f"{at}.csv": HEADER + rows for at, rows in enumerate(files)})
        importer(HEADER + self.TUESDAY + "2,2025-04-08,CUP,1,5")(HEADER + "1,2025-04-09,MUG,1,10")
        assert orders(importer) == {"1": 10, "2": 5, "1 (2025-04-08)": 10, "2 (2025-04-08)": 5, "1 (2025-04-09)": 10}
        assert importer.column("DISTINCT line_no") == [1]

    def test_the_operator_is_asked_only_the_first_time(self, importer):
        assert "started again" in importer(HEADER + self.MONDAY).refusal(HEADER + self.TUESDAY)
        assert importer(HEADER + self.TUESDAY, overlap="add")(HEADER + "1,2025-04-09,MUG,1,10").revenue == 35

    def test_an_orders_total_is_spread_over_its_own_lines(self, importer):
        importer("Order,Date,SKU,Order Total\n1,2025-04-07,A,10\n1,2025-04-07,B,10\n1,2025-04-08,A,30")
        assert importer.column("amount") == [5, 5, 30]

    def test_rows_without_a_day_belong_to_the_receipt_above(self, importer):
        importer(HEADER + "1,2025-04-07,A,1,1\n1,,B,1,2\n1,2025-04-08,A,1,4\n1,,B,1,8")
        assert orders(importer) == {"1": 3, "1 (2025-04-08)": 12}

    def test_a_till_may_be_named_only_on_a_receipts_first_row(self, importer):
        rows = "1,2025-03-14,North,Loaf,1,4\n1,2025-03-14,,Bun,1,1\n1,2025-03-14,South,Loaf,1,8\n1,2025-03-14,,Bun,1,2"
        assert orders(importer(BRANCH + rows)) == {"1": 5, "1 (South)": 10}

    def test_a_year_and_a_few_days_show_that_the_numbers_start_again(self, importer):
        days = [(n, "2024-12-30") for n in range(1, 50)] + [(n, "2025-01-02") for n in (1, 2)]
        assert len(orders(importer(HEADER + "".join(f"R-{n},{day},A,1,1\n" for n, day in days)))) == 51

    def test_a_few_scattered_numbers_on_two_days_stay_the_files_orders(self, importer):
        days = [(n, "2025-01-01") for n in range(1, 50)] + [(n, "2025-01-02") for n in (7, 49)]
        assert len(orders(importer(HEADER + "".join(f"{n},{day},A,1,1\n" for n, day in days)))) == 49

    def test_one_customers_order_may_span_days(self, importer):
        importer("Order,Date,Amount,Customer ID\n1,2025-04-07,5,K1\n1,2025-04-09,7,K1")
        assert orders(importer) == {"1": 12}

    def test_a_refund_joins_its_order_and_outlasts_an_export_of_sales_alone(self, importer):
        importer(WEB)(HEADER + "1002,2025-03-16,MUG,-1,10")(WEB_LATER)
        assert orders(importer) == {"1001": 10, "1002": 10, "1003": 30}

    def test_a_refund_on_the_day_of_its_sale_leaves_the_sale(self, importer):
        refund = HEADER + "1002,2025-03-14,MUG,-1,10"
        assert orders(importer(WEB)(refund)(refund, again=True)) == {"1001": 10, "1002": 10}


@pytest.mark.parametrize(
    ("columns", "cells"),
    [("Customer ID", "0"), ("Customer", "Walk-in"), ("Customer ID,Customer Name", "1,WALK-IN CUSTOMER")],
)
def test_a_placeholder_is_no_customer(importer, columns, cells):
    importer(f"Order,Date,Amount,{columns}\n1,2025-04-07,5,{cells}")
    assert (importer.column("customer_id"), importer.rows("FROM customers")) == ([None], [])


class TestManaging:
    def test_a_renamed_source_still_gets_its_exports(self, importer):
        change(importer(SHOPIFY + "#1,2025-03-01,1,7,MUG"), sources.rename, "Shopify", "Web shop")
        assert by_source(importer(SHOPIFY + "#2,2025-03-02,1,7,MUG")) == {"Web shop": 14}

    def test_two_sources_cannot_share_a_name(self, importer):
        with pytest.raises(EnclaveError, match="already a source"):
            change(importer(WEB, source="Web")(TILL, source="Till"), sources.rename, "Till", "web")

    def test_a_sources_sales_come_off_its_location(self, importer):
        importer("SKU,Location,Stock,Counted on\nMUG,Shop,5,2025-03-01\nMUG,Depot,50,2025-03-01")(WEB, source="Web")
        change(importer, sources.locate, "Web", "depot")
        assert dict(importer.rows("SELECT location, stock FROM stock_levels")) == {"Shop": 5, "Depot": 47}

    def test_removing_takes_only_what_came_from_there_after_a_backup(self, importer):
        header = "Order,Date,SKU,Qty,Price,Customer ID\n"
        till = header + "1,2025-03-13,MUG,2,10,BOTH\n2,2025-03-13,SOFA,1,500,TILL"
        importer("SKU,Stock,Counted on\nMUG,20,2025-03-01")(header + "1,2025-03-13,MUG,1,10,BOTH", source="Web")
        importer(till, source="Till")
        sources.remove(importer.store, 2)
        assert by_source(importer) == {"Web": 10}
        assert importer.rows("SELECT product_id, stock FROM products") == [("MUG", 19)]
        assert importer.column("customer_id", "customers") == ["BOTH"]
        assert backups.newest_first(importer.store.path)[0].occasion == "removal"
        assert not importer.rows("FROM duckdb_tables() WHERE schema_name = 'undo'"), "no copy of its orders stays"
        assert by_source(importer(till, source="Till")) == {"Web": 10, "Till": 520}


def test_a_layout_that_is_recognised_only_in_a_later_version_stays_in_its_source(importer, monkeypatch):
    week = "Name,Created at,Lineitem quantity,Lineitem price\n#1,2025-01-05,1,10\n"
    with monkeypatch.context() as earlier_version:
        earlier_version.setattr(platforms, "every", list)
        importer(week, columns={"Name": "order_id"})
    importer(week + "#2,2025-01-06,1,5\n")
    assert importer.rows("SELECT source, sum(revenue) FROM orders GROUP BY 1") == [("Imported", 15)]
