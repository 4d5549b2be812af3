"""Scripted agents, for watching Enclave work without a model. They know only what the real tools reply."""

from enclave.agents.walkthrough.investigation import INVESTIGATION
from enclave.agents.walkthrough.purchase import PURCHASE
from enclave.agents.walkthrough.script import Walkthrough

__all__ = ["INVESTIGATION", "PURCHASE", "Walkthrough"]
