"""`enclave mcp`."""

from enclave.errors import EnclaveError


def mcp() -> None:
    """Serve MCP on standard input and output."""
    raise EnclaveError("Not built yet.")
