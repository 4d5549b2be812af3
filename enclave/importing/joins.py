"""Brings to each order line what other rows and files say: its order's header, its product, and its return."""

from collections.abc import Collection, Sequence

from enclave.base import formats
from enclave.importing.catalogue import SOURCE_ID
from enclave.importing.fields import PRODUCT_FIELDS
from enclave.importing.findings import Findings, Part
from enclave.importing.items import NO_VARIANT
from enclave.importing.loading import FILE
from enclave.ingest import identities
from enclave.ingest.batch import EXTRA
from enclave.ingest.recognition import key
from enclave.ingest.staging import Staging, selected
from enclave.store import literal, quote

# What holds for a whole order, and so may be written only on its first row or in another file.
OF_THE_ORDER = (
    *("order_date", "status", "payment_status", "returned", "cancelled", "channel", "country", "region", "foreign"),
    *("customer_id", "customer_name", "first_name", "last_name", "email", "phone", "address", "segment", "till"),
)


def one_order(part: Part, has: Collection[str]) -> str:
    """SQL for what the rows of an order have in common, before it is known whether its number is used again."""
    apart = [] if part.layout.platform else [name for name in ("order_date", "till") if name in has]
    return key(FILE, "order_id", *apart)


def filled_down(findings: Findings, part: Part) -> str:
    staging, lines, platform = findings.staging, part.relation, part.layout.platform
    has = staging.types(lines)
    if not {"order_id", "order_date"} <= has.keys():
        return lines
    by_design = part.layout.has("order_discount") or (platform and platform.has_summary_rows)
    if staging.value(f"SELECT 1 FROM {lines} WHERE order_date IS NULL LIMIT 1"):
        lines = _with_day_and_till(staging, _continued(findings, part, lines))
    elif "till" in has and staging.value(f"SELECT 1 FROM {lines} WHERE till IS NULL LIMIT 1"):
        lines = _with_day_and_till(staging, lines)
    elif not (by_design or "foreign" in has or _has_status_once_an_order(staging, lines, one_order(part, has))):
        return lines
    fields = [quote(field) for field in OF_THE_ORDER if field in has]
    lines = staging.amended(lines, same=f"if(order_id IS NULL, NULL, {one_order(part, has)})")
    return staging.table(f"""
        SELECT l.* EXCLUDE (same) REPLACE ({", ".join(f"coalesce(l.{each}, o.{each}) AS {each}" for each in fields)})
        FROM {lines} l LEFT JOIN (
            SELECT same, {", ".join(f"arg_min({field}, position) AS {field}" for field in fields)}
            FROM {lines} GROUP BY same
        ) o USING (same)
    """)


def _with_day_and_till(staging: Staging, lines: str) -> str:
    """A row without a day or a till has that of the nearest row with its number, looking above first."""
    above = f"PARTITION BY {FILE}, order_id ORDER BY position"
    below = f"{above} ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING"
    nearest = {
        name: f"""if(order_id IS NULL, {name}, coalesce(last_value({name} IGNORE NULLS) OVER ({above}),
                                                        first_value({name} IGNORE NULLS) OVER ({below})))"""
        for name in staging.types(lines).keys() & {"order_date", "till"}
    }
    return staging.kept(staging.amended(lines, **nearest))


def _continued(findings: Findings, part: Part, lines: str) -> str:
    """A product with neither an order nor a date belongs to the order above it, as under merged cells."""
    products = sorted(part.layout.columns.keys() & PRODUCT_FIELDS)
    continues = f"order_id IS NULL AND order_date IS NULL AND coalesce({', '.join([*products, 'NULL'])}) IS NOT NULL"
    count = findings.staging.value(f"SELECT count(*) FROM {lines} WHERE {continues}")
    if not count:
        return lines
    findings.notes.append(
        f"{part.name}: {formats.counted(count, 'line')} with no order and no date joined the order above."
    )
    starts = f"CASE WHEN NOT ({continues}) THEN [order_id] END"
    above = f"last_value({starts} IGNORE NULLS) OVER (PARTITION BY {FILE} ORDER BY position)"
    return findings.staging.table(f"SELECT * REPLACE (({above})[1] AS order_id) FROM {lines}")


def _has_status_once_an_order(staging: Staging, lines: str, order: str) -> bool:
    """A status on only some orders' lines is those lines' own."""
    return any(
        staging.value(f"SELECT 1 FROM {lines} WHERE {field} IS NULL LIMIT 1")
        and staging.value(
            f"SELECT bool_and(once) FROM (SELECT count({field}) = 1 AS once FROM {lines} GROUP BY {order})"
        )
        for field in staging.types(lines).keys() & {"status", "payment_status"}
    )


def one_header_each(staging: Staging, relations: Sequence[str]) -> str:
    """Order headers by id. A discount in money is the whole order's here, and so is an amount."""
    ranked = staging.stacked([staging.amended(each, rank=str(rank)) for rank, each in enumerate(relations)])
    has = staging.types(ranked)
    kept = (*OF_THE_ORDER, "discount", "order_discount", "refund", "order_total")
    columns = {name: quote(name) for name in has if name in kept or name.startswith(EXTRA)}
    if "discount_amount" in has:
        columns.setdefault("order_discount", "discount_amount")
    if "amount" in has:
        columns["order_total"] = "amount"
    return staging.table(f"""
        SELECT order_id, {", ".join(selected(columns))} FROM {ranked} WHERE order_id IS NOT NULL
        QUALIFY row_number() OVER (PARTITION BY order_id ORDER BY rank DESC, position DESC) = 1
    """)


def with_headers(staging: Staging, lines: str, headers: str) -> str:
    own, theirs = staging.types(lines), staging.types(headers)
    columns = {name: f"l.{quote(name)}" for name in own}
    for name in theirs.keys() - {"order_id"}:
        if name not in own:
            columns[name] = f"h.{quote(name)}"
        elif name.startswith(EXTRA):
            columns[f"{EXTRA}order_{name[1:]}"] = f"h.{quote(name)}"
        else:
            columns[name] = f"coalesce(l.{quote(name)}, h.{quote(name)})"
    ordered = {name: columns[name] for name in dict.fromkeys([*own, *theirs, *columns])}
    return staging.table(f"SELECT {', '.join(selected(ordered))} FROM {lines} l LEFT JOIN {headers} h USING (order_id)")


def with_products(staging: Staging, lines: str, catalogue: str) -> str:
    """Gives each line its final `product_id`, and from the catalogue what it lacks, `list_price` and `list_cost`."""
    has = staging.types(lines)
    if {"variant", "product"} <= has.keys():
        lines = staging.amended(lines, product=f"concat_ws(' - ', product, {_options('variant')})")
        lines = staging.amended(lines, product="nullif(product, '')")
    keys = [field for field in ("sku", "product_id", "product") if field in has]
    if not keys:
        return lines
    sku, given, name = (f"r.{field}" if field in has else "NULL::VARCHAR" for field in ("sku", "product_id", "product"))

    def sole(column: str) -> str:
        return f"(SELECT {column} AS said, min(product_id) AS id FROM {catalogue} GROUP BY 1 HAVING count(*) = 1)"

    found = staging.table(f"""
        SELECT {", ".join(f"r.{each} AS line_{each}" for each in keys)},
               coalesce({sku}, by_source.id, {given}, by_name.id, by_id.id, {identities.product_id_sql(name)}) AS id
        FROM (SELECT DISTINCT {", ".join(keys)} FROM {lines}) r
        LEFT JOIN {sole(SOURCE_ID)} by_source ON by_source.said = {given}
        LEFT JOIN {sole("lower(name)")} by_name ON by_name.said = lower({name})
        LEFT JOIN {sole("product_id")} by_id ON by_id.said = {name}
    """)
    found = staging.table(f"FROM {found} LEFT JOIN {catalogue} ON product_id = id")
    columns = {column: f"l.{quote(column)}" for column in has}
    columns |= {"product_id": "p.id", "list_price": "p.price", "list_cost": "p.unit_cost"}
    columns["product"] = "coalesce(nullif(l.product, p.id), p.name, l.product)" if "product" in has else "p.name"
    columns |= {
        each: f"coalesce(l.{each}, p.{each})" if each in has else f"p.{each}" for each in ("category", "supplier")
    }
    on = " AND ".join(f"l.{each} IS NOT DISTINCT FROM p.line_{each}" for each in keys)
    return staging.view(f"SELECT {', '.join(selected(columns))} FROM {lines} l LEFT JOIN {found} p ON {on}")


def with_returns(findings: Findings, lines: str, part: Part, catalogue: str) -> str:
    """A return marks its order or its product as returned. One of some pieces, or of some money, is a refund."""
    staging, layout = findings.staging, part.layout
    returns = with_products(staging, part.relation, catalogue)
    keys = "order_id, product_id" if layout.has("sku", "product_id") else "order_id"
    pieces = "sum(abs(quantity))" if layout.has("quantity") and keys != "order_id" else "NULL::DOUBLE"
    returns = staging.table(f"""
        SELECT {keys}, {pieces} AS pieces, {"sum(abs(refund))" if layout.has("refund") else "NULL::DOUBLE"} AS money
        FROM {returns} WHERE {"returned" if layout.has("returned") else "true"} GROUP BY ALL
    """)
    if strangers := staging.value(f"SELECT count(*) FROM {returns} ANTI JOIN {lines} USING ({keys})"):
        findings.notes.append(
            f"{part.name}: left out {formats.counted(strangers, 'return')} of no order in these files."
        )
    whole = f"sum(l.amount) OVER (PARTITION BY {keys})"
    share = f"coalesce(money / nullif({whole}, 0), pieces / nullif(sum(l.quantity) OVER (PARTITION BY {keys}), 0), 1)"
    return staging.table(f"""
        SELECT l.* REPLACE (
            CASE WHEN is_back AND {share} >= 1 AND status <> 'cancelled' THEN 'returned' ELSE status END AS status,
            CASE WHEN is_back AND {share} < 1 THEN l.amount * {share} ELSE credit END AS credit)
        FROM {lines} l LEFT JOIN (SELECT *, true AS is_back FROM {returns}) USING ({keys})
    """)


def _options(variant: str) -> str:
    """Etsy's "Color:Red,Size:S,Personalization:Anna" is "Red / S". What a buyer typed never becomes part of a name."""
    chosen = f"regexp_replace({variant}, '(?is),?\\s*personali[sz]\\w*\\s*:.*', '')"
    values = f"regexp_replace(regexp_replace({chosen}, '^[^:,]*:\\s*', ''), ',[^:,]*:\\s*', ' / ', 'g')"
    return f"CASE WHEN {variant} NOT IN ({', '.join(map(literal, NO_VARIANT))}) THEN nullif({values}, '') END"
