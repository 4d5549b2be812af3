"""The page's files, for whoever serves them."""

from pathlib import Path

_PACKAGE = Path(__file__).parent.parent
# A wheel carries web/ inside the package. In a checkout it lies beside it.
WEB = _PACKAGE / "web" if (_PACKAGE / "web").is_dir() else _PACKAGE.parent / "web"

# Not `mimetypes`, which on Windows believes whatever the registry says of .js.
_TYPES = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
    ".otf": "font/otf",
}


def web_file(url_path: str) -> tuple[bytes, str] | None:
    """The content and media type of a file in web/, or None. Qt's own client for QWebChannel counts as one."""
    if url_path == "/qwebchannel.js":
        from PySide6 import QtWebChannel  # noqa: F401 (loading it registers the resource)
        from PySide6.QtCore import QResource

        return bytes(QResource(":/qtwebchannel/qwebchannel.js").uncompressedData().data()), _TYPES[".js"]
    try:
        path = (WEB / url_path.lstrip("/")).resolve()
        if path.is_relative_to(WEB.resolve()) and path.suffix in _TYPES:
            return path.read_bytes(), _TYPES[path.suffix]
    except (OSError, ValueError):
        pass
    return None
