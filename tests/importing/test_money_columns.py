"""The same few sales give the same revenue, whichever columns of money a file has for them."""

from itertools import product

import pytest

# Order, product, quantity and price. Order 1 gets a tenth off, so the goods bring 175.50.
SALES = [(1, "Mug", 2, 12.5), (1, "Pot", 1, 40), (2, "Mug", 3, 12.5), (2, "Lid", 2, 7.25), (3, "Pot", 1, 40)]
SALES += [(4, "Mug", 2, 12.5)]
REVENUE = 175.5


def rows():
    for order, item, quantity, price in SALES:
        share, gross = 0.1 * (order == 1), quantity * price
        subtotal = sum(count * each for number, _, count, each in SALES if number == order)
        net, total = gross * (1 - share), subtotal * (1 - share)
        yield (
            {"order": order, "date": f"2025-01-0{order}", "item": item, "qty": quantity, "price": price}
            | {"percent": 100 * share, "off": gross - net, "gross": gross, "net": net}
            | {"rate": 20, "tax": net * 0.2, "taxed": net * 1.2}
            | {"subtotal": subtotal, "coupon": subtotal - total, "total": total, "shipping": 4.9, "paid": total + 4.9}
            | {"fee": 1.5, "payout": net - 1.5, "cost": 5, "profit": net - 5 * quantity}
        )


def sheet(*, once=(), only=None, **headers):
    """The sales under these headers. The columns in `once` are filled on an order's first line only."""
    headers = only or {"order": "Order", "date": "Date", "item": "Item"} | headers
    lines, seen = [",".join(headers.values())], set()
    for row in rows():
        cells = ("" if key in once and row["order"] in seen else row[key] for key in headers)
        lines.append(",".join(f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in cells))
        seen.add(row["order"])
    return "\n".join(lines)


PRICED = {"qty": "Qty", "price": "Price"}


@pytest.mark.parametrize(
    "headers",
    [
        PRICED | {"off": "Goodwill", "net": "Amount"},
        PRICED | {"percent": "Staff deal", "gross": "Subtotal", "net": "Line total"},
        PRICED | {"percent": "Staff deal", "tax": "VAT", "taxed": "Total"},
        PRICED | {"percent": "Discount Rate", "rate": "MwSt %", "taxed": "Gesamt"},
        PRICED | {"percent": "Sconto %", "tax": "Imposta", "taxed": "Totale lordo"},
        PRICED | {"off": "Discount"},
        PRICED | {"gross": "Total before discount", "percent": "Markdown %"},
        PRICED | {"tax": "Tax", "taxed": "Total"},
        {"gross": "Extended Price", "off": "Goodwill", "net": "Revenue"},
        {"tax": "Tax", "taxed": "Total"},
        {"rate": "VAT Rate", "tax": "Tax Collected", "taxed": "Amount Paid"},
        {"net": "Sale Amount", "fee": "Site fees", "payout": "Net Revenue"},
        PRICED | {"off": "Discount Amount", "cost": "Unit cost", "profit": "Net Total"},
    ],
    ids=lambda headers: ", ".join(headers.values()),
)
def test_a_lines_discount_tax_and_fees_are_found_by_arithmetic(importer, headers):
    assert importer(sheet(**headers)).revenue == REVENUE


@pytest.mark.parametrize(
    ("line", "order", "is_repeated"),
    list(
        product(
            [PRICED, {"gross": "Amount"}],
            [
                {"subtotal": "Subtotal", "coupon": "Discount", "total": "Total"},
                {"coupon": "Coupon", "shipping": "Shipping", "paid": "Total Collected"},
                {"percent": "Deal", "total": "Order Total"},
            ],
            [True, False],
        )
    ),
    ids=lambda value: ", ".join(value.values()) if isinstance(value, dict) else "repeated" if value else "once",
)
def test_an_orders_own_figures_count_once(importer, line, order, is_repeated):
    importer(sheet(once=() if is_repeated else order, **line, **order))
    assert importer.column("revenue", "orders WHERE order_id = '1' ORDER BY 1") == [22.5, 36]
    assert (importer.revenue, "add up" in importer.notes) == (REVENUE, False)


def test_an_orders_discount_that_its_lines_show_already_is_not_taken_twice(importer):
    assert importer(sheet(net="Amount", coupon="Discount", shipping="Shipping", paid="Total")).revenue == REVENUE


@pytest.mark.parametrize("line", [{"gross": "Amount"}, PRICED, PRICED | {"off": "Discount", "net": "Got"}])
def test_a_table_of_orders_is_checked_against_the_table_of_their_lines(importer, line):
    heads = sheet(only={"order": "Order", "date": "Date", "coupon": "Voucher", "shipping": "Postage", "paid": "Total"})
    lines = sheet(only={"order": "Order", "item": "Item"} | line)
    assert importer({"a.csv": "\n".join(dict.fromkeys(heads.splitlines())), "b.csv": lines}).revenue == REVENUE


@pytest.mark.parametrize(
    ("headers", "stands", "said"),
    [
        ({"gross": "Amount", "coupon": "Order Discount Amount"}, 182, "may be an order's discount"),
        ({"rate": "VAT Rate", "taxed": "Total"}, 210.6, "counts as it stands"),
    ],
)
def test_what_nothing_proves_is_left_on_with_a_way_to_take_it_off(importer, headers, stands, said):
    assert importer(text := sheet(**headers)).revenue == stands
    (take_off,) = next(note for note in importer.plan.notes if said in note.text).remedies
    assert importer(text, overlap="replace", **take_off.changes).revenue == REVENUE


def test_an_amount_that_is_at_times_lower_for_no_stated_reason_is_asked_about(importer):
    answers = importer.question(sheet(gross="Line total", net="Sales")).answers
    assert [answer.outcome.split(",")[0] for answer in answers] == ["revenue 182.00", "revenue 175.50"]


@pytest.mark.parametrize(
    "text",
    [
        "Date,Gross Sales,Discounts,Returns,Net,Tax,Total\n2025-01-05,150,10,20,120,24,144\n2025-01-06,80,0,0,80,16,96",
        "Date,Gross Sales,Returns,Tax,Total\n2025-01-05,140,-20,24,144\n2025-01-06,80,0,16,96",
        "Date;CA brut;Retours;CA HT\n15/01/2025;140,50;20,50;120,00\n16/01/2025;80,00;0,00;80,00",
        "Date,Net Sales,Tax,Total Collected,Fees,Net Total\n2025-01-05,200,16,216,-6,210",
        "Date,Gross,Fee,Net\n2025-01-05,200,6,190",
        "Date,Subtotal,Commission,Adjustments,Net total\n2025-01-05,200,-30,-7,163",
        "Date,Total,Untaxed Amount\n2025-01-05,240,200",
        "Date,Item,Qty,Price,Total,Returns\n2025-01-05,Mug,5,50,250,1",
        "Date,Item,Qty,Price,Total,Returns\n2025-01-05,Mug,5,50,250,50.00",
        "Date,Item,Qty,Price,Qty Cancelled\n2025-01-05,Mug,5,50,1",
        "Date,Item,Qty,Price,Discount type,Discount value\n2025-01-05,Mug,2,100,%,10\n2025-01-05,Pot,1,23,fixed,3",
        "Date,Item,Qty,Price,Amount Paid,Change\n2025-01-05,Mug,2,90,200,20\n2025-01-06,Pot,1,20,20,0",
        "Date,Item,Weight (kg),Price per kg\n2025-01-05,Ham,2.5,80",
        "Date;Produit;Nombre;Prix\n15/01/2025;Bol;4;50",
        "Date,Item,Opening,Sold,Closing,Price\n2025-01-05,Mug,10,3,7,50\n2025-01-06,Mug,7,1,6,50",
        "Order,Date,Order Total,Tax\n1,2025-01-05,180,30\n2,2025-01-06,60,10",
    ],
    ids=[
        *("net of returns", "a total after returns", "returns in French", "a payout", "a payout behind its fee"),
        *("a payout further behind", "untaxed"),
        *("returned pieces", "returned money", "cancelled pieces", "two kinds of discount", "change", "by weight"),
        *("a count in French", "a stock sheet", "a row for each order"),
    ],
)
def test_a_reports_other_columns_are_taken_off_once_or_not_at_all(importer, text):
    assert importer(text).revenue == 200


def test_takings_in_several_columns_can_be_added_up(importer):
    text = "Date,Cash,Card\n2025-01-05,12.50,8\n2025-01-06,,10"
    *_, both = importer.question(text).answers
    assert importer(text, **both.changes).column("revenue") == [20.5, 10]


def test_a_price_with_the_word_sold_is_no_quantity(importer):
    importer("Date,Item,Unit price,Sold price with VAT\n2025-01-05,Mug,5,5.95")
    assert importer.column("quantity") == [1]


@pytest.mark.parametrize("date", ["Tender time", "Date"])
def test_an_orders_payments_are_not_further_lines(importer, date):
    files = {
        "lines.csv": "Ticket,Item,Amount\n1,Mug,20\n2,Cup,5\n3,Cup,5",
        "tickets.csv": "Ticket,Date,Tax,Total,Voided\n1,2025-01-05,4,24,no\n2,2025-01-05,1,6,no\n3,2025-01-06,1,6,yes",
        "tenders.csv": f"Ticket,{date},Amount\n1,2025-01-07,24\n2,2025-01-07,6\n3,2025-01-07,6",
    }
    assert (importer(files).revenue, importer.column("day(order_date)")) == (25, [5, 5, 6])


def test_money_under_a_header_with_the_word_sku_is_named(importer):
    assert '"SKU rebate" (money)' in importer("Date,Amount,SKU rebate\n2025-01-05,20,1.50").notes


@pytest.mark.parametrize("sold_for", [9, 18], ids=["a piece", "the line"])
def test_what_goods_sold_for_is_after_their_discount(importer, sold_for):
    assert importer(f"Date,Item,Qty,Tag price,Discount %,Sold for\n2025-01-05,Mug,2,10,10,{sold_for}").revenue == 18


@pytest.mark.parametrize(
    "text",
    [
        "Order,Date,Item,Qty,Price,VAT,Total,Refunded\n1,2025-01-05,Mug,2,60,24,144,12"
        "\n1,2025-01-05,Pot,1,100,20,120,12\n2,2025-01-05,Mug,1,60,12,72,72\n2,2025-01-05,Pot,1,100,20,120,120",
        "Date,Item,Qty,Price,VAT %,Total,Refunded\n2025-01-05,Mug,3,70,20,252,12",
        "Date,Subtotal,VAT %,Total,Refunded\n2025-01-05,210,20,252,12",
        "Order,Date,Item,Amount,Tax,Order total,Refunded\n1,2025-01-05,Mug,110,42,252,12"
        "\n1,2025-01-05,Pot,100,42,252,12",
        "Date,Item,Qty,Price,VAT,Total,Refunded\n2025-01-05,Mug,3,70,42,252,10\n2025-01-06,Pot,1,5,1,6,5",
    ],
    ids=["on each line", "by a rate", "beside a subtotal", "of the order", "without tax already"],
)
def test_a_refund_comes_off_without_its_tax(importer, text):
    assert importer(text).revenue == 200


TWO = "Order,Date,Item,Qty,Price,{}\n1,2025-01-05,Mug,2,50,{}\n1,2025-01-05,Pot,1,30,{}\n2,2025-01-06,Pot,1,30,{}"


@pytest.mark.parametrize(
    ("cells", "revenues"),
    [
        (("Discount %,Discount 2 %", "10,5", "0,0", "0,50"), [85.5, 30, 15]),
        (("Discount %,Discount amount", "10,", ",", ",3"), [90, 30, 27]),
        (("Discount amount,Order discount %", "10,10", "0,10", "0,0"), [81, 27, 30]),
        (("Discount %,Order discount", "10,4", "0,4", "0,0"), [87, 29, 30]),
        (("Discount %,Extra discount %,Line total", "10,0,90", "20,0,24", "0,50,15"), [90, 24, 15]),
        (("Discount %,Discount amount", "10,10", "30,9", "0,0"), [90, 21, 30]),
        (("Discount %,Order discount", "10,13", "10,13", "0,0"), [90, 27, 30]),
        (("Discount amount,Order discount %,Order total", "10,10,117", "3,10,117", "0,0,30"), [90, 27, 30]),
        (("Discount,Discount amount", "1,10", "0,0", "1,3"), [90, 30, 27]),
        (("Discount %,Discount amount,VAT,Total", "5,10,18,108", "5,0,6,36", "20,3,5.4,32.4"), [90, 30, 27]),
    ],
    ids=[
        *("one after the other", "one or the other", "an order's percentage", "an order's money", "both in the amount"),
        *("one in two forms", "the sum of its lines'", "the share of its lines'"),
        *("a flag", "only one in the amount"),
    ],
)
def test_two_discounts_both_come_off_unless_they_are_one(importer, cells, revenues):
    assert importer(TWO.format(*cells)).column("revenue", "orders ORDER BY order_id, line_no") == revenues


def test_a_second_discount_without_a_unit_is_asked_about(importer):
    answers = importer.question(TWO.format("Discount %,Loyalty discount", "10,", ",", "0,5")).answers
    assert [answer.outcome.split(",")[0] for answer in answers] == ["revenue 148.50", "revenue 145.00"]


def test_an_unknown_second_discount_can_be_taken_off_as_well(importer):
    text = TWO.format("Discount %,Birthday discount %", "10,", ",", "0,50")
    (note,) = importer(text).plan.notes
    assert (importer.revenue, importer(text, overlap="replace", **note.remedies[0].changes).revenue) == (150, 135)
