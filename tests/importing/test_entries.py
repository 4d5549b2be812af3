"""Which rows of a sales table are sales, and what a row without its own day or total belongs to."""

import pytest

from tests.importing.test_evidence import table


@pytest.mark.parametrize(
    ("header", "words", "revenues"),
    [
        ("Type", ("Sale", "Purchase", "Refund"), [40, -5]),
        ("Type", ("Sale", "Sale [Cancelled]", "Credit Note"), [40, -5]),
        ("Type", ("SI", "SI", "SC"), [40, 20, -5]),
        ("Estado", ("Abierta", "Cancelada", "Cerrada"), [40, 0, 5]),
        ("Vorfall", ("Rechnung", "Gutschrift", "Wareneingang"), [40, -20]),
        ("What", ("CASH SALE", "FLOAT", "PAID OUT"), [40]),
        ("Type", ("Purchase", "Purchase", "Refund"), [40, 20, -5]),
        ("Type", ("Cash", "Credit", "Debit"), [40, 20, 5]),
        ("Paid by", ("Invoice", "Transfer", "Invoice"), [40, 20, 5]),
        ("Promotion", ("Sale", "Regular", "Clearance"), [40, 20, 5]),
        ("Result", ("SUCCESS", "FAIL", "SUCCESS"), [40, 0, 5]),
        ("Visitor", ("New", "Returning", "New"), [40, 20, 5]),
        ("IsCancelled", ("0", "-1", "0"), [40, 0, 5]),
        ("deleted_at", ("", "1742040060", ""), [40, 0, 5]),
        ("Line type", ("Kit", "Component", "Item"), [40, 5]),
        ("Category", ("Books", "Gift vouchers", "Maps"), [40, 5]),
    ],
)
def test_a_columns_values_say_which_rows_are_sales(importer, header, words, revenues):
    rows = (f"2025-01-0{day},{amount},{word}" for day, amount, word in zip((5, 6, 7), (40, 20, 5), words, strict=True))
    assert importer(table(f"Date,Amount,{header}", *rows)).column("revenue") == revenues


def test_an_unknown_type_beside_sales_is_asked_about_once(importer):
    text = table("Date,Type,Amount", "2025-01-05,Sale,40", "2025-01-06,Layaway,20")
    counts, refunds, left_out, _ = importer.question(text).answers
    assert refunds.outcome[:13] == "revenue 20.00"
    assert (counts.outcome[:13], left_out.outcome[:13]) == ("revenue 60.00", "revenue 40.00")
    importer(text, **left_out.changes)
    assert importer(text.replace("-01-", "-02-")).revenue == 80


def test_a_column_that_calls_some_sales_cancelled_is_named(importer):
    importer(table("Date,Amount,Remark", "2025-01-05,40,", "2025-01-06,20,Cancelled"))
    (remedy,) = next(note for note in importer.plan.notes if '"Remark" (a status)' in note.text).remedies
    assert remedy.flags == '--map "Remark=payment_status"'


def test_a_gift_card_is_known_by_its_name_in_the_catalogue(importer):
    sales = table("Date,SKU,Qty,Amount", "2025-01-05,A,1,8", "2025-01-05,G,1,25")
    assert importer({"sales.csv": sales, "products.csv": "SKU,Name,Price\nA,Mug,8\nG,Gift card,25"}).revenue == 8


@pytest.mark.parametrize(("label", "revenue"), [("TOTAL DÍA", 7), ("Total du jour", 7), ("Total Care Soap", 14)])
def test_a_days_total_is_no_sale(importer, label, revenue):
    rows = ("2025-01-05,1,Barra,4", "2025-01-05,2,Torta,3", f"2025-01-05,,{label},7")
    assert importer(table("Date,Ticket,Item,Amount", *rows)).revenue == revenue


class TestADayThatIsWrittenOnce:
    BOOK = table("Date,Item,Amount", "2025-01-05,Brie,4", ",Feta,3", "2025-01-08,Brie,4", ",Edam,2")

    def test_holds_for_the_rows_below_it(self, importer):
        assert importer(self.BOOK).column("day(order_date)") == [5, 5, 8, 8]
        assert "count on the day above" in importer.notes

    @pytest.mark.parametrize("text", [BOOK.replace("01-08", "01-02"), BOOK.replace(",Feta", "2025-01-06,Feta")])
    def test_is_not_a_date_that_is_missing(self, importer, text):
        assert "the cell is empty" in importer.refusal(text)


class TestAnOrdersTotal:
    LINES = table("order_id,sku,qty,price", "1,A,2,10", "1,B,3,15", "2,C,4,20")

    def orders(self, first, second):
        heads = table("order_id,date,total", f"1,2025-01-05,{first}", f"2,2025-01-06,{second}")
        return {"orders.csv": heads, "lines.csv": self.LINES}

    @pytest.mark.parametrize(("totals", "prices"), [((25, 20), [5, 5, 5]), ((65, 80), [10, 15, 20])])
    def test_shows_whether_a_price_is_a_pieces_or_a_lines(self, importer, totals, prices):
        importer(self.orders(*totals))
        assert (importer.revenue, importer.column("unit_price")) == (sum(totals), prices)
        assert "do not add up" not in importer.notes

    def test_that_differs_from_its_lines_is_told(self, importer):
        assert "the lines of 1 order do not add up" in importer(self.orders(60, 80)).notes

    def test_may_stand_on_its_first_line_only(self, importer):
        rows = ("1,2025-01-05,62,Tea,2,14", "1,2025-01-05,,Pot,1,34", "2,2025-01-06,14,Tea,1,14")
        assert importer(table("Order,Date,Subtotal,Item,Qty,Price", *rows)).revenue == 76


@pytest.mark.parametrize(
    ("header", "goods", "other"),
    [
        ("order_item_type", "line_item", "shipping"),
        ("Positionsart", "Artikel", "Trinkgeld"),
        ("Is Gift Card", "no", "yes"),
    ],
)
def test_a_line_whose_type_is_not_goods_is_no_revenue(importer, header, goods, other):
    importer(table(f"Order,Date,Item,{header},Amount", f"1,2025-01-05,Mug,{goods},20", f"1,2025-01-05,Extra,{other},5"))
    assert importer.rows("SELECT product, revenue FROM orders") == [("Mug", 20)]


def test_a_test_order_is_no_sale(importer):
    assert importer(table("Date,Amount,Test Order", "2025-01-05,20,no", "2025-01-05,5,yes")).revenue == 20


def test_a_column_headed_for_returns_may_give_each_rows_type(importer):
    assert importer(table("Date,Amount,Sale/Return", "2025-01-05,20,Invoice", "2025-01-06,5,Refund")).revenue == 15


@pytest.mark.parametrize(("first", "revenue"), [("F7", 15), ("AVOIR7", 25)])
def test_a_number_tells_a_credit_note_from_other_documents(importer, first, revenue):
    assert importer(table("Date;Num pièce;Montant", f"15/01/2025;{first};20", "16/01/2025;AVOIR8;5")).revenue == revenue


def test_a_credit_note_is_found_far_down_the_file(importer):
    sales = (f"15/01/2025;{number};2" for number in range(1, 1201))
    assert importer(table("Date;Num pièce;Montant", *sales, "16/01/2025;AVOIR8;5")).revenue == 2395


@pytest.mark.parametrize("total", ["Total", "All stores"])
def test_a_days_total_of_its_stores_is_left_out(importer, total):
    rows = (f"2025-01-05,{store},{sales}" for store, sales in (("North", 12), ("Airport", 8), (total, 20)))
    assert importer(table("Date,Store,Sales", *rows)).revenue == 20


@pytest.mark.parametrize(
    ("returns", "revenue"),
    [
        ("Order ID,Amount\n2,10", 40),
        ("Order ID,Product\n2,Cup", 40),
        ("Order ID,Description\n2,Arrived broken", 10),
        ("Order ID,Status\n1,Approved\n2,Rejected", 40),
    ],
    ids=["an amount", "a product's name", "a reason", "a refused return"],
)
def test_a_list_of_returns_takes_off_only_what_went_back(importer, returns, revenue):
    sales = table("Order ID,Date,Product,Amount", "1,2025-01-05,Mug,10", "2,2025-01-06,Cup,10", "2,2025-01-06,Mug,30")
    assert importer({"sales.csv": sales, "returns.csv": returns}).revenue == revenue


def test_a_bank_statement_is_no_stock_count(importer):
    importer.question(table("Data;Descrição;Entrada;Saldo", "15/01/2025;Pix Ana Example;20,00;120,50"))
    assert importer("Descrição;Saldo\nCaneca;4").column("stock", "products") == [4]


def test_a_bare_name_beside_an_email_is_a_customers(importer):
    importer(table("Date,Name,Email,Qty,Amount", "2025-01-05,Ida Example,ida@example.com,2,20"))
    assert importer.rows("SELECT product, customer_id IS NOT NULL FROM orders") == [(None, True)]


def test_a_cancelled_line_of_a_completed_order_is_no_sale(importer):
    rows = ("2025-01-05,20,Complete,Shipped", "2025-01-05,5,Complete,Cancelled")
    assert importer(table("Date,Amount,Order Status,Line Status", *rows)).revenue == 20


def test_invoices_to_customers_are_sales_even_beside_a_column_of_stock(importer):
    text = table("Item,Invoice,Wanneer,Customer,Stock Qty,Amount", "Mug,7,2025-01-05,Ida Example,2,20")
    (the_date,) = importer.question(text).answers
    assert importer(text, **the_date.changes).revenue == 20


@pytest.mark.parametrize(
    "files",
    [
        {"sales.csv": "Order,Date,SKU,Qty,Price,Unit cost,Qty returned\n1,2025-01-05,M,3,10,4,1"},
        {
            "sales.csv": "Order,Date,SKU,Qty,Price,Unit cost\n1,2025-01-05,M,3,10,4",
            "returns.csv": "Order,SKU,Qty\n1,M,1",
        },
    ],
    ids=["on the line", "in a list"],
)
def test_pieces_that_came_back_are_credited_to_their_product(importer, files):
    lines = importer(files).rows("SELECT product_id, quantity, revenue, cost FROM orders ORDER BY line_no")
    assert lines == [("M", 3, 30, 12), ("M", -1, -10, -4)]


def test_a_refund_with_a_row_of_its_own_comes_off_once(importer):
    assert importer(table("Date,Amount,Amount refunded", "2025-01-05,50,20", "2025-01-06,-20,")).revenue == 30


def test_a_negative_amount_that_nothing_explains_is_pointed_out(importer):
    rows = ("2025-01-05,Sale,50", "2025-01-06,Refund,-5")
    assert "withdrawal" not in importer(table("Date,Type,Amount", *rows)).notes
    importer(table("Date,Memo,Amount", "2025-02-05,Stall,50", "2025-02-06,To the bank,-40"))
    assert "an expense, revenue is too low. See export.csv, line 3." in importer.notes


def test_a_total_on_each_of_an_orders_payments_is_asked_about(importer):
    rows = ("1,2025-01-05,50,Cash", "1,2025-01-05,50,Card", "2,2025-01-06,30,Card")
    answers = importer.question(table("Receipt,Date,Total,Payment method", *rows)).answers
    assert [answer.outcome.split(",")[0] for answer in answers] == ["revenue 80.00", "revenue 130.00"]
    assert importer(table("Receipt,Date,Amount,Payment method", *rows)).revenue == 130


def test_customers_ids_that_a_spreadsheet_has_rounded_give_way_to_their_names(importer):
    rows = ("2025-01-05,3.35522E+18,Ida Example,5", "2025-01-06,3.35522E+18,Bo Sample,7")
    assert importer(table("Date,Customer ID,Customer,Amount", *rows)).column("count(DISTINCT customer_id)") == [2]
    assert "rounded" in importer.notes


def test_shopifys_lines_that_fall_short_of_their_subtotal_are_pointed_out(importer):
    header = "Name,Created at,Subtotal,Lineitem quantity,Lineitem name,Lineitem price"
    assert "do not add up" in importer(table(header, "#1,2025-01-05,50,2,Mug,10")).notes


def test_an_amount_that_is_zero_throughout_gives_way_to_the_price(importer):
    assert importer(table("Date,Item,Qty,Price,net", "2025-01-05,Mug,2,10,0")).revenue == 20


def test_a_table_that_starts_with_empty_braces_is_no_json(importer):
    assert importer("{}\nDate,Invoice No.,Total\n2025-01-05,7,20").revenue == 20


def test_a_tip_is_no_sale_but_a_delivery_is(importer):
    rows = ("2025-01-05,Delivery,20", "2025-01-05,Dine in,10", "2025-01-06,Tip,3")
    assert importer(table("Date,Transaction type,Amount", *rows)).revenue == 30


def test_a_return_of_a_cancelled_order_takes_nothing_off(importer):
    sales = table("Order,Date,SKU,Qty,Price,Status", "1,2025-01-05,M,3,10,cancelled", "2,2025-01-05,M,1,10,paid")
    assert importer({"sales.csv": sales, "returns.csv": "Order,SKU,Qty\n1,M,1"}).revenue == 10
