"""What a line is worth, and how related files are joined."""

import pytest

RELATED = {
    "orders.csv": "id,customer_id,created_at,status,total,discount_amount\n"
    "1,7,2025-01-05,paid,27,3\n2,8,2025-01-06,cancelled,99,0",
    "order_items.csv": "id,order_id,product_id,quantity\n1,1,10,2\n2,1,11,1\n3,2,10,1",
    "products.csv": "id,sku,name,price,cost,category_id,supplier_id\n10,BOLT,Bolt,10,4,1,1\n11,NUT,Nut,10,1,1,1",
    "categories.csv": "id,name\n1,Hardware",
    "suppliers.csv": "id,company,lead time\n1,Forge Ltd,2 weeks",
    "customers.csv": "id,first_name,last_name,country,loyalty\n7,Ada,Example,France,gold\n8,Bo,Example,Spain,",
    "payments.csv": "order_id,date,amount\n1,2025-02-01,27",
}


def test_related_files_are_joined_by_their_keys(importer):
    importer(RELATED)
    assert importer.rows(
        "SELECT order_id, line_no, product_id, category, supplier, country, revenue, cost FROM orders"
    ) == [
        ("1", 1, "BOLT", "Hardware", "Forge Ltd", "France", 18, 8),
        ("1", 2, "NUT", "Hardware", "Forge Ltd", "France", 9, 1),
        ("2", 1, "BOLT", "Hardware", "Forge Ltd", "Spain", 0, 0),
    ]
    assert importer.column("lead_time_days", "products") == [14, 14]
    assert importer.rows("SELECT name, loyalty FROM customers") == [("Ada Example", "gold"), ("Bo Example", None)]
    assert "payments.csv is not used" in importer.notes


def test_a_line_without_its_order_is_refused(importer):
    refusal = importer.refusal(RELATED | {"order_items.csv": "order_id,product_id,quantity\n1,10,2\n9,10,1"})
    assert 'order_items.csv, line 3, column "order_id": "9" is no order' in refusal


def test_an_orders_details_may_stand_on_its_first_row_only(importer):
    importer("Order,Date,Status,Item,Amount\n1,2025-01-05,Cancelled,Bolt,5\n1,,,Nut,3\n2,2025-01-06,Paid,Nut,3")
    assert importer.column("revenue") == [0, 0, 3]


@pytest.mark.parametrize(
    ("header", "cells", "amount"),
    [
        ("Discount", "0.25", 30),
        ("Discount", "25%", 30),
        ("Discount", "$5", 35),
        ("Discount", "-5", 35),
        ("Rabatt (%)", "5", 38),
        ("Discount Amount", "0.50", 39.5),
        ("Discount,Total", "5,35", 35),
        ("Tax,Total", "8,48", 40),
        ("Tax 5%,Total", "2,42", 40),
        ("VAT,Total", "20%,48", 40),
        ("Discount,Tax,Total", "5,7,42", 35),
        ("Subtotal,Discount,Total", "40,5,35", 35),
    ],
)
def test_a_lines_amount_is_after_discounts_and_without_added_tax(importer, header, cells, amount):
    importer(f"Date,Qty,Price,{header}\n2025-01-05,4,10,{cells}")
    assert importer.revenue == amount
    assert importer.column("quantity * unit_price * (1 - coalesce(discount, 0))") == [pytest.approx(amount)]


def test_a_discount_that_could_be_percent_or_money_is_asked(importer):
    text = "Date,Qty,Price,Discount\n2025-01-05,4,10,5"
    assert '--map "Discount=discount_amount"' in importer.refusal(text)
    assert importer(text, columns={"Discount": "discount_percent"}).revenue == 38


def test_a_stated_amount_wins_with_a_warning(importer):
    assert importer("Date,Qty,Price,Amount\n2025-01-05,1,10,10\n2025-01-05,4,10,33").revenue == 43
    assert "line 3 has 33.00 against 40.00" in importer.notes


@pytest.mark.parametrize(
    "text",
    [
        "Order,Date,Qty,Price,Total\n1,2025-01-05,1,10,30\n1,2025-01-05,2,10,30\n2,2025-01-06,1,5,5",
        "Order,Date,Item,Order Total\n1,2025-01-05,A,30\n1,2025-01-05,B,30\n2,2025-01-06,A,5",
    ],
)
def test_an_orders_total_on_each_of_its_lines_counts_once(importer, text):
    assert importer(text).revenue == 35


def test_a_negative_line_marked_as_a_refund_is_a_credit(importer):
    importer("Order,Date,Amount,Status\n1,2025-01-05,20,Paid\n2,2025-01-09,-5,Refund\n3,2025-01-09,7,Refunded")
    assert importer.column("revenue") == [20, -5, 0]


def test_a_list_of_returns_marks_lines_and_credits_parts(importer):
    importer({
        "sales.csv": "Order,Date,SKU,Qty,Price\n1,2025-01-05,A,4,10\n1,2025-01-05,B,1,5\n2,2025-01-05,B,1,5",
        "returns.csv": "Order,SKU,Qty\n1,A,1\n1,B,1",
    })  # fmt: skip
    assert importer.rows("SELECT order_id, sum(revenue) FROM orders GROUP BY 1 ORDER BY 1") == [("1", 30), ("2", 5)]


@pytest.mark.parametrize(
    ("header", "one", "three"), [("Profit", 6, 18), ("Unit Cost", 4, 4), ("Cost", 4, 4), ("Cost", 4, 12)]
)
def test_a_lines_cost_comes_from_whatever_the_file_gives(importer, header, one, three):
    importer(f"Date,SKU,Qty,Sales,{header}\n2025-01-05,A,1,10,{one}\n2025-01-06,A,3,30,{three}")
    assert importer.rows("SELECT unit_price, cost FROM orders") == [(10, 4), (10, 12)]


def test_lines_are_stored_by_day_and_identical_ones_are_kept(importer):
    importer("Order,Date,Item,Amount\n2,2025-01-06,A,5\n1,2025-01-05,A,5\n1,2025-01-05,A,5")
    assert importer.rows("SELECT order_id, line_no FROM orders") == [("1", 1), ("1", 2), ("2", 1)]


@pytest.mark.parametrize("header", ["Customer ID", "Customer", "Email"])
def test_an_email_is_never_a_customers_id(importer, header):
    importer(f"Order,Date,Amount,{header}\n1,2025-01-05,5,ada@example.test")
    importer(f"Order,Date,Amount,{header}\n2,2025-01-06,5,ADA@example.test")
    first, second = importer.column("customer_id")
    assert (first == second, "ada" in first.lower()) == (True, False)
    assert importer.column("lower(email)", "customers") == ["ada@example.test"]


def test_a_customer_column_finds_customers_by_id_or_by_name(importer):
    importer({
        "customers.csv": "Customer ID,Name,Region\nK1,Ada Example,North\nK2,Bo Example,South",
        "sales.csv": "Date,Amount,Customer\n2025-01-05,5,K1\n2025-01-06,5,Bo Example",
    })  # fmt: skip
    assert importer.rows("SELECT customer_id, region FROM orders") == [("K1", "North"), ("K2", "South")]
    assert importer.column("name", "customers ORDER BY 1") == ["Ada Example", "Bo Example"]


def test_a_name_that_only_one_customer_bought_is_private_until_another_does(importer):
    importer(
        "Order,Date,Amount,Customer ID,Item\n1,2025-01-05,5,K1,Mug for Anna\n"
        "2,2025-01-05,5,K1,Tea\n3,2025-01-05,5,K2,Tea"
    )
    assert importer.rows("SELECT name, listed FROM product_records WHERE name_private") == [("Mug for Anna", False)]
    assert not importer.rows("SELECT 1 FROM products WHERE product_id ILIKE '%anna%'")
    importer("Order,Date,Amount,Customer ID,Item\n4,2025-01-06,5,K2,Mug for Anna")
    assert not importer.rows("SELECT 1 FROM product_records WHERE name_private")


@pytest.mark.parametrize(
    ("header", "first", "second", "revenues"),
    [
        ("Amount,Type", "20,Returnable bottle", "5,Refund", [20, -5]),
        ("Amount,Refunded", "20,0", "5,1", [20, 0]),
        ("Amount,Refunded", "20,0.00", "5,2.00", [20, 5, -2]),
        ("Net Sales,Refunds", "20,0.00", "5,2.00", [20, 5]),
        ("Amount,Return", "20,30 days", "5,14 days", [20, 5]),
        ("Amount,Estado", "20,Jalisco", "5,Sonora", [20, 5]),
    ],
)
def test_a_column_about_refunds_is_read_by_its_values(importer, header, first, second, revenues):
    assert importer(f"Date,{header}\n2025-01-05,{first}\n2025-01-06,{second}").column("revenue") == revenues


@pytest.mark.parametrize(
    ("header", "cells", "revenue"),
    [
        ("Subtotal,Discount,Shipping,Total", "50,5,4,49", 45),
        ("Subtotal,Discount,Shipping,Total", "50,5,4,54", 50),
        ("Qty,Unit Price,Net Price", "4,10,9", 36),
        ("Qty,Unit Price,Net Price", "4,10,36", 36),
        ("Qty,Price,Qty Returned", "4,10,1", 30),
        ("total_cents", "1250", 12.5),
    ],
)
def test_other_columns_say_what_an_amount_is(importer, header, cells, revenue):
    assert importer(f"Date,{header}\n2025-01-05,{cells}").revenue == revenue


@pytest.mark.parametrize(
    ("rows", "revenues"),
    [
        ("1,2025-01-05,Paid,Bolt,5\n,,,Nut,3", [5, 3]),
        ("1,2025-01-05,Void,Bolt,5\n1,2025-01-05,,Nut,3\n2,2025-01-05,Paid,Nut,2", [0, 0, 2]),
        ("1,2025-01-05,Returned,Bolt,5\n1,2025-01-05,,Nut,3\n2,2025-01-05,,Nut,2", [0, 3, 2]),
        ("1,2025-01-05,Paid,,8\n1,2025-01-05,Paid,Bolt,5\n1,2025-01-05,Paid,Nut,3", [5, 3]),
        ("1,2025-01-05,Paid,Bolt,5\n,2025-01-05,,Day total,5", [5]),
    ],
    ids=["merged cells", "an order's status", "a line's status", "an order's sum", "a day's sum"],
)
def test_rows_are_read_as_parts_of_their_order(importer, rows, revenues):
    assert importer(f"Order,Date,Status,Item,Amount\n{rows}").column("revenue") == revenues


def test_a_discount_beside_the_orders_total_counts_once(importer):
    importer("Order,Date,Item,Qty,Price,Discount Amount,Total\n1,2025-01-05,A,1,30,4,36\n1,2025-01-05,B,1,10,4,36")
    assert importer.column("revenue") == [27, 9]


def test_an_amount_that_is_the_same_on_each_line_of_an_order_is_asked_about(importer):
    text = "Order,Date,Item,Qty,Total\n1,2025-01-05,Bolt,1,25\n1,2025-01-05,Nut,2,25\n2,2025-01-05,Bolt,1,5"
    assert '--map "Total=order_total"' in importer.refusal(text)
    assert importer(text, columns={"Total": "order_total"}).revenue == 30


def test_lines_without_quantities_are_one_piece_each_unless_a_column_may_count_them(importer):
    assert "quantity" in importer.refusal("Order,Date,Item,Crates,Price\n1,2025-01-05,Bolt,3,5")
    assert importer("Order,Date,Item,Price\n1,2025-01-05,Bolt,5\n1,2025-01-05,Bolt,5").revenue == 10


def test_a_shops_own_word_for_a_product_joins_its_files(importer):
    importer({"sales.csv": "Date,cake_id,Qty\n2025-01-05,7,2", "cakes.csv": "cake_id,name,price\n7,Torte,4"})
    assert importer.rows("SELECT product_id, product, revenue FROM orders") == [("7", "Torte", 8)]


def test_returns_without_orders_are_credits_and_payouts_are_no_sales(importer):
    sales = "Date,Type,Amount\n2025-01-05,Sale,20\n2025-01-05,Payout,-20"
    assert importer({"till.csv": sales, "returns.csv": "Date,Amount\n2025-01-07,5"}).column("revenue") == [20, -5]


def test_a_negative_quantity_at_a_negative_price_is_told(importer):
    assert "line 2: the quantity is negative" in importer("Date,Qty,Price\n2025-01-05,-1,-5").notes


def test_a_parcels_date_is_not_its_orders(importer):
    head, parcel = "order_id,date,total\n1,2025-01-05,5", "order_id,date,carrier\n1,2025-01-09,Post"
    importer({"orders.csv": head, "parcels.csv": parcel, "lines.csv": "order_id,sku,qty,price\n1,A,1,5"})
    assert importer.column("day(order_date)") == [5]
