"""The fields that a column can be, with their names in English, German, French, Spanish, Portuguese, Italian and Dutch.

Little words such as "de" or "del" make no difference.
A semicolon ends a rank of names, and an earlier rank wins. Within a rank, earlier names win for most fields. For the
date, the quantity and money they are equals, between which the values or the operator decide.
"""

from dataclasses import dataclass
from typing import Literal

from enclave.importing.choices import Kind

Type = Literal["id", "text", "date", "money", "count", "rate", "days", "pack", "status", "flag", "credit", "currency"]

# What a column that is no field can be mapped to.
KEEP = "other"
SKIP = "skip"

PRODUCT_FIELDS = frozenset({"sku", "product_id", "product"})
CUSTOMER_FIELDS = frozenset({"customer_id", "email", "customer_name", "last_name"})
AMOUNT_FIELDS = frozenset({"amount", "gross_amount", "order_total"})
DISCOUNT_FIELDS = frozenset({"discount", "discount_percent", "discount_amount", "order_discount"})

NAME = "name, nom, nombre, nome, naam"
DATE = "date, datum, fecha, data"
MONTH = "month, monat, mois, mes, mese, maand"
COST = "cost, kosten, cout, coste, costo, custo"
_ORDER = "order, orders, sales, sale, invoice, transaction"
_LINE = "line, item, line item, order item, order line, product, products, variant, product variant, article, artikel, "
_LINE += _ORDER
# What some shops call a product. Any other word before "name" is as likely a person.
_GOODS = "pizza, coffee, drink, dish, menu item, food, wine, book, track, album, game, part, medicine, drug, service"
_PLACE = f"ship, shipping, ship to, delivery, customer, client, buyer, billing, bill to, kunden, liefer, {_ORDER}"
_CUSTOMER = "customer, customers, client, buyer, contact, billing, shipping, ship, user, kunden"


@dataclass(frozen=True)
class Field:
    label: str
    type: Type
    kinds: str
    names: str = ""
    # Words that may stand before a name without changing its meaning.
    prefixes: str = _LINE
    # A guess that is dropped, not refused, if any cell does not fit it.
    tentative: bool = False
    # It informs other fields, and is also kept as a column of its own.
    also_kept: bool = False

    @property
    def all_prefixes(self) -> str:
        return f"{self.prefixes}, {NAME}" if self.type == "text" else self.prefixes

    def belongs_to(self, kind: Kind) -> bool:
        return kind in self.kinds.split()


def _numbered(things: str, of: str = "") -> str:
    """ "order" gives "order id", "order no", "id order" and so on; `of` holds nouns that also follow their "número"."""
    after = ("id", "number", "no", "nr", "num", "nummer", "code", "ref", "reference", "key")
    before = ("id", "numero", "no", "n", "num", "nr", "nro", "code", "codigo", "codice", "cod", "ref", "reference")
    return ", ".join(
        [f"{thing} {word}" for thing in things.split(",") for word in after]
        + [f"{word} {thing}" for thing in of.split(",") if thing for word in (*before, "referencia")]
    )


def _of_goods(words: str) -> str:
    return ", ".join(f"{goods} {word}" for goods in _GOODS.split(",") for word in words.split(","))


FIELDS = {
    "order_id": Field(
        "Order id", "id", "orders returns",
        _numbered("order, bestell, bestellung, auftrags, auftrag", "commande, pedido, orden, ordine") + ", order name, "
        + _numbered("invoice, sale, sales, receipt, transaction, ticket, bill, rechnungs, beleg, bon, transaktions, "
                    "factuur, kassabon, transactie, trans, txn, inv, pedido, venda",
                    "facture, factura, vente, venta, ticket, transaccion, venda, fatura, transacao, nota, vendita, "
                    "fattura, scontrino, transazione")
        + ", order, invoice, receipt, transaction, bestellung, auftrag, rechnung, commande, facture, pedido, factura"
        + ", ticket, folio, increment id, ordine, fattura, scontrino, nota fiscal, factuur, bestelling",
        "sales, customer, shop, web",
    ),
    "line_no": Field(
        "Line number", "count", "orders", "line no, line number, line, position, pos, ligne, linea", _ORDER,
        tentative=True,
    ),
    "order_date": Field(
        "Order date", "date", "orders",
        "order date, date ordered, ordered at, ordered on, date of order, bestelldatum, bestellt am, auftragsdatum, "
        "date de commande, fecha de pedido, fecha de orden, data do pedido, data ordine, besteldatum, orderdatum; "
        "sale date, sales date, date of sale, date sold, sold on, sold at, purchase date, date of purchase, "
        "purchased at, purchase timestamp, placed at, placed on, date placed, verkaufsdatum, kaufdatum, date de vente, "
        "date d'achat, fecha de venta, fecha de compra, data da venda, data da compra, data di vendita, "
        "data acquisto, verkoopdatum, transaction creation date; "
        "invoice date, transaction date, rechnungsdatum, belegdatum, date de facture, fecha de factura, "
        "data fattura, data de emissao, factuurdatum, transactiedatum, date, datum, fecha, data, "
        "date key, business date, bill date, billing date, document date; "
        "created at, created, date created, created date, created on, creation date, erstellt am, date time, "
        "timestamp, fecha y hora, data hora, data e hora, data e ora, buchungsdatum, date and time, order time; "
        "day, tag, jour, dia, giorno, dag; " + MONTH + ", year month, period",
        _ORDER + ", receipt, txn, trans, line item",
    ),
    "status": Field(
        "Status", "status", "orders",
        "order status, status, bestellstatus, auftragsstatus, statut, statut de la commande, etat, "
        "estado del pedido, estado, estatus, status do pedido, situacao, stato ordine, "
        "stato, order state, fulfillment status, fulfilment status, delivery status, shipping status",
    ),
    "payment_status": Field(
        "Payment status", "status", "orders",
        "payment status, financial status, zahlungsstatus, statut du paiement, estado del pago, "
        "status do pagamento, stato pagamento, betaalstatus, payment state, "
        "return status, refund status",
        also_kept=True,
    ),
    "returned": Field(
        "Returned (yes or no)", "flag", "orders returns",
        "returned, is returned, return, return flag, retourniert, retoure, retourne, devuelto, devolvido, reso",
    ),
    "cancelled": Field(
        "Cancelled (yes, or a date)", "flag", "orders",
        "cancelled, canceled, is cancelled, is canceled, cancelled at, canceled at, storniert, storno, annule, "
        "annulee, cancelado, anulado, cancelada, annullato, geannuleerd, void, voided, is void, is voided, deleted",
    ),
    "is_credit": Field(
        "Type (sale or refund)", "credit", "orders",
        "transaction type, document type, event type, receipt type, sale type, invoice type, type, belegart, "
        "belegtyp, art, typ, type de transaction, type de document, tipo de documento, tipo, kind", "",
        also_kept=True,
    ),
    "channel": Field(
        "Channel", "text", "orders",
        "channel, vertriebskanal, verkaufskanal, kanal, canal, canal de vente, canal de venta, canale, kanaal, "
        "canal de venda, marketplace, "
        "marktplatz, platform, plattform, sales method, source",
    ),
    "sku": Field(
        "SKU", "id", "orders products offers returns",
        "sku, sku code, sku id, ugs, artikelnummer, artikel nr, art nr, stock code, item code, product code, "
        "part number, part no, " + _numbered("article", "article, articulo, articolo") + ", reference produit, "
        "ref produit, code produit, codigo de producto, referencia, artikelcode, "
        "codigo do produto, cod produto, codice prodotto",
        _LINE + ", supplier, vendor, seller, merchant, lieferanten",
    ),
    "product_id": Field(
        "Product id", "id", "orders products offers returns",
        _numbered("product, item, variant, produkt, artikel, prod, produto", "produit, producto, produto, prodotto")
        + ", menu item id, inventory id, asin, plu, ean, gtin, upc, barcode, isbn, codigo de barras",
    ),
    "product": Field(
        "Product name", "text", "orders products offers",
        "product, product name, item name, line item name, product title, item title, item, article name, artikelname, "
        "artikelbezeichnung, produktname, produktbezeichnung, produkt, bezeichnung, artikel, produit, nom du produit, "
        "designation, libelle, article, nom de l'article, producto, nombre del producto, "
        "articulo, items, products, title, titel, titre, titulo, description, "
        "beschreibung, artikelbeschreibung, descripcion, concepto, product detail, menu item, product service, "
        "produto, nome do produto, descricao, artigo, prodotto, nome prodotto, articolo, descrizione, "
        "productnaam, artikelnaam, omschrijving, artikelomschrijving, artikeltext, artikeltext 1, produits, produtos, "
        "productos, prodotti, "
        + _of_goods("name, title"),
    ),
    "variant": Field(
        "Variant", "text", "orders products offers",
        "variant, variant name, variant title, variation, variation name, variante, ausfuhrung, declinaison",
    ),
    "category": Field(
        "Category", "text", "orders products offers categories",
        "category, category name, product category, item category, "
        "categories, kategorie, kategorien, kategoriename, warengruppe, produktgruppe, "
        "produktkategorie, artikelgruppe, categorie, categoria, categorias, famille, familia, product type, item type, "
        "product line, product group, department, rayon, collection, tipo de producto, type de produit, produkttyp, "
        "categorie de produit, categoria de producto, categoria do produto, "
        "categoria prodotto, reparto, productgroep, artikelgroep, " + _of_goods("category"),
    ),
    "category_id": Field(
        "Category id", "id", "orders products categories",
        _numbered("category, kategorie", "categorie, categoria"),
    ),
    "supplier": Field(
        "Supplier", "text", "orders products offers suppliers",
        "supplier, supplier name, vendor, vendor name, lieferant, lieferantenname, fournisseur, nom du fournisseur, "
        "proveedor, nombre del proveedor, distributor, wholesaler, fornecedor, fornitore, leverancier",
        _LINE + ", default, preferred, main",
    ),
    "supplier_id": Field(
        "Supplier id", "id", "products offers suppliers",
        _numbered("supplier, vendor, lieferanten, lieferant", "fournisseur, proveedor, fornecedor, fornitore"),
    ),
    "brand": Field(
        "Brand", "text", "products offers",
        "brand, brands, brand name, marke, marque, marca, manufacturer, hersteller, fabricant, fabricante, merk",
    ),
    "quantity": Field(
        "Quantity", "count", "orders returns",
        "quantity sold, qty sold, units sold, net quantity, net items sold, number sold, sold quantity, sold qty, "
        "items sold, verkaufte menge, quantite vendue, unidades vendidas, cantidad vendida, quantidade vendida, "
        "qtd vendida, quantita venduta, aantal verkocht; quantity, qty, quantity ordered, qty ordered, "
        "ordered quantity, quantity purchased, menge, stuckzahl, bestellmenge, quantite, qte, quantite commandee, "
        "cantidad, cant, quantidade, qtd, qtde, quantita, qta, aantal; units, anzahl, stuck, stk, unidades, pieces, "
        "pcs, pezzi, stuks, hoeveelheid; number of items, total quantity, count",
    ),
    "unit_price": Field(
        "Unit price", "money", "orders",
        "net unit price, unit selling price, einzelpreis netto, prix unitaire ht, pu ht; unit price, price each, "
        "price per unit, price per item, price unit, einzelpreis, stuckpreis, preis pro stuck, prix unitaire, pu, "
        "precio unitario, precio unidad, precio por unidad, preco unitario, valor unitario, preco unit, valor unit, "
        "prezzo unitario, stukprijs, eenheidsprijs, prijs per stuk; selling price, sale price, sold price, "
        "verkaufspreis, nettopreis, vk preis, vk, prix de vente, prix ht, precio de venta, preco de venda, "
        "prezzo di vendita, verkoopprijs; price, preis, prix, precio, preco, prezzo, prijs; einzelpreis brutto, pvp, "
        "prix unitaire ttc, prix ttc, e preis, retail price, list price, price before discount, "
        "pre discount price, original price, rate",
    ),
    "net_price": Field(
        "Price after discounts", "money", "orders",
        "net price, discounted price, price after discount, final price, price paid, prix remise, prix net, "
        "precio final, precio neto, post discount price, preco final, preco com desconto, prezzo scontato",
        tentative=True, also_kept=True,
    ),
    "amount": Field(
        "Line amount, after discounts", "money", "orders",
        "net sales, net amount, net revenue, net total, nettobetrag, nettoumsatz, umsatz netto, gesamt netto, "
        "betrag netto, netto, montant ht, total ht, ca ht, importe neto, base imponible, valor liquido, "
        "receita liquida, imponibile, importo netto, netto omzet; line total, line amount, line value, item total, "
        "row total, order item total, line item total, extended price, ext price, positionssumme, total ligne, "
        "total linea, totale riga, regeltotaal; subtotal, sous total, zwischensumme, subtotale, subtotaal; "
        "revenue, sales, sales amount, sale amount, total revenue, total sales, total sale, turnover, umsatz, erlos, "
        "chiffre d'affaires, ca, ventes, ventas, ingresos, venta total, receita, faturamento, vendas, valor da venda, "
        "total venda, ricavi, fatturato, vendite, omzet, amount, betrag, gesamtpreis, montant, importe, "
        "monto, total price, total amount, total, gesamtbetrag, gesamt, summe, prix total, montant total, "
        "importe total, precio total, purchase amount, total spent, g preis, importe venta total, total value, "
        "valor total, preco total, importo, totale, importo totale, prezzo totale, bedrag, totaal, totaalprijs, "
        "totaalbedrag; value, valor, net, bruttobetrag, brutto, montant ttc, total ttc, amount paid, takings, money",
        "line, item, line item, order item, order line, product, sales, sale, transaction, sum of, daily, weekly",
    ),
    "gross_amount": Field(
        "Line amount, before discounts", "money", "orders",
        "gross sales, gross amount, gross revenue, gross, gross price, valor bruto, receita bruta, ventas brutas",
    ),
    "order_total": Field(
        "Total of the whole order", "money", "orders",
        "order subtotal, order subtotal amount, order value, order amount, order total, order total amount, "
        "invoice total, invoice amount, grand total, bestellwert, bestellsumme, rechnungsbetrag, total commande, "
        "total pedido, totale ordine", "",
        tentative=True, also_kept=True,
    ),
    "discount": Field(
        "Discount", "rate", "orders",
        "discount, discounts, disc, discount rate, unit price discount, rabatt, nachlass, remise, reduction, "
        "descuento, dto, desconto, sconto, korting",
    ),
    "discount_percent": Field(
        "Discount in percent", "rate", "orders",
        "discount %, discount percentage, discount pct, disc %, % discount, rabatt %, rabatt in %, rabatt prozent, "
        "rabattsatz, remise %, % remise, taux de remise, descuento %, % descuento, dto %, % dto, % off, "
        "porcentaje de descuento, desconto %, percentual de desconto, sconto %, korting %, kortingspercentage",
    ),
    "discount_amount": Field(
        "Discount in money, for the line", "money", "orders",
        "discount amount, discount value, total discount, discount total, rabattbetrag, montant remise, "
        "importe del descuento, valor do desconto, "
        "importo sconto, kortingsbedrag",
        "line, item, line item",
    ),
    "rebate": Field("Discount on the line or its shipping", "money", "orders"),
    "paid": Field("Paid for the order, with tax and shipping", "money", "orders", also_kept=True),
    "order_discount": Field(
        "Discount in money, for the order", "money", "orders",
        "order discount amount, cart discount amount, cart discount", "",
    ),
    "refund": Field(
        "Refunded amount", "money", "orders returns",
        "refunded amount, refund amount, amount refunded, total refunded, refund total, refunds, refund, refunded, "
        "erstattungsbetrag, erstattung, montant rembourse, remboursement, importe reembolsado, reembolso",
        tentative=True, also_kept=True,
    ),
    "returned_quantity": Field(
        "Pieces returned", "count", "orders",
        "quantity returned, returned quantity, qty returned, returned qty, return quantity, return qty, "
        "units returned, items returned, quantity refunded, qty refunded, retourenmenge, quantite retournee, "
        "cantidad devuelta, unidades devueltas",
        tentative=True, also_kept=True,
    ),
    "tax": Field(
        "Tax, or its rate", "rate", "orders",
        "tax amount, tax amt, tax total, total tax, vat amount, mwst betrag, steuerbetrag, montant tva, importe iva, "
        "tax, taxes, vat, gst, mwst, ust, steuer, tva, iva, impuestos, tax rate, tax %, vat rate, vat %, gst %, "
        "mwst satz, mwst %, ust satz, ust %, steuersatz, taux de tva, taux tva, tva %, iva %, % iva, "
        "sales tax, imposto, impostos, btw, btw bedrag, btw %",
        tentative=True, also_kept=True,
    ),
    "shipping": Field(
        "Shipping charge", "money", "orders",
        "shipping, shipping cost, shipping amount, shipping fee, freight, postage, versand, versandkosten, "
        "shipping total, total shipping, shipping charge, shipping charges, shipping and handling, delivery fee, "
        "delivery charge, frais de port, frais de livraison, livraison, envio, gastos de envio, frete, spedizione, "
        "verzendkosten",
        tentative=True, also_kept=True,
    ),
    "cost": Field(
        "Cost of the line", "money", "orders",
        "total cost, line cost, cogs, cost of goods sold, cost of goods, wareneinsatz, gesamtkosten, cout total, "
        "coste total, costo total, custo total, costo totale; " + COST,
    ),
    "profit": Field(
        "Profit of the line", "money", "orders",
        "profit, gross profit, total profit, gewinn, rohertrag, deckungsbeitrag, benefice, beneficio, ganancia, "
        "lucro, profitto, winst",
        tentative=True, also_kept=True,
    ),
    "currency": Field(
        "Currency", "currency", "orders products offers",
        "currency, currency code, wahrung, devise, moneda, divisa, moeda",
    ),
    "price": Field(
        "Price", "money", "products offers",
        "price, selling price, unit price, regular price, sales price, retail price, verkaufspreis, vk preis, vk, "
        "vk netto, preis, einzelpreis, stuckpreis, regularer preis, nettopreis, preis netto, prix de vente, "
        "prix, prix unitaire, prix ht, prix unitaire ht, prix de vente ht, tarif regulier, tarif, "
        "precio de venta, precio, precio unitario, precio normal, pvp, net price, price each, "
        "price per unit, preco de venda, preco, preco unitario, valor unitario, prezzo di vendita, "
        "prezzo, prezzo unitario, verkoopprijs, prijs, sale price, sell price, list price, listenpreis, "
        "prix ttc, retail, rrp, msrp, uvp",
    ),
    "unit_cost": Field(
        "Unit cost", "money", "orders products offers",
        "unit cost, cost price per unit, unit cost price, cost per item, "
        "cost per unit, cost price, cost each, purchase price, buy price, buying price, "
        "wholesale price, trade price, supplier price, your price, standard cost, wholesale, einkaufspreis, ek preis, "
        "ek, ek netto, stuckkosten, handlerpreis, prix d'achat, prix d'achat ht, cout unitaire, "
        "prix de revient, precio de compra, precio compra, precio de coste, precio de costo, precio mayorista, "
        "coste unitario, costo unitario, custo unitario, preco de custo, preco de compra, "
        "prezzo di acquisto, inkoopprijs, kostprijs, production cost",
    ),
    "stock": Field(
        "Stock", "count", "products",
        "available quantity, quantity available, qty available, available stock, stock disponible; "
        "stock, units in stock, quantity in stock, qty in stock, stock quantity, stock qty, stock level, "
        "stock on hand, on hand, quantity on hand, qty on hand, on hand quantity, stock count, inventory, "
        "inventory quantity, inventory qty, inventory level, lagerbestand, bestand, lagermenge, quantite en stock, "
        "en stock, stock actuel, existencias, inventario, stock actual, unidades en stock, "
        "closing stock, ending stock, ending inventory, istbestand, endbestand, stock final, "
        "estoque, estoque atual, quantidade em estoque, giacenza, scorte, voorraad, quantita in possesso, "
        "quantite disponible, cantidad a mano, quantita disponibile, in stock, available, counted",
        _LINE + ", current, total",
    ),
    "committed": Field(
        "Stock that is promised already", "count", "products",
        "committed, reserved, allocated, quantity reserved, reserved quantity, reserviert, reservado", tentative=True,
    ),
    "counted_on": Field(
        "Day of the stock count", "date", "products",
        "counted on, count date, stock date, as of, inventurdatum, stichtag, date d'inventaire, fecha de inventario",
    ),
    "location": Field(
        "Stock location", "text", "products",
        "location, warehouse, store, store id, warehouse id, location id, lager, lagerort, standort, filiale, "
        "entrepot, emplacement, depot, almacen, ubicacion, loja, armazem, deposito, magazzino, magazijn, locatie",
    ),
    "reorder_level": Field(
        "Reorder level", "count", "products",
        "reorder level, reorder point, reorder at, reorder threshold, min stock, minimum stock, min stock level, "
        "low stock amount, low stock threshold, par level, meldebestand, mindestbestand, geringe lagermenge, "
        "seuil de reapprovisionnement, point de commande, stock minimum, stock mini, stock min, stock d'alerte, "
        "seuil d'alerte, seuil, punto de pedido, punto de reorden, nivel de reorden, stock minimo, "
        "low stock level, estoque minimo, scorta minima, soglia riordino, minimumvoorraad, minimale voorraad",
    ),
    "on_order": Field(
        "On order", "count", "products",
        "on order, units on order, quantity on order, qty on order, incoming, bestellt, im zulauf, en commande, "
        "en pedido, en camino",
    ),
    "lead_time_days": Field(
        "Lead time in days", "days", "products offers suppliers",
        "lead time days, lead time, lead time in days, lead days, reorder time in days, "
        "delivery days, delivery time, lieferzeit, "
        "lieferzeit tage, lieferzeit in tagen, delai, delai jours, delai de livraison, "
        "plazo de entrega, plazo, tiempo de entrega, dias de entrega, prazo de entrega, "
        "tempi di consegna, levertijd",
        _LINE + ", supplier",
    ),
    "pack_size": Field(
        "Pack size", "pack", "products offers",
        "pack size, case size, case pack, case qty, case quantity, pack qty, pack quantity, units per pack, "
        "units per case, pack, vpe, ve, verpackungseinheit, gebinde, colisage, conditionnement, unidades por caja, "
        "unidades por paquete, uds caja",
        tentative=True,
    ),
    "skus": Field("SKUs of its variants", "text", "products"),
    "handle": Field("Handle shared by variants", "text", "products"),
    "parent": Field(
        "Parent product", "id", "products",
        "parent, parent sku, parent id, ubergeordnetes produkt, superior", "",
    ),
    "customer_id": Field(
        "Customer id", "id", "orders customers",
        _numbered("customer, client, cust, buyer, user, kunden, kunde, kd, account, member, klant, cliente",
                  "client, cliente"), _ORDER,
    ),
    "customer_name": Field(
        "Customer name", "text", "orders customers",
        "customer name, customer, client name, client, buyer name, buyer, full name, kundenname, kunde, kaufer, "
        "nom du client, acheteur, cliente, nombre del cliente, nombre completo, comprador, "
        "billing name, bill to name, sold to, company name, contact name, ship name, shipping name, recipient name, "
        "nome do cliente, nome completo, klant, klantnaam",
        _ORDER + ", customer",
    ),
    "first_name": Field(
        "First name", "text", "orders customers", "first name, given name, vorname, prenom, primeiro nome, voornaam",
        _CUSTOMER,
    ),
    "last_name": Field(
        "Last name", "text", "orders customers", "last name, surname, family name, nachname, nom de famille, apellido, "
        "apellidos, sobrenome, cognome, achternaam", _CUSTOMER,
    ),
    "email": Field(
        "Email", "text", "orders customers",
        "email, email address, mail, email adresse, courriel, adresse email, correo, correo electronico", _CUSTOMER,
    ),
    "phone": Field(
        "Phone", "text", "orders customers",
        "phone, phone number, telephone, tel, mobile, telefon, telefonnummer, handy, portable, telefono, movil, "
        "telefone, celular, cellulare, telefoon",
        _CUSTOMER,
    ),
    "address": Field(
        "Address", "text", "orders customers",
        "address, street address, address 1, address line 1, street, adresse, anschrift, strasse, rue, direccion, "
        "domicilio, calle, endereco, indirizzo, adres",
        _PLACE + ", default address",
    ),
    "segment": Field(
        "Customer segment", "text", "orders customers",
        "segment, customer type, customer group, client type, kundengruppe, kundentyp, kundensegment, type de client, "
        "segmento, tipo de cliente",
        _CUSTOMER + ", market",
    ),
    "country": Field(
        "Country", "text", "orders customers",
        "country, country region, country name, country code, land, pays, pays de livraison, pais, pais de envio, "
        "paese, nazione",
        _PLACE + ", default address",
    ),
    "region": Field(
        "Region", "text", "orders customers",
        "region, territory, gebiet, vertriebsgebiet, zone, zona, state, province, state province, province code, "
        "bundesland, kanton, provincia, comunidad autonoma, regiao, uf, regione, regio, provincie",
        _PLACE + ", default address",
    ),
}  # fmt: skip

_ID = "id, external id, no, nr, nummer, number, numero, code, codigo, codice, ref, reference"
_COMPANY = f"{NAME}, company name, company, firma, firmenname, societe, raison sociale, empresa, razon social"

# Words that mean one thing in one kind of table and another elsewhere. They rank after a field's own names.
BY_CONTEXT: dict[Kind, dict[str, str]] = {
    "orders": {"order_id": "id"},
    "products": {
        "product_id": _ID,
        "product": NAME,
        "unit_cost": f"{COST}, cogs",
        "counted_on": DATE,
        "price": "valor",
        "stock": "quantity, qty, units, count, menge, anzahl, quantite, qte, cantidad, unidades, quantidade, qtd, "
        "quantidades, quantita, aantal",
    },
    "offers": {"sku": _ID, "product": NAME, "unit_cost": COST},
    "customers": {"customer_id": _ID, "customer_name": _COMPANY},
    "suppliers": {"supplier_id": _ID, "supplier": _COMPANY},
    "categories": {"category_id": _ID, "category": f"{NAME}, bezeichnung, libelle, title"},
}

# The store's own names for fields that have other names here, which --map accepts too.
ALIASES: dict[Kind, dict[str, str]] = {
    "orders": {"price": "unit_price", "revenue": "amount", "name": "customer_name", "date": "order_date"},
    "products": {"name": "product", "unit_price": "price", "cost": "unit_cost", "quantity": "stock"},
    "offers": {"name": "product", "unit_price": "price"},
    "customers": {"name": "customer_name"},
}
