"""The import wizard."""

from pathlib import Path

from enclave.ui.context import Context


def start_import(context: Context, paths: list[Path]) -> None:
    """With no paths, asks for them."""
