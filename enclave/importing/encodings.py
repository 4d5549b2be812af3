"""Turns a text file of any common encoding into UTF-8."""

import codecs
import re
import shutil
from pathlib import Path

from enclave.base.errors import EnclaveError

_BLOCK = 1 << 22
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_WESTERN = ("cp1252", "mac_roman", "cp850")
_OTHER = ["cp1251", "cp1253", "cp932", "gb18030", "cp949", "big5"]
_WESTERN_LOWER = "äöüßéèêëàâçîïôùûñáíóúãõåøæœ"
_WESTERN_SIGNS = "€£°®™©’“”–—«»\xa0"


def as_utf8(name: str, path: Path, spare: Path) -> tuple[Path, str | None]:
    """The file itself, or its translation at `spare`. The second part names an encoding that had to be guessed."""
    with path.open("rb") as file:
        start = file.read(4096)
    stated = next((encoding for mark, encoding in _MARKS if start.startswith(mark)), None) or _unmarked_utf16(start)
    if stated is None and b"\0" in start:
        raise EnclaveError(f"{name} has NUL bytes: it is damaged, or is not a text file, a workbook or Parquet.")
    sample = None if stated else _first_that_is_not_utf8(path)
    if stated is None and sample is None:
        return path, None
    encoding = stated or _guess(name, sample or b"")
    try:
        with path.open(encoding=encoding, newline="") as source, spare.open("w", encoding="utf-8", newline="") as copy:
            shutil.copyfileobj(source, copy, _BLOCK)
    except UnicodeError:
        raise EnclaveError(f"{name} is damaged, or its encoding is not {encoding}. Save it as CSV UTF-8.") from None
    return spare, None if stated or encoding == "cp1252" else encoding


def _unmarked_utf16(start: bytes) -> str | None:
    even, odd = start[::2].count(0), start[1::2].count(0)
    if max(even, odd) > len(start) / 4 and min(even, odd) < len(start) / 20:
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def _first_that_is_not_utf8(path: Path) -> bytes | None:
    with path.open("rb") as file:
        while block := file.read(_BLOCK) + file.readline(_BLOCK):
            if block.isascii():
                continue
            try:
                block.decode()
            except UnicodeDecodeError:
                return b"\n".join(line for line in block.splitlines() if not line.isascii())[:200_000]
    return None


def _guess(name: str, sample: bytes) -> str:
    as_utf8 = sample.decode(errors="replace")
    if len(re.findall("[À-ÿ€]", as_utf8)) >= as_utf8.count("\ufffd"):
        broken = next(line for line in as_utf8.splitlines() if "\ufffd" in line)
        raise EnclaveError(f"{name} mixes UTF-8 with another encoding, as in {broken[:80]!r}. Save it as CSV UTF-8.")
    # Western text has an accent here and there. Other alphabets have runs of such bytes.
    runs = re.findall(rb"[\x80-\xff]+", sample)
    if sum(len(run) for run in runs if len(run) > 2) > sum(map(len, runs)) / 2:
        from charset_normalizer import from_bytes

        if found := from_bytes(sample, cp_isolation=_OTHER).best():
            return found.encoding
    return max(_WESTERN, key=lambda encoding: _plausibility(sample.decode(encoding, errors="replace")))


def _plausibility(text: str) -> int:
    letters = len(re.findall(f"[{_WESTERN_LOWER}]|(?<![a-z])[{_WESTERN_LOWER.upper().replace('SS', '')}]", text))
    signs = len(re.findall(f"(?<![a-zA-Z])[{_WESTERN_SIGNS}]|[{_WESTERN_SIGNS}](?![a-zA-Z])|[’\xa0]", text))
    return letters + signs - 100 * text.count("\ufffd")
