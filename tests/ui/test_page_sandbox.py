import socket
from importlib import import_module

import pytest
from PySide6.QtCore import QUrl

from enclave.ui.page.host import ACTION_MODULES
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

# Any script in the page can call these. Add none that answers an approval, or changes the business without one.
ACTIONS = {
    "tools": "list call",
    "shell": "state open_view start_import start_connecting tell",
    "overview": "shop kpis movers trend stock news dismiss restore_alerts",
    "why": "choices explain",
    "analytics": """
        board draw card_choices recipe columns filter_choices save_card move_card resize_card clear_highlights
        remove_card set_filter undo redo switch_board new_board rename_board delete_board share_board
        open_shared_board save_rows save_picture paper_colours save_pdf start set_period
    """,
    "purchasing": """
        approve_and_check_out
        state results close_desk start_search refine_search answer remove_chip show_item show_alternatives compare
        close_sheet show_results add_packs set_quantity swap empty_cart undo write_rules fill_in discard_written
        set_rate request_approval withdraw_approval check_out
    """,
}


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


def test_page_script_can_call_these_actions_and_no_others(app):
    expected = {f"{view}.{name}" for view, names in ACTIONS.items() for name in names.split()}
    found = {name for module in ACTION_MODULES for name in import_module(f"enclave.ui.page.{module}").actions.handlers}
    assert found | {"shell.state", "tools.list", "tools.call"} == expected
    for action in ("shell.unlisted", "host.load", "..x"):
        code = app.js(f"(await import('enclave://app/bridge.js')).ask('{action}').catch((error) => error.code)")
        assert code == "refused"


def test_page_script_reaches_python_through_one_slot(app):
    (port,) = app.window.page.channel.registeredObjects().values()
    published = port.metaObject()
    own = (published.method(n).name() for n in range(published.methodOffset(), published.methodCount()))
    assert {name.toStdString() for name in own} == {"received", "send"}


def test_deeply_nested_arguments_from_the_page_are_answered(app):
    ask = "(await import('enclave://app/bridge.js')).ask"
    for depth in (900, 5000):
        nested = f"JSON.parse('['.repeat({depth}) + ']'.repeat({depth}))"
        reply = app.js(f"await {ask}('tools.call', {{name: 'run_sql', input: {{sql: {nested}}}}}).catch(String)")
        assert "nested too deeply" in reply


def test_only_the_pages_own_files_are_served():
    assert web_file("/app.js")[1] == "text/javascript"
    assert web_file("/../enclave/ui/theme/icons/x.svg") is None


def test_one_file_alone_touches_model_context():
    scripts = [path for path in WEB.rglob("*.js") if "vendor" not in path.parts]
    assert [path.name for path in scripts if ".modelContext" in path.read_text(encoding="utf-8")] == ["webmcp.js"]
