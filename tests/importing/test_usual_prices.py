def lines(*sales):
    rows = (f"{day}-{n},{day},MUG,Mug,1,{price}" for day, price, count in sales for n in range(count))
    return "\n".join(["order_id,order_date,sku,product,quantity,unit_price", *rows])


def test_a_product_known_only_from_orders_has_the_price_that_it_usually_sold_at_lately(importer):
    importer(lines(("2025-01-10", 8, 30), ("2025-03-10", 10, 12), ("2025-03-20", 6.5, 2), ("2025-03-21", 25, 1)))
    assert importer.column("price", "products") == [10]
    importer(lines(("2025-06-02", 12, 10)))
    assert importer.column("price", "products") == [12]


def test_a_price_from_a_product_file_stays(importer):
    importer(lines(("2025-03-10", 10, 12)))
    importer("sku,name,price,stock\nMUG,Mug,14,3")
    importer(lines(("2025-06-02", 12, 10)))
    assert importer.column("price", "products") == [14]
