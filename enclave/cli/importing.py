"""`enclave import`."""

from enclave.errors import EnclaveError


def import_files() -> None:
    """Import files or a folder."""
    raise EnclaveError("Not built yet.")
