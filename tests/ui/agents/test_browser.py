"""The loopback server. scripts/verify_native_webmcp.py covers its page, in a real browser."""

import http.client
import json
import socket
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urljoin, urlsplit

import pytest
from PySide6.QtCore import QObject, QUrl, Slot
from PySide6.QtGui import QDesktopServices
from PySide6.QtWebSockets import QWebSocket

from enclave.ui.approval.dialog import ApprovalDialog
from enclave.ui.browser import BrowserLink

UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
}


class DefaultBrowser(QObject):
    url = None

    @Slot(QUrl)
    def visit(self, url):
        self.url = url.toString()


@pytest.fixture
def open_in_browser(app):
    browser = DefaultBrowser()
    QDesktopServices.setUrlHandler("http", browser, "visit")
    yield lambda: app.menu("Agent", "Open in browser") or browser.url
    QDesktopServices.unsetUrlHandler("http")


def fetch(app, url, path=None, **headers):
    def get():
        connection = http.client.HTTPConnection(urlsplit(url).netloc)
        connection.request("GET", path or urlsplit(url).path, headers=headers)
        with connection.getresponse() as response:
            connection.close()
            return response.status

    with ThreadPoolExecutor(1) as beside:
        status = beside.submit(get)
        app.until(status.done)
    return status.result()


class Page:
    """Speaks QWebChannel's protocol over the WebSocket, as the page's script does."""

    def __init__(self, app, url):
        self._app, self.heard = app, []
        self.socket = QWebSocket(f"http://{urlsplit(url).netloc}")
        self.socket.textMessageReceived.connect(lambda text: self.heard.append(json.loads(text)))
        self.socket.open(QUrl(urljoin(url, "../link").replace("http", "ws", 1)))
        app.until(self.socket.isValid)
        self._send(type=3, id=0)
        (port,) = app.until(lambda: self.heard)[0]["data"].values()
        self._method = dict(port["methods"])["send"]
        self._send(type=7, object="enclave", signal=dict(port["signals"])["received"])

    def begin(self, number, action, **args):
        message = json.dumps({"id": number, "action": action, "args": args})
        self._send(type=6, id=number, object="enclave", method=self._method, args=[message])

    def messages(self):
        return [json.loads(each["args"][0]) for each in self.heard if "args" in each]

    def ask(self, number, action, **args):
        self.begin(number, action, **args)
        return self._app.until(lambda: next((each for each in self.messages() if each.get("id") == number), None))

    def _send(self, **message):
        self.socket.sendTextMessage(json.dumps(message))


def test_it_is_off_until_asked_for_and_needs_the_secret_the_host_and_the_origin(app, open_in_browser):
    assert BrowserLink.of(app.context).url is None
    url = open_in_browser()
    host, secret = urlsplit(url).netloc, urlsplit(url).path.split("/")[1]
    link = urljoin(url, "../link")

    assert host.startswith("127.0.0.1:")
    assert fetch(app, url) == 200
    assert fetch(app, link, **UPGRADE, Origin=f"http://{host}") == 101
    assert fetch(app, url, f"/{secret}/../pyproject.toml") == 404
    assert fetch(app, url, "/") == 403
    assert fetch(app, url.replace(secret, secret[::-1])) == 403
    assert fetch(app, url, Host="shop.example") == 403
    assert fetch(app, url, Origin="http://shop.example") == 403
    assert fetch(app, link.replace(secret, "x"), **UPGRADE, Origin=f"http://{host}") == 403
    assert fetch(app, link, **UPGRADE, Origin="http://shop.example") == 403
    assert fetch(app, link, **UPGRADE) == 403
    with socket.create_connection(("127.0.0.1", urlsplit(url).port)) as garbled:
        garbled.sendall(b"\xff nonsense\r\n\r\n")
        assert fetch(app, url) == 200

    app.menu("Agent", "Disconnect browser")
    assert secret not in open_in_browser()


def test_a_page_gets_the_tools_and_neither_the_views_data_nor_another_pages_replies(app, open_in_browser):
    url = open_in_browser()
    page, other = Page(app, url), Page(app, url)
    page.socket.sendTextMessage("not JSON")

    reply = page.ask(1, "tools.call", name="list_low_stock", input={})["result"]

    assert app.rows("SELECT caller, reply FROM calls") == [("Agent in your browser", reply)]
    assert other.ask(2, "shell.state")["code"] == "refused"
    assert [message["id"] for message in other.messages()] == [2]


@pytest.mark.parametrize("who", ["the page", "the operator"])
def test_ending_the_link_closes_its_dialog(app, open_in_browser, who):
    page = Page(app, open_in_browser())
    lines = [{"product_id": app.call("list_low_stock")["products"][0]["product_id"], "quantity": 10}]
    page.begin(1, "tools.call", name="create_restock_order", input={"lines": lines, "reason": "Low."})
    app.sees("Agent in your browser asks", app.dialog(ApprovalDialog))

    if who == "the page":
        page.socket.close()
    else:
        app.menu("Agent", "Disconnect browser")

    app.until(lambda: not app.dialogs() and not page.socket.isValid())
    app.until(lambda: app.rows("SELECT state FROM proposals") == [("cancelled",)])
    assert BrowserLink.of(app.context).pages == 0
