"""Keeps a shop in step with its platforms and folders. Only `Syncer` is loaded at launch, as the rest is slow."""

from enclave.runtime.syncing.syncer import Outcome, Progress, Syncer

__all__ = ["Outcome", "Progress", "Syncer"]
