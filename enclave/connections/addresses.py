"""Validates and normalises the address that the operator typed or pasted for a connection."""

import re
from pathlib import Path
from urllib.parse import urlsplit

from enclave.base.errors import EnclaveError
from enclave.base.formats import shown
from enclave.base.loopback import is_local
from enclave.store.saved_connections import Kind

_SHOPIFY = re.compile(r"(?:https?://)?(?:admin\.shopify\.com/store/([\w-]+).*|([\w-]+)(?:\.myshopify\.com(?:/.*)?)?)")


def checked(kind: Kind, text: str) -> str:
    text = text.strip()
    if kind == "folder":
        if not (text and (folder := Path(text).expanduser().resolve()).is_dir()):
            raise EnclaveError(f"There is no folder {shown(text)}.", "not_found")
        return str(folder)
    if kind == "woocommerce":
        return re.sub(r"/(wp-admin|wp-json|wp-login\.php)(/.*)?$", "", _web_address(text))
    if (found := _SHOPIFY.fullmatch(text.lower())) and text.isascii():
        return f"https://{found[1] or found[2]}.myshopify.com"
    if is_local(address := _web_address(text)):
        return address
    raise EnclaveError("Give the shop's address that ends in .myshopify.com. Shopify shows it in Settings > Domains.")


def _web_address(text: str) -> str:
    try:
        parts = urlsplit(text if "://" in text else f"https://{text}")
        is_whole = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        is_whole = False
    if not is_whole or not text.isprintable() or " " in text:
        raise EnclaveError("The address should look like https://shop.example.com.")
    if "@" in parts.netloc:
        raise EnclaveError("The address cannot hold a password. The key and the secret are asked for separately.")
    address = f"{parts.scheme}://{parts.netloc.lower()}{parts.path.rstrip('/')}"
    if parts.scheme == "http" and not is_local(address):
        raise EnclaveError("The address must start with https://, or the key would travel unencrypted.", "refused")
    return address
