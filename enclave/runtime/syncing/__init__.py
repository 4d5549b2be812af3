"""Keeps a shop in step with its platforms and folders. Only `Syncer` is loaded at launch, as the rest is slow."""

from enclave.runtime.syncing.syncer import Progress, Syncer, SyncOutcome

__all__ = ["Progress", "SyncOutcome", "Syncer"]
