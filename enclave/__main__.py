"""Lets `python -m enclave` stand in for the `enclave` command."""

from enclave.cli import main

main()
