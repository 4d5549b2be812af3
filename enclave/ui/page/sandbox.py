"""The browser profile of the embedded page: it loads Enclave's own files, and nothing from anywhere else."""

from functools import cache

from PySide6.QtCore import QBuffer, QCoreApplication, QUrl
from PySide6.QtWebEngineCore import (
    QWebEnginePage,
    QWebEngineProfile,
    QWebEngineSettings,
    QWebEngineUrlRequestInfo,
    QWebEngineUrlRequestInterceptor,
    QWebEngineUrlRequestJob,
    QWebEngineUrlScheme,
    QWebEngineUrlSchemeHandler,
)

from enclave.ui.theme import theme
from enclave.ui.web_files import web_file

SCHEME = "enclave"
HOME = QUrl(f"{SCHEME}://app/index.html")


def register_scheme() -> None:
    """Must precede the QApplication. `modelContext` wants a secure context."""
    scheme = QWebEngineUrlScheme(SCHEME.encode())
    scheme.setSyntax(QWebEngineUrlScheme.Syntax.Host)
    scheme.setFlags(QWebEngineUrlScheme.Flag.SecureScheme | QWebEngineUrlScheme.Flag.CorsEnabled)
    QWebEngineUrlScheme.registerScheme(scheme)


@cache
def profile() -> QWebEngineProfile:
    """Off the record, so that nothing that the page shows is cached on disk."""
    created = QWebEngineProfile(QCoreApplication.instance())
    created.installUrlSchemeHandler(SCHEME.encode(), _OwnFiles(created))
    created.setUrlRequestInterceptor(_NoNetwork(created))
    for attribute in ("JavascriptCanOpenWindows", "DnsPrefetchEnabled", "NavigateOnDropEnabled", "WebGLEnabled"):
        created.settings().setAttribute(QWebEngineSettings.WebAttribute[attribute], False)
    return created


class SandboxedPage(QWebEnginePage):
    def acceptNavigationRequest(self, url: QUrl | str, type: QWebEnginePage.NavigationType, is_main: bool) -> bool:  # noqa: A002
        return is_main and QUrl(url) == HOME


class _OwnFiles(QWebEngineUrlSchemeHandler):
    def requestStarted(self, job: QWebEngineUrlRequestJob) -> None:
        path = job.requestUrl().path()
        found = (theme().tokens.css().encode(), "text/css") if path == "/tokens.css" else web_file(path)
        if found is None:
            job.fail(QWebEngineUrlRequestJob.Error.UrlNotFound)
            return
        body = QBuffer(job)
        body.setData(found[0])
        job.reply(found[1].encode(), body)


class _NoNetwork(QWebEngineUrlRequestInterceptor):
    def interceptRequest(self, info: QWebEngineUrlRequestInfo) -> None:
        if info.requestUrl().scheme() not in (SCHEME, "data", "blob"):
            info.block(True)
