"""Syncs a shop with its platforms and watched folders.

Only `Syncer` is imported at launch, as the rest loads slowly.
"""

from enclave.runtime.syncing.syncer import Progress, Syncer, SyncOutcome

__all__ = ["Progress", "SyncOutcome", "Syncer"]
