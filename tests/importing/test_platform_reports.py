"""Platforms' further reports, and their reports in other languages. All rows are made up."""
# ruff: noqa: E501

from decimal import Decimal

import pytest

from enclave.importing.columns import platforms
from enclave.ingest import identities

# By the export's name and a remark: the file, and each line's product, quantity and revenue.
SALES = {
    "Clover line items": (
        """
        Line Item Date,Item Name,Order ID,Item Revenue,Modifiers Revenue,Total Revenue,Order Discount Proportion,Item Total,Tax Amount
        09-Jun-2025 01:46 PM CDT,Latte,A,5.00,0.75,5.75,-0.55,5.20,0.34
        """,
        [("Latte", None, Decimal("5.20"))],
    ),
    "Clover orders": (
        """
        Order Date,Order ID,Order Employee Name,Tax Amount,Tip,Service Charge,Order Total,Payments Total,Order Payment State
        27-Jan-2025 10:59 AM EST,A,Staff,4.00,7.00,5.00,59.00,59.00,Paid
        """,
        [(None, None, 50)],
    ),
    "Faire orders": (
        """
        Order Date,Order Number,Retailer Name,Product Name,Status,Quantity,Wholesale Price,Retail Price
        "March 4, 2025",A,Corner Shop,Candle,Delivered,6,$9.00,$18.00
        """,
        [("Candle", 6, 54)],
    ),
    "Nuvemshop orders": (
        """
        Número do Pedido;Data;Status do Pedido;Status do Pagamento;Subtotal;Desconto;Valor do Frete;Nome do Produto;Valor do Produto;Quantidade Comprada
        7;05/07/2025;Aberto;Confirmado;50.00;5.00;9.00;Vaso;20.00;2
        7;;;;;;;Copo;10.00;1
        """,
        [("Vaso", 2, 36), ("Copo", 1, 9)],
    ),
    "QuickBooks sales detail": (
        """
        Type,Date,Num,Memo,Name,Qty,Sales Price,Amount,Balance
        Parts,,,,,,,,
        Invoice,10/18/2025,7,Salsa,Corner Shop,10,12.00,120.00,120.00
        Credit Memo,10/19/2025,8,Salsa,Corner Shop,-1,12.00,-12.00,108.00
        Total Parts,,,,,9,,108.00,108.00
        """,
        [("Salsa", 10, 120), ("Salsa", -1, -12)],
    ),
    "Amazon transactions: Italian": (
        """
        Data/Ora:;Numero pagamento;Tipo;Numero ordine;SKU;Descrizione;Quantità;Vendite;Accrediti per le spedizioni;Sconti promozionali
        14 mag 2025 08:00:00 UTC;7;Ordine;1;V;Vaso;2;40,00;0;-4,00
        15 mag 2025 08:00:00 UTC;7;Rimborso;1;V;Vaso;1;-20,00;0;2,00
        16 mag 2025 08:00:00 UTC;7;Trasferimento;;;Al conto;;0;0;0
        """,
        [("Vaso", 2, 36), ("Vaso", -1, -18)],
    ),
    "Amazon payments": (
        """
        Date,Transaction type,Order ID,Product Details,Total product charges,Total promotional rebates,Amazon fees,Other,Total (INR)
        20/8/2025,Order Payment,1,Lamp,100,-10,-53,16,53
        21/8/2025,Refund,1,Lamp,-50,5,20,-8,-33
        22/8/2025,Service Fees,,Advertising,0,0,-30,0,-30
        """,
        [("Lamp", None, 90), ("Lamp", None, -45)],
    ),
    "Amazon tax report": (
        """
        Seller Gstin,Invoice Date,Transaction Type,Order Id,Order Date,Quantity,Item Description,Invoice Amount,Principal Amount Basis,Item Promo Discount Basis,Credit Note Date
        G,01-08-2025 00:20,Cancel,1,,1,Lamp,0,0,0,
        G,01-08-2025 12:59,Shipment,2,01-08-2025 12:55,2,Lamp,212.40,200,-20,
        G,01-08-2025 12:59,Refund,2,01-08-2025 12:55,1,Lamp,-106.20,-100,10,04-08-2025 10:30
        """,
        [("Lamp", 2, 180), ("Lamp", -1, -90)],
    ),
    "BigCommerce orders: a row for each order": (
        """
        Order ID,Order Date,Order Status,Subtotal (ex tax),Shipping Cost (ex tax),Ship Method,Order Total (ex tax),Total Quantity
        1,14/04/2025,Shipped,50.00,6.00,Post,51.00,2
        2,15/04/2025,Incomplete,20.00,6.00,Post,26.00,1
        """,
        [(None, 2, 45)],
    ),
    "BigCommerce orders: a row for each product": (
        """
        Order ID,Order Date,Order Status,Shipping Cost (ex tax),Ship Method,Order Total (ex tax),Product Name,Product Qty,Product Unit Price
        1,14/04/2025,Shipped,6.00,Post,56.00,Rope,2,10.00
        1,14/04/2025,Shipped,6.00,Post,56.00,Tarp,1,30.00
        """,
        [("Rope", 2, 20), ("Tarp", 1, 30)],
    ),
    "Clover payments": (
        """
        Payment Date,Tender,Amount,Tax Amount,Tip Amount,Payment Employee ID,Order ID,Result
        14-Mar-2025 12:01 PM CDT,Card,11.00,1.00,2.00,E,A,FAIL
        14-Mar-2025 12:03 PM CDT,Cash,11.00,1.00,2.00,E,A,SUCCESS
        """,
        [(None, None, 10)],
    ),
    "eBay orders: German": (
        """
        Verkaufsprotokollnummer;Bestellnummer;Artikelnummer;Angebotstitel;Anzahl;Verkauft für;Verkauft am
        3;1-1;;;3;25,00 €;14-Okt-25
        1;1-1;71;Lupe;2;5,00 €;14-Okt-25
        2;1-1;72;Album;1;15,00 €;14-Okt-25
        """,
        [("Lupe", 2, 10), ("Album", 1, 15)],
    ),
    "eBay orders: the older sales history": (
        """
        Sales Record Number,User Id,Item Number,Item Title,Quantity,Sale Price,Shipping and Handling,Total Price,Sale Date
        1,u1,71,Lens,2,$5.50,$3.00,$14.00,Jan-18-16
        1, record(s) downloaded,from ,Jan-18-16,16:41:35, to ,Jan-18-16,21:54:24,
        Seller ID: lenses,,,,,,,,
        """,
        [("Lens", 2, 11)],
    ),
    "eBay transactions: a whole order's refund, with its shipping": (
        """
        Transaction date,Type,Order number,Item title,Quantity,Item subtotal,Gross transaction amount
        "Jan 14, 2025",Order,1-1,Lens,1,30,34
        "Jan 15, 2025",Refund,1-1,--,--,--,-34
        "Jan 15, 2025",Refund,0-9,--,--,--,-50
        """,
        [("Lens", 1, 30), (None, None, -30), (None, None, -50)],
    ),
    "eBay transactions: with the older name for the date": (
        """
        Transaction date,Type,Order number,Item title,Quantity,Item subtotal,Gross transaction amount
        "Jan 14, 2025",Order,1-1,Lens,1,30,34
        "Jan 15, 2025",Hold,1-1,--,--,--,-34
        """,
        [("Lens", 1, 30)],
    ),
    "Poshmark sales": (
        """
        Listing Date,Order Date,Order Id,Listing Title,Order Price,Net Earnings
        02/01/2025,03/04/2025,a1,Boots,$40.00,$32.00
        Totals,,,,$40.00,$32.00
        """,
        [("Boots", 1, 40)],
    ),
    "PayPal activity: a supplier's refund to the shop's card": (
        """
        Date,TimeZone,Type,Status,Currency,Gross,Fee,Transaction ID
        01/15/2025,PST,Website Payment,Completed,USD,35.00,-1.00,A
        01/16/2025,PST,Non Reference Credit Payment,Completed,USD,20.00,0.00,B
        """,
        [(None, None, 35)],
    ),
    "Tiendanube orders": (
        """
        Número de orden;Fecha;Estado de la orden;Estado del pago;Subtotal de productos;Descuento;Total;Nombre del producto;Precio del producto;Cantidad del producto
        1;03/09/2025 10:00:00;Abierta;Recibido;100;10.00;97;Mate;30;2
        1;;;;;;;Bombilla;40;1
        2;04/09/2025 10:00:00;Cancelada;Recibido;20;0.00;27;Yerba;20;1
        """,
        [("Mate", 2, 54), ("Bombilla", 1, 36), ("Yerba", 1, 0)],
    ),
    "eBay transactions": (
        """
        Transaction creation date,Type,Order number,Item ID,Item title,Custom label,Quantity,Item subtotal,Gross transaction amount,Transaction currency
        14 Sep 2025,Order,1-1,71,Lens,--,1,30,34,GBP
        15 Sep 2025,Order,1-2,--,--,--,--,--,19,GBP
        15 Sep 2025,Order,1-2,72,Strap,--,2,10,--,--
        15 Sep 2025,Order,1-2,73,Cap,--,1,5,--,--
        16 Sep 2025,Postage label,1-2,--,--,--,--,--,-3,GBP
        17 Sep 2025,Refund,1-1,71,Lens,--,1,-30,-34,GBP
        18 Sep 2025,Refund,1-2,--,--,--,--,--,-4,GBP
        18 Sep 2025,Refund,1-2,72,Strap,--,2,-4,--,--
        """,
        [("Lens", 1, 30), ("Strap", 2, 10), ("Cap", 1, 5), ("Lens", -1, -30), (None, None, -4)],
    ),
    "Etsy monthly statement: German": (
        """
        Datum,Art,Titel,Info,Währung,Betrag,Gebühren & Steuern,Netto
        14. April 2025,Sale,Zahlung für Bestellung 1,,EUR,€20.00,--,€20.00
        14. April 2025,Fee,Einstellgebühr,Artikel 1,EUR,--,-€0.18,-€0.18
        15. April 2025,Refund,Erstattung für Bestellung 1,,EUR,-€5.00,--,-€5.00
        """,
        [(None, None, 20), (None, None, -5)],
    ),
    "Lightspeed sales": (
        """
        Date,Receipt Number,Line Type,Quantity,Subtotal,Total,Details,Register,Status
        2025-05-14,1,Sale,2,40,44,2 X Kite,Main,ONACCOUNT
        2025-05-14,1,Sale Line,2,40,44,Kite,Main,ONACCOUNT
        2025-05-14,1,Payment,,,,Cash,Main,ONACCOUNT
        2025-05-15,2,Sale Line,1,20,22,Kite,Main,SAVED
        """,
        [("Kite", 2, 40)],
    ),
    "Loyverse receipts: Portuguese": (
        """
        Data;Número do recibo;Tipo de recibo;Item;Quantidade;Vendas brutas;Descontos;Vendas líquidas;Status
        14/08/2025;1-1;Venda;Bolo;2;10,00;1,00;9,00;Fechado
        15/08/2025;1-2;Reembolso;Bolo;1;-5,00;0,00;-5,00;Fechado
        """,
        [("Bolo", 2, 9), ("Bolo", -1, -5)],
    ),
    "Magento order items: a cancelled line": (
        """
        increment_id,created_at,name,qty_ordered,qty_canceled,qty_invoiced,row_total
        1,2025-01-05,Cap,2,0.0000,0.0000,30
        2,2025-01-06,Cap,1,1.0000,0.0000,15
        """,
        [("Cap", 2, 30)],
    ),
    "Odoo invoices": (
        """
        Number,Invoice/Bill Date,Untaxed Amount Signed,Total Signed,Status
        INV/1,2025-04-14,100.0,120.0,Posted
        RINV/1,2025-04-15,-30.0,-36.0,Posted
        BILL/1,2025-04-16,-50.0,-60.0,Posted
        /,,70.0,84.0,Draft
        """,
        [(None, None, 100), (None, None, -30)],
    ),
    "Odoo orders: Spanish": (
        """
        Referencia del pedido,Fecha de pedido,Estado,Total,Líneas del pedido/Producto,Líneas del pedido/Cantidad,Líneas del pedido/Precio unitario,Líneas del pedido/Descuento (%)
        S1,2025-01-05,Pedido de venta,121.0,[B1] Bomba,2.0,50.0,10.0
        ,,,,[T1] Tubo,1.0,10.0,0.0
        S2,2025-01-06,Presupuesto,12.1,[T1] Tubo,1.0,10.0,0.0
        """,
        [("Bomba", 2, 90), ("Tubo", 1, 10), ("Tubo", 1, 0)],
    ),
    "PayPal activity: French": (
        """
        Date;Fuseau horaire;Type;État;Avant commission;Commission;Numéro de transaction;Titre de l'objet;TVA
        14/09/2025;CEST;Paiement Express Checkout;Effectué;24,00;-1,00;A;Bol;4,00
        15/09/2025;CEST;Paiement Express Checkout;Effectué;-9,00;0,00;B;Cartons;0,00
        16/09/2025;CEST;Paiement Express Checkout;Refusé;24,00;0,00;C;Bol;4,00
        17/09/2025;CEST;Remboursement de paiement;Effectué;-6,00;0,00;D;Bol;1,00
        """,
        [("Bol", None, 20), ("Bol", None, -5)],
    ),
    "PayPal statement: Dutch": (
        """
        Datum;Omschrijving;Bruto;Kosten;Transactiereferentie;Reference Txn ID
        14-10-2025;Websitebetaling;30,00;-1,00;A;
        15-10-2025;Terugbetaling;-8,00;0,00;B;A
        16-10-2025;Terugbetaling;5,00;0,00;C;
        17-10-2025;Algemene opname;-20,00;0,00;D;
        """,
        [(None, None, 30), (None, None, -8)],
    ),
    "PrestaShop orders: Italian": (
        """
        ID;Riferimento;Nuovo cliente;Consegna;Totale;Stato;Data
        1;AAA;1;Italia;12,50 €;Pagamento accettato;2025-01-14
        2;BBB;0;Italia;9,00 €;Annullato;2025-01-15
        """,
        [(None, None, 12.5), (None, None, 0)],
    ),
    "Shopify orders: without the lines' prices": (
        """
        Name,Created at,Subtotal,Total,Lineitem name,Lineitem quantity
        #1,2025-01-15,30.00,36.00,Jug,2
        #1,,,,Cup,1
        """,
        [("Jug", 2, 20), ("Cup", 1, 10)],
    ),
    "Shopify Payments transactions": (
        """
        Transaction Date,Type,Order,Payout Status,Amount,Fee,Net
        2025-06-14,charge,#1,paid,40.00,1.00,39.00
        2025-06-15,refund,#1,paid,-10.00,0.00,-10.00
        2025-06-16,adjustment,,paid,-3.00,0.00,-3.00
        """,
        [(None, None, 40), (None, None, -10)],
    ),
    "Square item sales: Spanish": (
        """
        Fecha;Zona horaria;Artículo;Cant.;Ventas brutas;Descuentos;Ventas netas;ID de transacción
        14/06/2025;Madrid;Tarta;2;10,00 €;-1,00 €;9,00 €;A
        """,
        [("Tarta", 2, 9)],
    ),
    "Squarespace orders: a discount below the shipping": (
        """
        Order ID,Subtotal,Shipping,Amount Refunded,Discount Amount,Created at,Lineitem quantity,Lineitem name,Lineitem price,Lineitem variant
        1,40.00,7.00,0.00,4.00,2025-02-14,2,Tin,15.00,Red
        1,,,,,,1,Spoon,10.00,
        """,
        [("Tin - Red", 2, 27), ("Spoon", 1, 9)],
    ),
    "Stripe balance history": (
        """
        id,Type,Source,Amount,Fee,Net,Created (UTC),Available On (UTC)
        txn_1,charge,ch_1,50.00,2.00,48.00,2025-01-14 10:00,2025-01-16 00:00
        txn_2,stripe_fee,,-1.00,0.00,-1.00,2025-01-15 10:00,2025-01-15 10:00
        """,
        [(None, None, 50)],
    ),
    "Stripe balance report": (
        """
        balance_transaction_id,created,gross,fee,net,reporting_category
        txn_1,2025-01-14,50.00,2.00,48.00,charge
        txn_2,2025-01-15,-20.00,0.00,-20.00,refund
        txn_3,2025-01-16,90.00,0.00,90.00,topup
        """,
        [(None, None, 50), (None, None, -20)],
    ),
    "SumUp sales: Spanish": (
        """
        Fecha;Tipo;ID de transacción;Cantidad;Descripción;Precio (Bruto);Precio (Neto)
        14/05/2025;Venta;A;2;Zumo;6,60;6,00
        """,
        [("Zumo", 2, 6)],
    ),
    "Wix orders": (
        """
        Order number,Date created,Total order quantity,Item,Qty,Quantity refunded,Price,Total,Payment status
        1,2025-10-14,3,Jam,2,1,6.00,21.00,Partially refunded
        1,2025-10-14,3,Tea,1,0,4.00,21.00,Partially refunded
        """,
        [("Jam", 2, 12), ("Tea", 1, 4), ("Jam", -1, -6)],
    ),
    "TikTok Shop orders": (
        """
        Order ID,Order Status,Order Substatus,Seller SKU,Product Name,Quantity,Sku Quantity of return,SKU Subtotal Before Discount,SKU Platform Discount,SKU Seller Discount,Created Time
        1,Completed,Completed,M,Mug,2,1,40,3,4,26/05/2025 16:48:06
        2,Canceled,Canceled,M,Mug,1,0,20,0,0,27/05/2025 10:00:00
        """,
        [("Mug", 2, 36), ("Mug", -1, -18), ("Mug", 1, 0)],
    ),
    "Shopee orders": (
        """
        ID do pedido,Status do pedido,Data de criação do pedido,Nome do Produto,Preço acordado,Quantidade,Subtotal do produto,Cupom do vendedor,Valor Total
        A,Concluído,2025-04-14 16:23,Vaso,20.00,2,40.00,5.00,54.00
        A,Concluído,2025-04-14 16:23,Copo,10.00,1,10.00,5.00,54.00
        """,
        [("Vaso", 2, 36), ("Copo", 1, 9)],
    ),
    "Whatnot earnings": (
        """
        ORDER_PLACED_AT_UTC,TRANSACTION_TYPE,ORDER_ID,LISTING_TITLE,BUY_FORMAT,QUANTITY_SOLD,TRANSACTION_AMOUNT,POST_COUPON_PRICE
        2025-06-15 17:47:00,ORDER_EARNINGS,1,Card,AUCTION,1,12.90,15.00
        2025-06-15 18:00:00,TIP,,,,,5.00,
        """,
        [("Card", 1, 15)],
    ),
    "Walmart reconciliation": (
        """
        Transaction Posted Timestamp,Transaction Type,Customer Order #,Amount,Amount Type,Ship Qty,Partner Item Id,Partner Item Name
        07/01/2025,Sale,1,30.00,Product Price,3,H,Hook
        07/01/2025,Sale,1,-4.50,Commission on Product,3,H,Hook
        07/02/2025,Refund,1,-10.00,Product Price,1,H,Hook
        """,
        [("Hook", 3, 30), ("Hook", -1, -10)],
    ),
    "Gumroad sales": (
        """
        Purchase ID,Item Name,Purchase Date,Subtotal ($),Sale Price ($),Net Total ($),Refunded?,Partial Refund ($),Fully Refunded?,Quantity
        A,Font,2025-05-15,60,64,55,1,20,0,3
        B,Font,2025-05-16,20,20,17,1,0,1,1
        """,
        [("Font", 3, 60), (None, None, -20), ("Font", 1, 0)],
    ),
    "iFood orders": (
        """
        ID COMPLETO DO PEDIDO;DATA E HORA DO PEDIDO;STATUS FINAL DO PEDIDO;VALOR DOS ITENS (R$);INCENTIVO PROMOCIONAL DO IFOOD (R$);INCENTIVO PROMOCIONAL DA LOJA (R$);VALOR LIQUIDO (R$)
        a;01/04/2025 17:34:35;CONCLUIDO;50,00;3,00;5,00;38,20
        """,
        [(None, None, 45)],
    ),
    "WooCommerce orders: a set of columns for each item": (
        """
        order_id,order_date,status,tax_total,cart_discount,order_discount,discount_total,order_total,order_subtotal,wt_import_key,Product Item 1 Name,Product Item 1 Total,Product Item 2 Name,Product Item 2 Total
        1,2025-08-13 13:49:12,completed,9,5,5,5,54,50,1,Mug,36,Cup,9
        """,
        [(None, None, 45)],
    ),
    "eBay orders: the older German record": (
        """
        Verkaufsprotokollnummer;Artikelnummer;Artikelbezeichnung;Stückzahl;Verkaufspreis;Verkaufsdatum
        7;;;3;EUR 50,00;13.04.2025
        7;1;Vase;2;EUR 20,00;13.04.2025
        7;2;Glas;1;EUR 10,00;13.04.2025
        """,
        [("Vase", 2, 40), ("Glas", 1, 10)],
    ),
    "PayPal activity: the older Brazilian one": (
        """
        Data,Fuso horário,Tipo,Status,Valor bruto,Tarifa,Líquido,ID da transação
        26-07-2025,BRT,Pagamento recebido,Concluído,50,-3,47,A
        27-07-2025,BRT,Recursos transferidos para sua conta bancária,Concluído,-40,0,-40,B
        """,
        [(None, None, 50)],
    ),
    "Shopify transaction history": (
        """
        Order,Name,Kind,Gateway,Created At,Status,Amount
        1,#1,authorization,card,2025-08-14 15:24:33 -0500,success,30
        1,#1,capture,card,2025-08-14 15:24:40 -0500,success,30
        2,#2,sale,card,2025-08-15 10:00:00 -0500,failure,19
        1,#1,refund,card,2025-08-16 10:00:00 -0500,success,10
        """,
        [(None, None, 30), (None, None, -10)],
    ),
    "Sage audit trail": (
        """
        Type,Account Reference,Nominal A/C Ref,Date,Reference,Net Amount,Tax Amount
        SI,CORNER,4000,01/10/2025,1,200,40
        SC,CORNER,4000,02/10/2025,2,50,10
        SA,CORNER,1200,03/10/2025,3,180,0
        """,
        [(None, None, 200), (None, None, -50)],
    ),
    "Kaufland bookings": (
        """
        booking_text;order_date;order_number;amount;price_gross;title_item
        Freigabe;2025-05-14 12:38:50;M1;17,20;20,00;Vase
        Auszahlung;;;-17,20;;
        """,
        [("Vase", None, 20)],
    ),
    "Xero receivable invoice detail": (
        """
        Invoice Number,Invoice Date,Source,Description,Quantity,Unit Price (ex),Discount (ex),GST,Gross,Status
        I-1,14 Jul 2025,Receivable Invoice,Rake,2,25.00,10.00,4.00,44.00,Paid
        C-1,15 Jul 2025,Receivable Credit Note,Rake,1,-20.00,0.00,-2.00,-22.00,Approved
        B-1,16 Jul 2025,Payable Invoice,Rake,9,8.00,0.00,7.20,79.20,Paid
        """,
        [("Rake", 2, 40), ("Rake", -1, -20)],
    ),
}

# The same for product files, with each product's id, price, cost and stock.
PRODUCTS = {
    "BigCommerce products": (
        """
        Item,Name,SKU,Inventory Tracking,Current Stock,Price,Cost Price
        Product,Map,M,none,0,6,2
        Image,,,,,,
        Product,Torch,T,product,7,12,5
        """,
        [("M", 6, 2, None), ("T", 12, 5, 7)],
    ),
    "Etsy listings: Italian": (
        "TITOLO,PREZZO,CURRENCY_CODE,QUANTITÀ,TAG,MATERIALI,SKU\nVaso,12,EUR,3,regalo,argilla,V",
        [("V", 12, None, 3)],
    ),
    "Magento products: only a store view's rows": (
        "sku,store_view_code,product_type,name,price,qty\nC,default,simple,Cap,15,2",
        [("C", 15, None, 2)],
    ),
    "Magento products: version 1": (
        "sku,_store,_attribute_set,_type,_category,name,price,qty\nC,,Default,simple,Hats,Cap,15,2\n,,,,Sale,,,",
        [("C", 15, None, 2)],
    ),
    "Odoo products: the standard price is the cost": (
        "id,name,standard_price,sale_delay\nchain,Chain,4,0",
        [("chain", None, 4, None)],
    ),
    "Shopware products: version 5": (
        "ordernumber;mainnumber;name;price_EK;pseudoprice_EK;instock\nSW1;SW1;Hut;19,99;25,00;3",
        [("SW1", Decimal("19.99"), None, 3)],
    ),
    "PrestaShop products: the older template": (
        "Product ID;Name *;Price tax excluded or Price tax included;Reference #;Quantity;Unit price\n1;Fan;9;F;4;",
        [("F", 9, None, 4)],
    ),
    "Wix products: the last variants have no SKU": (
        """
        handleId,fieldType,name,sku,price,surcharge,productOptionName1,productOptionDescription1
        h,Product,Card,,5,,Size,A5;A4
        h,Variant,,,,2,,A4
        """,
        [(identities.product_id("Card - A4"), 7, None, None)],
    ),
    "WooCommerce products: a group is no product": (
        "ID,Type,SKU,Name,Published,Regular price,Stock\n1,simple,H,Hat,1,9,2\n2,grouped,G,Winter,1,,",
        [("H", 9, None, 2)],
    ),
    "Lightspeed items": (
        "System ID,Custom SKU,Manufact. SKU,Item,Qty.,Price,MSRP,Default Cost\n21,B,X9,Bell,4,$9.00,11.00,3.00",
        [("B", 9, 3, 4)],
    ),
    "Lightspeed products": (
        """
        handle,sku,composite_sku,name,supply_price,retail_price,track_inventory,inventory_Quay,inventory_Mill
        kite,K,,Kite,8,20,1,3,4
        wrap,W,,Wrapping,1,2,0,0,0
        """,
        [("K", 20, 8, 7), ("W", 2, 1, None)],
    ),
    "Loyverse items: French": (
        """
        Handle,UGS,Nom,Coût,Suivre le stock,Prix [Quai],En stock [Quai],En stock [Gare]
        sel,1,Sel,1.00,Y,3.00,5,2
        the,2,Thé,0.50,N,2.00,0,0
        """,
        [("1", 3, 1, 7), ("2", 2, 0.5, None)],
    ),
    "Magento stock sources": ("source_code,sku,status,quantity\nquay,A,1,4\nmill,A,1,3", [("A", None, None, 7)]),
    "Odoo products: what is free to use": (
        "Internal Reference,Name,Product Category,Sales Price,Cost,Quantity On Hand,Free To Use Quantity,Forecasted Quantity\nN,Hub,All,30,12,5,3,9",
        [("N", 30, 12, 3)],
    ),
    "Odoo products: German": (
        """
        Name,Interne Referenz,Verkaufspreis,Kosten,Produktart,Vorrätige Menge,Prognostizierte Menge
        Nabe,N,30.0,12.0,Einlagerbares Produkt,5.0,9.0
        Öl,O,4.0,1.0,Verbrauchsartikel,0.0,0.0
        """,
        [("N", 30, 12, 5), ("O", 4, 1, None)],
    ),
    "PrestaShop products: Spanish": (
        "Product ID;Imagen;Nombre;Referencia;Precio (imp. excl.);Precio (imp. incl.);Cantidad\n1;;Taza;T;10.000000;12,10 €;6",
        [("T", 10, None, 6)],
    ),
    "QuickBooks products and services": (
        """
        Product/Service Name,SKU,Type,Sales Price / Rate,Purchase Cost,Quantity On Hand
        Easel,E,Inventory,40,18,3
        Lesson,L,Service,25,,0
        """,
        [("E", 40, 18, 3), ("L", 25, None, None)],
    ),
    "Shopware products": (
        """
        id;parent_id;product_number;stock;name;price_net;price_gross;purchase_prices_net
        a1;;H;0;Hut;20;23.8;9
        a2;a1;H.1;4;;22;26.18;10
        """,
        [("H.1", 22, 10, 4)],
    ),
    "SumUp": (
        """
        Item name,Variations,Option set 1,Price,Cost price,Track inventory? (Yes/No),Quantity,SKU,Variant id (Do not change)
        Apron,,,,,,,,
        ,S,,6.00,2.00,Yes,4,A-S,1
        Wrap,,,3.00,,No,0,W,2
        """,
        [("A-S", 6, 2, 4), ("W", 3, None, None)],
    ),
    "eBay": (
        """
        Item number,Title,Variation details,Custom label (SKU),Available quantity,Start price,Current price
        1,Apron,Size=S;M,,7,8,8
        1,Apron,Size=S,A-S,3,8,8
        1,Apron,Size=M,A-M,4,9,9
        """,
        [("A-M", 9, None, 4), ("A-S", 8, None, 3)],
    ),
    "Ecwid": (
        """
        type,product_internal_id,product_sku,product_name,product_price,product_is_inventory_tracked,product_quantity,category_path
        product,1,M,Mug,12,true,5,
        product_option,1,M,,,,,
        category,,,,,,,Home
        """,
        [("M", 12, None, 5)],
    ),
    "Lightspeed's web shop": (
        """
        NL_Title_Short;NL_Variant;Price;Price_Old;Price_Cost;Stock_Track;Stock_Level;Article_Code;SKU
        Mok;Default;11;14;4;Y;5;A1;M
        Inpakken;Default;2;;;N;100;A2;I
        """,
        [("I", 2, None, None), ("M", 11, 4, 5)],
    ),
    "PrestaShop's combinations": (
        """
        Product ID*;Attribute (Name:Type:Position)*;Value (Value:Position)*;Reference;Wholesale price;Impact on price;Quantity
        3;Size:select:1;M:0;S-M;11;0;21
        3;Size:select:1;L:1;S-L;11;4;18
        """,
        [("S-L", None, 11, 18), ("S-M", None, 11, 21)],
    ),
    "Square in Spanish": (
        """
        Token,Nombre del artículo,Nombre de la variante,SKU,Precio,Cantidad actual Centro,Nueva cantidad Centro
        T1,Delantal,S,D-S,22,17,
        """,
        [("D-S", 22, None, 17)],
    ),
    "WooCommerce in Spanish": (
        """
        ID,Tipo,SKU,Nombre,¿Existencias?,Inventario,Precio normal,Superior
        1,variable,D,Delantal,1,,,
        2,variation,D-S,Delantal - S,1,6,9,D
        """,
        [("D-S", 9, None, 6)],
    ),
    "WooCommerce in Italian": (
        """
        ID,Tipo,COD,Nome,In stock?,Magazzino,Prezzo di listino,Genitore
        1,variable,G,Grembiule,1,,,
        2,variation,G-S,Grembiule - S,1,6,9,G
        """,
        [("G-S", 9, None, 6)],
    ),
    "Squarespace, with a product that has no title": (
        """
        Product ID [Non Editable],Variant ID [Non Editable],Title,SKU,Price,Stock
        1,a,Rose,R,5,2
        2,b,,X,7,1
        """,
        [("R", 5, None, 2), ("X", 7, None, 1)],
    ),
    "Wix's newer catalogue": (
        """
        handle,fieldType,name,plainDescription,price,inventory,sku,productOptionChoices1
        socks,PRODUCT,Socks,Warm,,,,S;M
        socks,VARIANT,,,8,25,S-S,S
        socks,MEDIA,,,,,,
        pad,PRODUCT,Pad,,3,IN_STOCK,P,
        """,
        [("P", 3, None, None), ("S-S", 8, None, 25)],
    ),
}


@pytest.mark.parametrize("report", SALES)
def test_only_the_sales_and_refunds_of_a_report_count(importer, report):
    text, lines = SALES[report]
    found = importer(text).rows("SELECT product, quantity, revenue FROM orders")
    assert sorted(found, key=_in_order) == sorted(lines, key=_in_order)
    assert set(importer.column("source")) == {report.split()[0]}


@pytest.mark.parametrize("report", PRODUCTS)
def test_a_product_report_gives_prices_costs_and_stock(importer, report):
    text, products = PRODUCTS[report]
    assert importer(text).rows("SELECT product_id, price, unit_cost, stock FROM products ORDER BY 1") == products


@pytest.mark.parametrize(
    "header",
    [
        "Date,Type,Order,Amount,Fee,Net",
        "Name,Created at,Subtotal,Total",
        "Date,Article,Qté,Ventes brutes,Ventes nettes",
        "Référence interne,Nom,Prix de vente,Quantité en stock",
        "Fecha,Tipo,Estado,Bruto,Comisión,Neto",
        "Datum,Bestellnummer,Artikelname,Anzahl,Preis,Rabattbetrag",
    ],
)
def test_a_home_made_file_is_from_no_platform(header):
    assert not platforms.recognise(header.split(","))


def _in_order(line):
    return line[2], line[0] or ""
