"""Turns a text file into UTF-8."""

import codecs
import re
import shutil
from collections.abc import Sequence
from pathlib import Path

from enclave.base.errors import EnclaveError
from enclave.importing import names

_UTF_8 = ("ascii", "utf-8", "utf-8-sig")
UNICODE = (*_UTF_8, "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# The encodings that may be guessed. Central European is not one, because in a short file its Ł is taken for a £.
USUAL = ("cp1252", "mac_roman", "cp850", "cp1251", "cp1253", "cp932", "gb18030", "cp949", "big5")
LABELS = names.VOCABULARY["encodings"]
# As much as chardet reads.
_BLOCK = 200_000


def encoding_of(name: str, path: Path, candidates: Sequence[str]) -> str:
    with path.open("rb") as file:
        blocks = iter(lambda: file.read(_BLOCK) + file.readline(_BLOCK), b"")
        sample = next((block for block in blocks if not block.isascii() or b"\0" in block), None)
    if sample is None:
        return "ascii"
    import chardet  # slow to load, and most exports never need it

    found = chardet.detect(sample, compat_names=False, include_encodings=[*UNICODE, *candidates])["encoding"]
    if found is None:
        raise EnclaveError(f"{name} is damaged, or is not a text file, a workbook or Parquet.")
    return found


def canonical(encoding: str) -> str:
    try:
        return codecs.lookup(encoding).name.replace("mac-", "mac_")
    except LookupError:
        raise EnclaveError(f"{encoding} is not an encoding. Use one like {', '.join(LABELS)}.") from None


def as_utf8(name: str, path: Path, encoding: str, spare: Path) -> Path:
    """The file itself, or a copy in UTF-8 at the path `spare`."""
    if encoding in _UTF_8:
        return path
    try:
        with path.open(encoding=encoding, newline="") as source, spare.open("w", encoding="utf-8", newline="") as copy:
            shutil.copyfileobj(source, copy)
    except (UnicodeError, LookupError):
        raise not_in(name, encoding) from None
    return spare


def not_in(name: str, encoding: str) -> EnclaveError:
    return EnclaveError(f"{name} is not all in the encoding {encoding}. It has another, mixes two, or is damaged.")


def sample_word(path: Path) -> str:
    """The first word of a UTF-8 file that another encoding would have spelled differently."""
    with path.open(encoding="utf-8") as file:
        line = next((line for line in file if not line.isascii()), "")
    return next((word for word in re.split(r'[ \t\n,;|"]', line) if not word.isascii()), "")
