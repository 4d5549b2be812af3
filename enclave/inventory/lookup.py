"""Finds the product or supplier that an agent means. It searches only what an agent may know."""

from collections.abc import Mapping, Sequence

from enclave.base.errors import EnclaveError
from enclave.base.spelling import without_accents
from enclave.privacy.exposure import own_product_id
from enclave.store import Reader
from enclave.store.bulk import ONE_OF, as_json

# SQL for each product's id, name and price as agents see them. Join it to the store's products by `product_id`.
PUBLIC_PRODUCTS = """
    SELECT own_id AS product_id, product_id AS public_id, name AS public_name, price AS public_price FROM agent_products
"""

_CANDIDATES = 8
# On rapidfuzz's scale of 0 to 100.
_MISSPELT = 80
_SIMILAR = 60


def find_product(db: Reader, query: str) -> str:
    """The store's id of the one product that has this id, or this name, or these words in its name, even misspelt."""
    if known := own_product_id(db, query):
        return known
    names = _public_names(db)
    found = _same(query, {key: key for key in names}) or _matching(query, names)
    if len(found) > 1:
        raise EnclaveError(
            f"{len(found)} products match {query!r}. Call again with one's product_id.",
            "ambiguous",
            candidates=_candidates(found, names),
        )
    if not found:
        raise _no_product(f"No product matches {query!r}.", query, names)
    return find_product(db, found[0])


def require_products(db: Reader, product_ids: Sequence[str]) -> list[str]:
    """Converts an agent's product ids to the store's. These are for changes, so only letter case may differ."""
    query = f"SELECT product_id, own_id FROM agent_products WHERE product_id {ONE_OF}"
    known = dict(db.rows(query, [as_json(product_ids)]))
    found = [known.get(key) or _respelt(db, key) for key in product_ids]
    if repeated := next((key for place, key in enumerate(product_ids) if found[place] in found[:place]), None):
        raise EnclaveError(f"{repeated} is on more than one line. Give each product once.")
    return found


def find_supplier(db: Reader, query: str) -> str:
    known = db.values(
        "SELECT min(supplier) FROM buying_terms WHERE supplier IS NOT NULL GROUP BY lower(supplier) ORDER BY 1"
    )
    if not known:
        raise EnclaveError("No product has a supplier. Leave `supplier` out.", "not_found")
    names = {name: name for name in known}
    found = [query] if query in names else _matching(query, names)
    if len(found) > 1:
        raise EnclaveError(f"Several suppliers match {query!r}.", "ambiguous", candidates=found[:_CANDIDATES])
    if not found:
        suppliers = _similar(query, names, cutoff=0)
        raise EnclaveError(f"No supplier matches {query!r}. These are nearest.", "not_found", candidates=suppliers)
    return found[0]


def _respelt(db: Reader, product_id: str) -> str:
    found = db.values("SELECT own_id FROM agent_products WHERE lower(product_id) = lower(?)", [product_id])
    if len(found) != 1:
        raise _no_product(f"No product has the product_id {product_id!r}.", product_id, _public_names(db))
    return str(found[0])


def _public_names(db: Reader) -> dict[str, str]:
    return dict(db.rows("SELECT product_id, name FROM agent_products ORDER BY 1"))


def _no_product(message: str, query: str, names: Mapping[str, str]) -> EnclaveError:
    if not names:
        return EnclaveError("The shop has no products yet. The operator can add them with File > Import.", "not_found")
    near = _matching(query, names) or _similar(query, {key: f"{key} {name}" for key, name in names.items()}, _SIMILAR)
    if not near:
        return EnclaveError(f"{message} run_sql can list the products table.", "not_found")
    return EnclaveError(f"{message} Is it one of these?", "not_found", candidates=_candidates(near, names))


def _candidates(product_ids: Sequence[str], names: Mapping[str, str]) -> list[dict[str, str]]:
    return [{"product_id": key, "name": names[key]} for key in product_ids[:_CANDIDATES]]


def _same(query: str, names: Mapping[str, str]) -> list[str]:
    wanted = query.casefold()
    return [key for key, name in names.items() if name.casefold() == wanted]


def _matching(query: str, names: Mapping[str, str]) -> list[str]:
    """The keys of the matching names. It tries the exact name, then whole words, then prefixes, then misspellings."""
    from rapidfuzz import fuzz

    wanted = _words(query)
    if (same := _same(query, names)) or not wanted:
        return same
    words = {key: _words(name) for key, name in names.items()}
    vocabulary = {word for name in words.values() for word in name}
    begun = [{word for word in vocabulary if word.startswith(part)} for part in wanted]
    # Only words of letters may be misspelt. A different number means another size or model.
    misspelt = [
        known | {word for word in vocabulary if part.isalpha() and fuzz.ratio(word, part) >= _MISSPELT}
        for part, known in zip(wanted, begun, strict=True)
    ]
    for spellings in ([{part} for part in wanted], begun, misspelt):
        if found := [key for key, name in words.items() if all(not one.isdisjoint(name) for one in spellings)]:
            return [key for key in found if words[key] == wanted] or found
    return []


def _similar(query: str, names: Mapping[str, str], cutoff: int) -> list[str]:
    from rapidfuzz import process, utils

    nearest = process.extract(query, names, processor=utils.default_process, limit=_CANDIDATES, score_cutoff=cutoff)
    return [key for _name, _score, key in nearest]


def _words(text: str) -> list[str]:
    """Without case, accents or punctuation."""
    return "".join(sign if sign.isalnum() else " " for sign in without_accents(text.casefold())).split()
