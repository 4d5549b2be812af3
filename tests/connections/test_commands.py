import json
import os
from pathlib import Path

from keyring.backend import KeyringBackend

from tests.connections.loopback import Answer
from tests.support import enclave


class FileKeyring(KeyringBackend):
    """Named in $PYTHON_KEYRING_BACKEND, it outlasts a command as the system's does."""

    priority = 1

    @property
    def _path(self):
        return Path(os.environ["KEYRING_FILE"])

    def set_password(self, service, name, password):
        self._path.write_text(json.dumps({name: password}))

    def get_password(self, service, name):
        return json.loads(self._path.read_text()).get(name)


def test_connect_and_sync_keep_the_secret_out_of_every_file_and_message(platform, tmp_path, monkeypatch):
    store = ["--store", tmp_path / "shop.duckdb"]
    platform.sell({"MUG": 2})
    monkeypatch.setenv("ENCLAVE_KEY", platform.key)
    monkeypatch.setenv("ENCLAVE_SECRET", platform.secret)
    runs = [enclave("connect", platform.kind, platform.address, *store), enclave("sync", *store)]
    assert "no keyring" in runs[0].stderr
    assert runs[1].stdout == f"{platform.name}: 1 new order, 2 new or changed products.\n"

    echo = f"Bad {platform.key}:{platform.secret}"
    body = {"code": "bad", "message": echo, "errors": [{"message": echo}]}
    platform.at(platform.ORDERS, lambda *_: Answer(body, 200 if platform.kind == "shopify" else 400))
    runs.append(enclave("sync", *store))
    assert ([run.returncode for run in runs], 'said "Bad …:…"' in runs[2].stderr) == ([0, 0, 1], True)
    written = [path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()]
    written += [(run.stdout + run.stderr).encode() for run in runs] + [each.url.encode() for each in platform.requests]
    assert not [
        secret for secret in (platform.key, platform.secret, "shpat_") for text in written if secret.encode() in text
    ]


def test_typed_keys_go_to_the_keyring_and_the_demo_takes_no_connection(woo, tmp_path, demo_path, monkeypatch):
    typed = f"{woo.key}\n{woo.secret}\n"
    assert "is the demo" in enclave("connect", "woocommerce", woo.address, "--store", demo_path, stdin=typed).stderr
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "tests.connections.test_commands.FileKeyring")
    monkeypatch.setenv("KEYRING_FILE", str(tmp_path / "keyring.json"))
    connected = enclave("connect", "woocommerce", woo.address, stdin=typed)
    assert ("press Add key" in connected.stderr, "ada-s-shop.duckdb" in connected.stdout) == (True, True)
    assert enclave("sync").stdout == "WooCommerce: 2 new or changed products.\n"
    (tmp_path / "keyring.json").write_text("{}")
    assert "is not in this computer's keyring" in enclave("sync").stderr
