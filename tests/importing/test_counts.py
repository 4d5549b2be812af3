"""Stock counts in files, and the work done here that they meet."""

from datetime import date, timedelta
from decimal import Decimal

import pytest

from enclave.base import clock
from enclave.inventory import BY_HAND, edit, movements
from enclave.inventory.reverting import revert
from tests.inventory.shops import order, receive

COUNT = "SKU,Name,Stock,Counted on\nMUG,Mug,20,2025-03-13"
SALES = """
    Order,Date,SKU,Qty,Price,Status
    1,2025-03-13,MUG,1,10,completed
    2,2025-03-14,MUG,2,10,completed
    3,2025-03-14,MUG,4,10,pending
    4,2025-03-15,MUG,8,10,cancelled
    5,2025-03-15,MUG,16,10,returned
    6,2025-03-16,MUG,-1,10,completed"""
PLACES = "SKU,Name,Location,Stock,Counted on\nMUG,Mug,Shop,5,2025-03-13\nMUG,Mug,Depot,100,2025-03-13"
PRODUCT = "SKU,Name,Price,Cost,Stock\nMUG,Mug,10,4,4"


def levels(importer):
    return dict(importer.rows("SELECT location, stock FROM stock_levels WHERE product_id = 'MUG'"))


def differences(importer):
    return [(each.figure, each.before, each.after, each.work) for each in importer.plan.comparison.differences]


@pytest.mark.parametrize("files", [(COUNT, SALES), (SALES, COUNT), ({"count.csv": COUNT, "sales.csv": SALES},)])
def test_stock_is_the_count_less_what_sold_on_later_days(importer, files):
    for each in files:
        importer(each)
    assert (importer.column("stock", "products"), levels(importer)) == ([15], {"Main": 15})


def test_a_count_without_a_day_is_todays_unless_one_is_given(importer):
    assert levels(importer(SALES)("SKU,Stock\nMUG,20", counted_on=date(2025, 3, 14))) == {"Main": 21}
    assert levels(importer("SKU,Stock\nMUG,20")) == {"Main": 20}
    assert "still to come" in importer("SKU,Stock\nMUG,1", counted_on=clock.today() + timedelta(1)).notes


def test_an_older_count_changes_nothing_and_says_so(importer):
    assert levels(importer(COUNT)("SKU,Stock,Counted on\nMUG,3,2025-01-01")) == {"Main": 20}
    assert "newer counts" in importer.notes


def test_of_daily_counts_the_newest_stands(importer):
    header = "SKU,Stock,Counted on\n"
    assert levels(importer({"a.csv": header + "MUG,3,2025-03-02", "b.csv": header + "MUG,9,2025-03-01"})) == {"Main": 3}


class TestLocations:
    def test_counting_one_leaves_the_others_and_sales_come_off_the_main_one(self, importer):
        importer(PLACES)(SALES)("SKU,Location,Stock\nMUG,depot,90")
        assert (levels(importer), importer.column("stock", "products")) == ({"Shop": 0, "Depot": 90}, [90])

    def test_the_main_one_can_be_chosen(self, importer):
        assert '"Shop" or "Depot"' in importer.refusal(PLACES, main_location="Attic")
        assert levels(importer(PLACES, main_location="depot")(SALES)) == {"Depot": 95, "Shop": 5}

    def test_a_sale_comes_off_wherever_the_product_is_kept(self, importer):
        importer("SKU,Location,Stock,Counted on\nCUP,A-1,7,2025-03-13\nMUG,B-2,20,2025-03-13")(SALES)
        assert levels(importer) == {"B-2": 15}

    def test_counts_by_location_break_down_an_earlier_total(self, importer):
        importer("SKU,Stock\nMUG,105\nCUP,7")("SKU,Location,Stock\nMUG,Shop,5\nMUG,Depot,100\nCUP,Depot,7")
        assert importer.column("stock", "products ORDER BY product_id") == [7, 105]

    @pytest.mark.parametrize(("main", "expected"), [(None, {"Main": 20, "Depot": 100}), ("Depot", {"Depot": 100})])
    def test_a_count_of_one_new_location_is_of_another_place_unless_told(self, importer, main, expected):
        assert levels(importer(COUNT)("SKU,Location,Stock\nMUG,Depot,100", main_location=main)) == expected
        assert ("--main-location" in importer.notes) == (main is None)

    def test_a_total_beside_its_breakdown_is_not_added(self, importer):
        assert levels(importer({"products.csv": "SKU,Price,Stock\nMUG,9,105", "stock.csv": PLACES})) == {
            "Shop": 5,
            "Depot": 100,
        }

    def test_shopify_has_a_column_for_each_and_a_total_in_its_products(self, importer):
        importer("Handle,Title,SKU,HS Code,COO,Shop,Depot,Van\nmug,Mug,MUG,,,5,100,not stocked")
        importer("Handle,Title,Variant SKU,Variant Inventory Qty\nmug,Mug,MUG,103")
        assert levels(importer) == {"Shop": 3, "Depot": 100}

    def test_any_file_may_have_a_column_for_each(self, importer):
        text = "SKU,Stock Madrid,Stock (Sevilla),Stock max\nMUG,2,3,50"
        each = next(note for note in importer(text).plan.notes if note.remedies).remedies[0]
        assert levels(importer(text, **each.changes)) == {"Madrid": 2, "Sevilla": 3}

    def test_square_has_a_column_for_each(self, importer):
        importer("Token,Item Name,Variation Name,SKU,Current Quantity Pier,Current Quantity Mall\nT,Mug,,MUG,2,3")
        assert levels(importer) == {"Pier": 2, "Mall": 3}


class TestWorkDoneHere:
    @pytest.fixture
    def worked_on(self, importer):
        with importer(PRODUCT).store.write() as db:
            receive(db, order(db, 24, "MUG").number, 24)
            edit(db, "unit_cost", {"MUG": Decimal(5)}, BY_HAND)
        return importer

    def test_each_figure_that_differs_is_shown_and_the_work_is_named(self, worked_on):
        worked_on(PRODUCT.replace(",10,", ",11,"))
        assert differences(worked_on) == [
            ("stock", 28, 4, "24 received here"),
            ("unit_cost", 5, 4, "typed here"),
            ("price", 10, 11, None),
        ]
        assert all(words in worked_on.notes for words in ("24 received", "--keep-stock", "--overwrite-edits"))
        assert worked_on.rows("SELECT price, unit_cost, stock FROM products") == [(11, 5, 4)]

    def test_the_operator_decides_who_wins(self, worked_on):
        worked_on(PRODUCT, again=True, keep_stock=True, overwrite_edits=True)
        assert worked_on.rows("SELECT unit_cost, stock FROM products") == [(4, 28)]

    def test_once_a_file_agrees_later_ones_meet_no_work(self, worked_on):
        assert differences(worked_on("SKU,Cost,Stock\nMUG,5,28")) == []
        assert differences(worked_on("SKU,Cost,Stock\nMUG,6,20")) == [
            ("stock", 28, 20, None),
            ("unit_cost", 5, 6, None),
        ]

    def test_a_reverted_edit_is_no_work(self, worked_on):
        with worked_on.store.write() as db:
            revert(db, db.value("SELECT max(change_id) FROM product_changes"), BY_HAND)
        assert differences(worked_on("SKU,Cost\nMUG,6")) == [("unit_cost", 4, 6, None)]

    def test_a_receipt_after_the_day_of_a_count_is_added_to_it(self, importer):
        with importer(COUNT).store.write() as db:
            receive(db, order(db, 24, "MUG").number, 24)
        assert differences(importer("SKU,Stock,Counted on\nMUG,10,2025-04-01")) == [("stock", 44, 34, None)]

    def test_a_count_typed_here_is_work_too(self, importer):
        with importer(PRODUCT).store.write() as db:
            movements.count(db, "MUG", Decimal(9), BY_HAND)
        assert differences(importer(PRODUCT, again=True)) == [("stock", 9, 4, "counted here")]
