"""The list of all tools, in the order in which agents see them."""

from enclave.tools import analysis, board, cart, inventory, queries, screen, search, stockroom
from enclave.tools.definition import Tool

SUBJECTS = (queries, analysis, board, screen, inventory, stockroom, search, cart)


def all_tools() -> list[Tool]:
    return [tool for subject in SUBJECTS for tool in vars(subject).values() if isinstance(tool, Tool)]
