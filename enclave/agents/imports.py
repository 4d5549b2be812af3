"""An import that arrives over the link."""

from typing import Any

from enclave.errors import EnclaveError
from enclave.shop import Shop


async def serve_import(shop: Shop, request: Any) -> object:
    """Answers `link.request("import", request=...)`. See `hold_or_link` for the command's side."""
    raise EnclaveError("Not built yet.", "failed")
