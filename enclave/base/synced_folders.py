"""Detects folders that Dropbox or a similar service syncs. These may replace a store's file while it is open."""

import re
from pathlib import Path
from typing import ClassVar

from enclave.base.preferences import Preferences

# Business accounts add their name, as in "OneDrive - Acme" and "Dropbox (Acme)". macOS writes "GoogleDrive-me@acme".
_FOLDER_NAMES = {
    "Dropbox": r"(.+ )?Dropbox",
    "OneDrive": r"OneDrive",
    "Google Drive": r"Google ?Drive|My Drive|Shared drives",
    "iCloud": r"iCloud ?Drive|Mobile Documents",
    "Nextcloud": r"Nextcloud",
    "ownCloud": r"ownCloud",
    "pCloud": r"pCloud ?Drive",
    "a sync service": r"CloudStorage",
}
# A file that each service keeps at the top of its synced folder, whatever that folder is called.
_MARKERS = {"Dropbox": ".dropbox.cache", "Syncthing": ".stfolder", "Nextcloud": ".nextcloudsync.log"}


class _Warned(Preferences, frozen=True):
    file_name: ClassVar[str] = "synced.json"

    stores: frozenset[Path] = frozenset()


def service(path: Path) -> str | None:
    """The name of the service that syncs this file, judging by its parent folders."""
    for folder in path.parents:
        for name, pattern in _FOLDER_NAMES.items():
            if re.fullmatch(rf"({pattern})( ?[-(].+)?", folder.name, re.IGNORECASE):
                return name
        for name, marker in _MARKERS.items():
            if (folder / marker).exists():
                return name
    return None


def to_warn_of(store: Path) -> str | None:
    """The service that syncs this store. After the first call it returns None, so the user is warned only once."""
    if (found := service(store)) and store not in (warned := _Warned.load().stores):
        _Warned(stores=warned | {store}).save()
        return found
    return None
