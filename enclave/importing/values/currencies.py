"""Which currency files count in. Two are never added up."""

import re
from collections.abc import Mapping
from functools import cache

from enclave.base.errors import EnclaveError
from enclave.importing import names
from enclave.importing.log import Log, note
from enclave.ingest.decisions import Answer, Unsettled
from enclave.store import Profile, Reader

_SIGNS = names.VOCABULARY["currency_signs"]


@cache
def _codes() -> frozenset[str]:
    from babel.numbers import list_currencies

    return frozenset(list_currencies())


def sign(text: str) -> str | None:
    """The text as a known sign or code, or None."""
    text = text.upper().rstrip(".")
    if text in _SIGNS:
        return text
    code = text.strip("$€£")
    return code if len(code) == 3 and code.isalpha() and code in _codes() else None


def in_header(name: str) -> str | None:
    """The currency that "Price (€)", "total_usd" or "RevenueEUR" names."""
    found = re.search(names.entry("spelling.currency"), name.rstrip(")] "))
    return found[0].upper() if found else None


def in_title(text: str) -> str | None:
    """The currency of "All amounts in GBP" or "Currency: EUR", above a header."""
    found = re.search(names.entry("cell.stated_currency"), text)
    return found and sign(found[1])


def meanings(known_sign: str) -> list[str]:
    return _SIGNS.get(known_sign, known_sign).split()


def settle(seen: Mapping[str, str], chosen: str | None, db: Reader) -> tuple[str | None, Log]:
    """The import's currency. `seen` gives, for each sign or code in the files, one place where it occurs."""
    of_store, log = db.load(Profile).currency, Log()
    if chosen and chosen not in _codes():
        raise EnclaveError(f"{chosen} is not a currency's code. Use one like USD, EUR or GBP.")
    if chosen and of_store and chosen != of_store:
        raise EnclaveError(f"This shop counts in {of_store}, not {chosen}. Import into a new shop instead.")
    wanted = chosen or of_store
    possible = list(dict.fromkeys(code for found in seen for code in meanings(found)))
    fitting = [code for code in possible if all(code in meanings(found) for found in seen)]
    places = " and ".join(f"{found} ({place})" for found, place in seen.items())
    if wanted and seen and wanted not in possible:
        raise EnclaveError(
            f"The currency here is {wanted}, but the files count in {places}. Currencies are never added up: "
            "import them into a shop of their own."
        )
    if seen and not chosen and (not fitting or (wanted and wanted not in fitting)):
        offered = [wanted] if wanted else dict.fromkeys(meanings(found)[0] for found in seen)
        raise Unsettled(
            f"The files mix currencies, which are never added up: {places}.",
            *(Answer(f"Import only what is in {code}", {"currency": code}) for code in offered),
        )
    currency = wanted or next(iter(fitting), None)
    if currency != of_store and db.value("SELECT 1 FROM orders LIMIT 1"):
        log += note(
            f"The shop's earlier orders named no currency, and will count in {currency} too. "
            "If they are in another, import these files into a shop of their own."
        )
    if seen.keys() == {"$"} and not wanted:
        others = (Answer(f"It is {code}", {"currency": code}) for code in ("CAD", "AUD", "MXN"))
        log += note('"$" is taken for US dollars.', *others)
    return currency, log
