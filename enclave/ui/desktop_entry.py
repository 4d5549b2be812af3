"""Puts Enclave in the applications menu of a Linux desktop."""

import re
import shutil
import sys
from pathlib import Path

import platformdirs

from enclave.base.errors import EnclaveError
from enclave.ui.web_files import WEB

_ENTRY = """[Desktop Entry]
Type=Application
Name=Enclave
Comment=Your shop's back-office
Exec={python} -m enclave
Icon=enclave
Categories=Office;Finance;
StartupWMClass=Enclave
Terminal=false
"""


def install() -> Path:
    data = platformdirs.user_data_path()
    entry, icon = data / "applications/enclave.desktop", data / "icons/hicolor/scalable/apps/enclave.svg"
    try:
        for file in (entry, icon):
            file.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(WEB / "icon.svg", icon)
        entry.write_text(_ENTRY.format(python=_quoted(sys.executable)), encoding="utf-8")
    except OSError as error:
        raise EnclaveError(f"{error.filename} cannot be written: {error.strerror}.", "failed") from error
    return entry


def _quoted(argument: str) -> str:
    """An Exec line is unescaped twice: once as a string, and once as a command."""
    return '"' + re.sub(r'(["`$\\])', r"\\\1", argument).replace("\\", "\\\\").replace("%", "%%") + '"'
