"""Money, the date, the quantity and the kind of table are taken on evidence. Without it, the operator is asked."""

import shlex

import pytest

from enclave.ingest.decisions import Answer
from tests.support import enclave


def table(header, *rows):
    return "\n".join([header, *rows])


@pytest.mark.parametrize(
    ("text", "revenue"),
    [
        (table("Date,Wieviele,Tarif,Macht", "2025-01-05,2,1.50,3.00", "2025-01-06,3,2.50,7.50"), 10.5),
        (table("Date,Crates,Price,Total", "2025-01-05,2,1.5,3", "2025-01-06,3,2.5,7.5"), 10.5),
        (table("Date,Qty,Price,Amount,Total", "2025-01-05,2,10,23,20", "2025-01-06,1,5,9,5"), 25),
        (table("Date,Total,VAT,Amount", "2025-01-05,12,2,10", "2025-01-06,6,1,5"), 15),
        (table("Date,Revenue,Tips,Service charge,Gross sales", "2025-01-05,13,1,2,10", "2025-01-06,5,0,0,5"), 15),
        (table("Date,Qty,Price,CGST,SGST,Total", "2025-01-05,2,50,9,9,118", "2025-01-06,1,10,0.9,0.9,11.8"), 110),
        (table("Date,Total incl. VAT,Total excl. VAT", "2025-01-05,12,10"), 10),
        (table("DATE,PCS,RATE,GROSS AMT", "2025-01-05,1,60,60", "2025-01-06,6,50,270", "2025-01-06,4,25,90"), 420),
        (table("Date,Item,Qty,Price", "2025-01-05,Soup,1,8", "2025-01-06,Soup,3,24"), 32),
        (table("Date,Item,Qty,Gross Price,Net Price", "2025-01-05,Soup,2,16,16", "2025-01-06,Pie,3,42,42"), 58),
        (table("Order,Date,Item,Order Total", "1,2025-01-05,Soup,8", "1,2025-01-05,Pie,14"), 22),
        (table("Date,Qty,Price,Discount,Total", "2025-01-05,4,10,2,32", "2025-01-06,2,10,0,20"), 52),
        (table("Date,Qty,Price,Final amount", "2025-01-05,2,10,20", "2025-01-05,2,10,17", "2025-01-06,1,10,7"), 44),
        (table("Date,Qty,Price,Total,Discount,Total after discount", "2025-01-05,2,10,20,2,18"), 18),
        (table("Date,Goods,P&P,VAT,Total", "2025-01-05,48,4,10.4,62.4", "2025-01-06,60,0,12,72"), 108),
        (table("Date,Price,Gratuity,Total Paid", "2025-01-05,18,2,20", "2025-01-06,10,,10"), 28),
        (table("Date,Brut,Frais,Net", "2025-01-05,50,-2,48"), 50),
        (table("Date,Amount,Fee,Net", "2025-01-05,50,2,48"), 50),
        (table("Date,Subtotal,Tax,Total,Refunded", "2025-01-05,200,16,216,27"), 175),
        (table("Date,Subtotal,Tax,Total,Refunded", "2025-01-05,200,16,216,25", "2025-01-06,50,4,54,50"), 175),
        (table("Date,Currency,Amount,Amount in GBP", "2025-01-05,GBP,80,80", "2025-01-06,USD,200,162"), 242),
    ],
    ids=[
        *("no known name", "an unknown count", "two amounts", "net plus tax", "tips and charges", "two taxes"),
        *("with and without tax", "a stated amount", "a line's price", "a line's net price", "a line's total"),
        *("a discount for each piece", "an amount that is mostly lower", "a total after the discount"),
        *("an unknown base", "a tip on one piece", "a negative fee", "a fee", "a refund with tax"),
        *("a refund without tax", "a converted amount"),
    ],
)
def test_arithmetic_in_the_file_says_which_column_is_the_revenue(importer, text, revenue):
    assert importer(text).revenue == revenue


def test_rows_that_prove_something_are_found_far_down_a_file(importer):
    plain = ["2025-01-05,1,10,0,10"] * 3_000
    assert importer(table("Date,Qty,Price,Tax,Total", *plain, "2025-01-06,1,10,2,12")).revenue == 30_010


@pytest.mark.parametrize(
    ("text", "outcomes"),
    [
        (table("Date,Sales,Total", "2025-01-05,10,13", "2025-01-06,5,9"), ["revenue 15.00", "revenue 22.00"]),
        (table("Date,Qty,Price,Total", "2025-01-05,2,10,23", "2025-01-06,1,5,9"), ["revenue 25.00", "revenue 32.00"]),
        (table("Date,Qty,Quantity ordered,Price", "2025-01-05,2,3,10"), ["2 pieces", "3 pieces"]),
        (table("Date,Invoice date,Total", "2025-01-05,2025-02-01,5"), ["5 Jan 2025", "1 Feb 2025"]),
        (table("Date,SKU,Qty,Sales,Cost", "2025-01-05,A,2,30,4"), ["cost 8.00", "cost 4.00"]),
        (table("Date,Qty,Price,Discount", "2025-01-05,4,10,5"), ["revenue 38.00", "revenue 35.00"]),
        (table("Date,Qty,Price,Agreed amount", "2025-01-05,2,10,17"), ["revenue 17.00", "revenue 20.00"]),
        (table("Date,Qty,Shelf price", "2025-01-05,2,10"), ["revenue 20.00"]),
        (table("Wanneer,Delivered on,Total", "2025-01-05,2025-02-01,5"), ["5 Jan 2025"]),
        (
            table("Date,Item,Qty,Valor", "2025-01-05,Soup,1,8", "2025-01-06,Soup,3,8"),
            ["revenue 32.00", "revenue 16.00"],
        ),
        (table("Date,Item,Price,Sales", "2025-01-05,Soup,8.50,3"), ["revenue 25.50", "revenue 3.00"]),
        (table("Date,Item,Total cost", "2025-01-05,Soup,8"), ["revenue 8.00"]),
        (
            table("Date,Qty,Price,Got", "2025-01-05,2,10,20", "2025-01-06,3,10,27", "2025-01-07,1,10,9"),
            ["revenue 56.00", "revenue 60.00"],
        ),
        (table("Date,Item,Qty,In,Out", "2025-01-05,Soup,2,$17,$9"), ["$17.00", "$9.00", "$26.00"]),
    ],
    ids=[
        "amounts",
        "an unexplained total",
        "quantities",
        "dates",
        "a cost",
        "a discount",
        "an unusual amount",
        "an unusual price",
        "an unknown date",
        "an amount like a price",
        "an amount like a count",
        "only a cost",
        "an unknown column that is at most the price",
        "unknown columns of money",
    ],
)
def test_without_evidence_each_answer_shows_the_totals_that_it_gives(importer, text, outcomes):
    question = importer.question(text)
    assert len(question.answers) == len(outcomes)
    for answer, outcome in zip(question.answers, outcomes, strict=True):
        assert (outcome in answer.outcome, answer.outcome in question.message) == (True, True)


def test_a_suggested_flag_gives_what_it_promised_and_leaves_other_files_alone(tmp_path):
    (tmp_path / "a $1.csv").write_text(table("Date,Sales,Total", "2025-01-05,10,13", "2025-01-06,5,9"))
    (tmp_path / "b.csv").write_text(table("Date,Net sales,Total", "2025-02-05,100,130"))
    command = ("import", tmp_path / "a $1.csv", tmp_path / "b.csv", "--store", tmp_path / "shop.duckdb")
    flags, promised = enclave(*command).stderr.splitlines()[-1].strip().split("  (")
    assert "revenue 122.00" in promised
    assert "Revenue 122.00" in " ".join(enclave(*command, *shlex.split(flags)).stdout.split())


def test_a_flag_is_safe_to_paste():
    flags = Answer("", {"columns": {'a"; $(x) `y`': "amount"}, "again": True, "kinds": {"*": "orders"}}).flags
    assert shlex.split(flags) == ["--map", 'a"; $(x) `y`=amount', "--again", "--as", "orders"]
    assert flags.startswith("--map '")


@pytest.mark.parametrize("name", ["COST", "Material cost"])
def test_a_cost_that_is_the_same_for_any_quantity_is_a_pieces(importer, name):
    assert importer(table(f"date,sku,qty,amount,{name}", "2025-01-05,A,3,30,4", "2025-01-06,A,1,10,4")).column(
        "cost"
    ) == [12, 4]


@pytest.mark.parametrize(
    "text",
    [
        table("created_at,creation_date,total", "2026-04-20 16:00:03,2025-01-05,5", "2026-04-20 16:00:04,2025-01-06,5"),
        table("ticket,created_at,fecha_alta,total", "1,2026-04-20,2025-01-05,5", "2,2026-04-20,2025-01-06,5"),
        table("DateKey,RevenueEUR", "20250105,5", "20250106,5"),
        table("Data,Day,Total", "n/a,2025-01-05,5", "n/a,2025-01-06,5"),
        table("Order,Pickup date,Total", "1,2025-01-05,5", "2,2025-01-06,5"),
    ],
    ids=["a load time", "a load day", "a key", "a name that misleads", "the only date of orders"],
)
def test_the_day_of_the_sale_is_found(importer, text):
    assert importer(text).column("order_date::VARCHAR") == ["2025-01-05", "2025-01-06"]


@pytest.mark.parametrize(
    "text",
    [
        *(table("Month,Sales", f"{month},5") for month in ("Mar 2025", "2025-03", "03/2025", "Mar-25", "202503")),
        table("Mês,Vendas", "março de 2025,5"),
        table("Year,Month,Sales", "2025,March,5"),
    ],
)
def test_a_month_counts_on_its_first_day(importer, text):
    assert importer(text).column("order_date::VARCHAR") == ["2025-03-01"]
    assert "first day of its month" in importer.notes


@pytest.mark.parametrize("name", ["products.csv", "price list.csv"])
def test_dates_and_repeating_products_are_sales_whatever_the_file_is_called(importer, name):
    rows = ("A,Radio,2,Ida Example,2025-01-05,150", "A,Radio,1,Bo Example,2025-01-06,150")
    files = {name: table("SKU,Product,Qty,Voor,Wanneer,Price", *rows)}
    (the_date,) = importer.question(files).answers
    assert importer(files, **the_date.changes).revenue == 450
    assert not importer.rows("SELECT 1 FROM product_records p WHERE p::VARCHAR LIKE '%Example%'")


def test_a_product_file_of_which_only_the_id_is_understood_is_refused(importer):
    files = {"products.csv": "ID,Nimi,Hinta\n7,Muki,5"}
    assert "--map" in importer.refusal(files)
    assert importer(files, columns={"Nimi": "product", "Hinta": "price"}).column("price", "products") == [5]


@pytest.mark.parametrize("text", [",Stock,Price\nMug,4,5\nCup,2,3", "Wat,SKU,Stock,Price\nMug,M,4,5\nCup,,2,3"])
def test_where_products_have_no_name_a_column_that_could_name_them_is_offered(importer, text):
    column, *_ = importer.question(text).answers
    assert importer(text, **column.changes).rows("SELECT name, stock FROM products ORDER BY 1") == [
        ("Cup", 2),
        ("Mug", 4),
    ]


@pytest.mark.parametrize(("name", "outcome"), [("drinks.csv", "2 products"), ("price list.csv", "2 offers")])
def test_a_list_of_prices_without_a_header_for_the_names_is_asked_about(importer, name, outcome):
    (answer,) = importer.question({name: ",Size,Price\nCola,0.33,2\nWater,0.5,1"}).answers
    assert (answer.changes, answer.outcome) == ({"columns": {"Column 1": "product"}}, outcome)


def test_an_id_with_the_digits_of_a_time_is_not_named_as_a_date(importer):
    assert "a date" not in importer(table("Date,Total,Batch ID", "2025-01-05,5,1262258968026")).notes


def test_an_orders_discount_that_cannot_be_spread_is_noted(importer):
    header = "Sale Date,Item Name,Quantity,Price,Discount Amount,Item Total,Listing ID,Order ID"
    importer(table(header, "01/15/2025,Mask,1,10,15,10,7,", "01/15/2025,Bag,1,40,0,40,8,"))
    assert (importer.revenue, "discount comes off one line only" in importer.notes) == (40, True)


def test_a_bare_name_beside_a_quantity_is_asked_about(importer):
    text = table("Fecha,Nombre,Cantidad,Precio", "2025-01-05,Vino tinto,2,5")
    products, _ = importer.question(text).answers
    assert importer(text, **products.changes).rows("SELECT product, customer_id FROM orders") == [("Vino tinto", None)]


@pytest.mark.parametrize(
    ("names", "products", "customers"), [("Mug Cup Mug Cup", ["Cup", "Mug"], 0), ("Ida Bo Cy Di", [None], 4)]
)
def test_a_bare_name_that_keeps_to_its_sku_is_a_products(importer, names, products, customers):
    rows = (f"2025-01-05,{sku},{name},2,5" for sku, name in zip("ABAB", names.split(), strict=True))
    importer(table("Date,SKU,Name,Qty,Price", *rows))
    assert importer.column("DISTINCT product", "orders ORDER BY 1") == products
    assert importer.column("count(*)", "customers") == [customers]


def test_rand_are_money_but_a_rack_is_not(importer):
    importer("Date;Total;Rack\n2025-01-05;R38,70;R12\n2025-01-06;R 1 200,00;R3")
    assert (importer.revenue, importer.column("rack")) == (1238.7, ["R12", "R3"])


def test_sales_without_any_date_are_no_stock_count(importer):
    assert "order date" in importer.refusal({"items.csv": table("Item,Qty,Net sales", "Soup,4,32")})


@pytest.mark.parametrize(
    "header",
    [
        "Nº do pedido;Data da venda;Código do produto;Produto;Quantidade;Preço unitário",
        "Numero ordine;Data ordine;Codice articolo;Descrizione;Quantità;Prezzo unitario",
        "Ordernummer;Besteldatum;Artikelnummer;Omschrijving;Aantal;Prijs per stuk",
    ],
)
def test_portuguese_italian_and_dutch_headers_need_no_flag(importer, header):
    importer(table(header, "7;25/01/2025;A;Vaso;2;4,50"))
    assert importer.rows("SELECT order_id, product_id, product, revenue FROM orders") == [("7", "A", "Vaso", 9)]


class TestWhatIsLeftOut:
    def test_figures_dates_and_flags_that_are_not_used_are_named(self, importer):
        header = "Date,Amount,Wrapping fee,Shipped on,Gift qty,Kitchen void,Weight"
        importer(table(header, "2025-01-05,20,1.5,2025-01-07,3,yes,2", "2025-01-06,5,0,2025-01-08,2,no,3"))
        assert '"Wrapping fee" (money); "Shipped on" (a date); "Gift qty" (a count); "Kitchen void"' in importer.notes
        assert '--map "Gift qty=quantity"' in importer.notes

    def test_the_remedy_for_a_void_flag_takes_its_lines_out(self, importer):
        text = table("Order,Date,Amount,Kitchen void", "1,2025-01-05,20,yes", "2,2025-01-06,5,no")
        ((remedy,),) = [note.remedies for note in importer(text).plan.notes]
        assert importer(text, **remedy.changes).revenue == 5

    @pytest.mark.parametrize(
        ("text", "said"),
        [
            ("SKU,Name,Stock,Web price,Club price\nA,Bolt,5,2,1.50", '--map "Web price=price"'),
            ("SKU,Name,Stock\nA,Bolt,5", "gives no price."),
            ("SKU,High Street\nA,5", '--map "High Street=stock"'),
            ("ID,Name,Price\n# Bolts,,\n7,Bolt,5", 'left out 1 row of remarks ("# Bolts")'),
            ("SKU,Name,Price,Stock\nA,Bolt,5,", "gives no stock."),
        ],
    )
    def test_a_product_file_says_what_it_lacks(self, importer, text, said):
        assert said in importer(text).notes

    def test_no_flag_is_suggested_for_a_column_that_names_something_else(self, importer):
        importer("SKU,Name,Safety stock,Margin\nA,Bolt,5,2.50")
        assert ('"Safety stock" (a count)' in importer.notes, "--map" in importer.notes) == (True, False)

    def test_money_under_an_unknown_header_is_named(self, importer):
        assert '"Kulut" (money)' in importer(table("Date,Sales,Kulut", "2025-01-05,20.00,3.50")).notes

    def test_a_sale_price_beside_the_regular_one_is_named(self, importer):
        importer("Type,SKU,Name,Published,Regular price,Sale price\nsimple,A,Bolt,1,10,8")
        assert '"Sale price" (money)' in importer.notes

    def test_a_stock_count_needs_prices_only_for_new_products(self, importer):
        sales = table("Date,SKU,Qty,Price", "2025-01-05,A,1,5", "2025-01-05,B,1,5")
        assert not importer({"sales.csv": sales, "stock.csv": "SKU,Stock\nA,5"}).notes
        assert not importer({"stock.csv": "SKU,Stock\nA,4\nB,2"}).notes
        assert "stock.csv: it gives no price." in importer({"stock.csv": "SKU,Stock\nA,4\nC,2"}).notes

    @pytest.mark.parametrize(
        ("text", "said"),
        [
            (table("Date,Amount,Void reason", "2025-01-05,5,", "2025-01-05,5,Spilled"), '"Void reason" (a flag)'),
            (table("Date,Tax,Total", "2025-01-05,2,10"), "If it includes tax or shipping, revenue is too high"),
        ],
    )
    def test_what_may_make_revenue_too_high_is_told(self, importer, text, said):
        assert said in importer(text).notes

    def test_a_day_without_takings_is_no_bad_row(self, importer):
        assert importer(table("Date,Revenue", "2025-12-24,180", "2025-12-25,", "2025-12-26,Closed")).revenue == 180
        assert "left out 2 rows: days without sales" in importer.notes


@pytest.mark.parametrize(
    ("name", "header"),
    [("inventory.csv", "Date,Item,Qty,Price,Rack"), ("export.csv", "Created at,Item,Qty,Price,Total")],
)
def test_a_dated_list_with_each_product_once_is_asked_about(importer, name, header):
    files = {name: f"{header}\n2025-03-01,Mug,4,5,20\n2025-03-02,Cup,2,3,6\n"}
    sales, stock = importer.question(files).answers
    assert (sales.outcome.startswith("revenue 26.00"), stock.outcome) == (True, "2 products")
    assert importer(files, **stock.changes).rows("SELECT name, stock FROM products ORDER BY 1") == [
        ("Cup", 2),
        ("Mug", 4),
    ]
    assert importer.column("count(*)") == [0]


@pytest.mark.parametrize(
    "text",
    [
        "Date,Item,Qty,Price,Total\n2025-03-01,Mug,4,5,20\n2025-03-02,Mug,2,3,6\n",
        "Date,Item,Qty sold,Price,Total\n2025-03-01,Mug,4,5,20\n2025-03-02,Cup,2,3,6\n",
        "Date,Customer,Item,Qty,Price\n2025-03-01,Ann Lee,Mug,4,5\n2025-03-02,Bo Ray,Cup,2,3\n",
    ],
)
def test_a_sign_of_a_sale_outweighs_the_files_name(importer, text):
    assert importer({"inventory.csv": text}).revenue == 26


def test_a_stated_amount_that_ignores_the_discount_counts_with_a_way_to_take_it_off(importer):
    files = "Date,Item,Qty,Price,Discount,Revenue\n2025-03-01,Mug,4,5,0.1,20\n2025-03-02,Cup,2,5,0,10\n"
    assert importer(files).revenue == 30
    (take_off,) = next(note for note in importer.plan.notes if "is not taken off" in note.text).remedies
    assert importer(files, overlap="replace", **take_off.changes).revenue == 28


def test_a_column_that_says_refunded_or_not_refunded_is_a_status(importer):
    importer("Date,Item,Amount,Refunded\n2025-01-05,Hat,20,not refunded\n2025-01-06,Hat,30,refunded")
    assert importer.revenue == 20


def test_figures_under_a_shops_own_word_are_named(importer):
    importer("Date,Order No,DF,Total\n2025-01-05,1,50,250\n2025-01-06,2,0,130")
    assert '"DF" (a number)' in importer.notes


def test_keywords_under_tag_do_not_make_a_list_of_products_sales(importer):
    importer("Artikel,Preis,Menge,Tag\nHut,9,4,Sommer")
    assert importer.rows("SELECT name, price, stock FROM products") == [("Hut", 9, 4)]


def test_columns_named_only_for_places_are_offered_as_their_stock(importer):
    text = "SKU,Weight,Harbour,Hill\nA,300,2.5,3\nB,200,4,"
    [note] = (note for note in importer(text).plan.notes if note.remedies)
    importer(text, **note.remedies[0].changes)
    assert importer.column("stock", "products ORDER BY product_id") == [5.5, 4]


def test_a_buyers_own_date_and_code_are_not_the_sales(importer):
    importer("created_at,customer.created_at,Cliente/Código de barras,total\n2025-01-05,2024-03-01,7,20")
    assert importer.rows("SELECT order_date::VARCHAR, product_id FROM orders") == [("2025-01-05", None)]


def test_an_orders_number_of_products_is_no_amount(importer):
    assert importer("Order,Date,Item,Quantity,Price,Total products\n1,2025-01-05,Naan,2,2.50,6").revenue == 5


@pytest.mark.parametrize(
    "text",
    [
        "Date,Item,Qty,Price,Authorize.Net\n2025-01-05,Hat,2,10,FALSE",
        "Date,Item,Qty,Price,Customer Income\n2025-01-05,Hat,2,10,52000.50",
        "Datum,Artikel,menge_kg,preis_pro_kg\n2025-01-05,Mehl,2.5,8",
        "date_vente,produit,quantite_kg,prix_unitaire_fcfa\n2025-01-05,Tomate,2,10",
    ],
)
def test_quantity_times_price_counts_beside_columns_that_only_sound_like_an_amount(importer, text):
    assert importer(text).revenue == 20


def test_a_price_that_is_named_for_a_box_is_asked_about(importer):
    question = importer.question("Fecha,Producto,Cantidad,PrecioCaja\n2025-01-05,Arroz,2,10")
    assert question.answers[0].changes == {"columns": {"PrecioCaja": "unit_price"}}


def test_a_total_that_is_the_amount_plus_tax_raises_no_doubt(importer):
    importer("Invoice,Date,Subtotal,VAT,Grand Total\n1,2025-01-05,100,20,120\n2,2025-01-06,50,10,60")
    assert (importer.revenue, "add up" in importer.notes) == (150, False)


def test_a_sellers_fees_do_not_hide_the_charges_in_a_total(importer):
    header = "Date,Item price,Total,Site fee,Payments fee,Boosting fee,Buyer shipping cost,US Sales tax"
    importer(
        f"{header},Refunded to buyer amount\n2025-01-05,20,26.50,2,1,1,5,1.50,\n2025-01-06,9,13.70,1,1,1,4,0.70,13.70"
    )
    assert importer.revenue == 20


def test_a_total_above_the_price_that_is_no_multiple_of_it_is_asked_about(importer):
    assert "no column says why" in importer.refusal("Date,Item,Price,Total\n2025-01-05,Hat,20,26.50")
    assert importer("Date,Item,Price,Total\n2025-01-05,Hat,20.50,61.50").revenue == 61.5


def test_a_list_price_does_not_count_unasked_beside_another_price(importer):
    question = importer.question("Date,Item,Original price,Markdown price\n2025-01-05,Hat,20,15")
    assert question.answers[0].changes == {"columns": {"Markdown price": "unit_price"}}


def test_a_card_readers_fee_is_no_discount_in_german_either(importer):
    assert importer("Datum;Betrag;Gebühr;Nettobetrag\n15.01.2025;20,00;0,40;19,60").revenue == 20


@pytest.mark.parametrize("header", ["Day", "Monat"])
def test_sales_by_a_period_without_its_year_are_no_stock_count(importer, header):
    assert "order date" in importer.refusal(f"{header},Product,Qty,Price\nMonday,Hat,2,10")


def test_a_total_below_the_subtotal_is_asked_about(importer):
    question = importer.question(
        "Date,Item,Qty,Price,Subtotal,Total\n2025-01-05,Hat,2,10,20,18\n2025-01-06,Hat,1,10,10,10"
    )
    assert [answer.outcome.split(",")[0] for answer in question.answers] == ["revenue 30.00", "revenue 28.00"]


def test_a_list_of_goods_under_items_sold_is_no_quantity(importer):
    assert importer("Date,Items Sold,Total\n2025-01-05,Pen | Pad,7").revenue == 7
    assert 'not read as "Quantity"' in importer.notes


def test_a_catalogue_may_say_how_much_has_sold(importer):
    importer({"products.csv": "ID,Name,Price,Units Sold\n1,Sencha,9,120"})
    assert importer.rows("SELECT name, price, stock FROM products") == [("Sencha", 9, None)]


@pytest.mark.parametrize(
    "text",
    [
        "Date,Subtotal,Tax pre Coupon,Total Coupons,Tax\n2025-01-05,9,1,0,1\n2025-01-06,6,2,0,2\n2025-01-07,5,3,4,3",
        "Date,Authorised,Booked,Amount\n2025-01-05,12,1,12\n2025-01-06,8,1,8",
    ],
)
def test_adding_to_zero_or_multiplying_by_one_proves_nothing(importer, text):
    assert (importer(text).revenue, set(importer.column("quantity"))) == (20, {None})


def test_amounts_at_cost_from_a_supplier_are_not_taken_for_sales_unasked(importer):
    text = "Date,Invoice,Supplier,Item,Quantity,Unit Cost,Total\n2025-01-05,7,Mill,Flour,4,5,{}"
    assert "purchases" in importer.refusal(text.format(20))
    assert importer(text.format(32)).revenue == 32
