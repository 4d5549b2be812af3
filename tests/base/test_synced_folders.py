import pytest

from enclave.base.synced_folders import service


@pytest.mark.parametrize(
    ("folder", "expected"),
    [
        ("Dropbox/Shop", "Dropbox"),
        ("Dropbox (Acme)", "Dropbox"),
        ("OneDrive/Documents", "OneDrive"),
        ("Library/CloudStorage/GoogleDrive-me@example.test", "Google Drive"),
        ("Library/CloudStorage/Box-Box", "a sync service"),
        ("Library/Mobile Documents/com~apple~CloudDocs", "iCloud"),
        ("Documents/Dropbox exports", None),
        ("Documents/Box", None),
    ],
)
def test_a_service_is_known_by_its_folders_name(tmp_path, folder, expected):
    assert service(tmp_path / folder / "shop.duckdb") == expected


def test_a_service_is_known_by_its_marker(tmp_path):
    (tmp_path / ".stfolder").mkdir()
    assert service(tmp_path / "Shop" / "shop.duckdb") == "Syncthing"
