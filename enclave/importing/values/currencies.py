"""Which currency files count in. Two are never added up."""

import re
from collections.abc import Mapping
from functools import cache

from enclave.base.errors import EnclaveError
from enclave.ingest.decisions import Answer, Unsettled

# What each sign can stand for, the likeliest first.
_SIGNS = {
    "€": "EUR",
    "EURO": "EUR",
    "EUROS": "EUR",
    "£": "GBP",
    "$": "USD CAD AUD NZD MXN SGD HKD ARS CLP COP TWD UYU",
    "US$": "USD",
    "C$": "CAD",
    "CA$": "CAD",
    "A$": "AUD",
    "AU$": "AUD",
    "NZ$": "NZD",
    "MX$": "MXN",
    "HK$": "HKD",
    "S$": "SGD",
    "R$": "BRL",
    "¥": "JPY CNY",
    "￥": "JPY CNY",
    "円": "JPY",
    "₹": "INR",
    "RS": "INR PKR LKR",
    "₩": "KRW",
    "₽": "RUB",
    "₺": "TRY",
    "₪": "ILS",
    "₱": "PHP",
    "₦": "NGN",
    "฿": "THB",
    "FR": "CHF",
    "KR": "SEK NOK DKK ISK",
    "ZŁ": "PLN",
    "KČ": "CZK",
}
_USUAL = "EUR|USD|GBP|CHF|CAD|AUD|NZD|MXN|JPY|INR|SEK|NOK|DKK|PLN|BRL"
IN_HEADER = rf"R\$|[€£$¥₹]|(?:(?<![a-zA-Z])(?i:{_USUAL})|(?<=[a-z])(?:{_USUAL}))$"
# How a column's name ends if it counts in hundredths.
CENTS = r"(?<![a-z])\(?(in[ _])?(cents?|pence|centimes|centavos)\)?$"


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
    found = re.search(IN_HEADER, name.rstrip(")] "))
    return found[0].upper() if found else None


def in_title(text: str) -> str | None:
    """The currency of "All amounts in GBP" or "Currency: EUR", above a header."""
    found = re.search(r"(?i:\b(?:in|en|em|currency|währung|devise|moneda|moeda|valuta))[: ]+([A-Z]{3}|Euros?)\b", text)
    return found and sign(found[1])


def meanings(known_sign: str) -> list[str]:
    return _SIGNS.get(known_sign, known_sign).split()


def settle(seen: Mapping[str, str], chosen: str | None, of_store: str | None) -> str | None:
    """The import's currency. `seen` gives, for each sign or code in the files, a place where it stands."""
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
    return wanted or next(iter(fitting), None)
