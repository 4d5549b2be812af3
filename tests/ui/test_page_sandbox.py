import socket

import pytest
from PySide6.QtCore import QUrl

from enclave.ui.page.sandbox import HOME
from enclave.ui.web_files import WEB, web_file

ATTEMPTS = """await Promise.allSettled([
    fetch(URL), import(URL),
    new Promise((done) => Object.assign(new Image(), {onerror: done, onload: done, src: URL})),
    new Promise((done) => Object.assign(new WebSocket(URL.replace("http", "ws")), {onerror: done, onopen: done})),
    (async () => navigator.sendBeacon(URL))(),
    (async () => document.body.append(Object.assign(document.createElement("iframe"), {src: URL})))(),
    (async () => window.open(URL))(),
    (async () => { location.href = URL; })(),
]).then((results) => results.length)"""


@pytest.fixture
def listener():
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        yield server


def connections(listener):
    try:
        listener.accept()[0].close()
    except BlockingIOError:
        return 0
    return 1 + connections(listener)


def test_the_page_reaches_no_server_and_goes_nowhere(app, listener, caplog):
    url = f"http://127.0.0.1:{listener.getsockname()[1]}/"
    assert app.js(ATTEMPTS.replace("URL", repr(url))) == 8
    app.window.page.load(QUrl(url))
    app.qtbot.wait(500)
    assert (app.js("location.href"), connections(listener)) == (HOME.toString(), 0)
    socket.create_connection(listener.getsockname()).close()
    assert app.until(lambda: connections(listener)) == 1, "the listener does notice a connection"
    caplog.clear()  # Chromium reports each attempt that it blocked


def test_page_script_has_no_way_to_approve(app):
    code = app.js("(await import('enclave://app/bridge.js')).ask('approve').catch((error) => error.code)")
    assert code == "refused"


def test_only_the_pages_own_files_are_served():
    assert web_file("/app.js")[1] == "text/javascript"
    assert web_file("/../enclave/ui/theme/icons/x.svg") is None


def test_one_file_alone_touches_model_context():
    scripts = [path for path in WEB.rglob("*.js") if "vendor" not in path.parts]
    assert [path.name for path in scripts if ".modelContext" in path.read_text(encoding="utf-8")] == ["webmcp.js"]
