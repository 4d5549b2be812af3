import json

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QComboBox

from enclave.agents import mcp_setups
from enclave.agents.assistant import endpoint, model_check
from tests.fake_model import FakeModel, call, completed, message

KEY = "sk-test-0123456789"


def enter(app, name, text):
    app.until(app.find(name).isEnabled)
    app.qtbot.keyClick(app.type(name, text), Qt.Key.Key_Return)


def test_a_model_is_set_up_from_the_servers_list_and_its_key_is_in_no_file(app, tmp_path):
    with FakeModel() as model, FakeModel() as other:
        app.click("Set up a model")
        enter(app, "Base URL", "not an address")
        app.sees("The base URL should look like")
        enter(app, "Base URL", model.url)
        app.type("API key", KEY)
        app.click("List models")
        app.sees("offers 2 models")
        app.sees("kept only until you quit")
        assert app.find("Model to use", QComboBox).count() == 2

        enter(app, "Base URL", other.url)
        app.click("List models")
        app.sees(f"{other.server_port} offers 2 models")
        enter(app, "Base URL", model.url)
        enter(app, "Model to use", "typed")
        app.sees("The panel will use typed.")
        app.click("Done")

        model.expect(completed(message("Hello.")))
        app.sees("typed on this computer")
        app.click("What changed last month, and why?")
        app.sees("120 tokens")

    assert model.requests[0]["model"] == "typed"
    assert model.authorizations == [f"Bearer {KEY}"] * 2
    assert other.authorizations == ["Bearer no-key"]
    app.launcher.close()
    assert [path for path in tmp_path.rglob("*") if path.is_file() and KEY.encode() in path.read_bytes()] == []
    endpoint.forget_key(model.url)


def test_a_key_can_be_forgotten(model, app):
    endpoint.keep_key(model.url, KEY)
    app.context.settings_wanted.emit("Model")
    app.click("Forget key")
    app.sees("There is no key for")
    assert not endpoint.chosen().key


def test_connect_an_agent_copies_this_stores_configuration_and_states_the_limit(app, demo_path):
    app.click("Connect your own agent")
    app.sees("could read the shop's file like any other program")
    app.click("Copy")
    assert json.loads(QApplication.clipboard().text())["mcpServers"]["enclave"]["args"][-2] == str(demo_path)


def test_claude_desktops_file_gains_enclave_and_keeps_the_rest(app, demo_path, tmp_path, monkeypatch):
    monkeypatch.setattr(mcp_setups, "claude_desktop_file", lambda: path)
    path = tmp_path / "Claude" / "claude_desktop_config.json"
    app.click("Connect your own agent")
    app.click("Add it to Claude Desktop")
    app.sees("Install it, and start it once")
    path.parent.mkdir()
    path.write_text('{"mcpServers": {"other": {},}}')
    app.click("Add it to Claude Desktop")
    app.sees("so it was left alone")
    assert path.read_text() == '{"mcpServers": {"other": {},}}'

    servers = {"other": {"command": "zoë"}, "enclave": {"command": "old", "env": {"A": "1"}}}
    path.write_text(json.dumps({"theme": "dark", "mcpServers": servers}), "utf-8-sig")
    app.click("Add it to Claude Desktop")
    app.sees("Added.")
    saved = json.loads(path.read_bytes())
    own = saved["mcpServers"].pop("enclave")
    assert saved == {"theme": "dark", "mcpServers": {"other": {"command": "zoë"}}}
    assert (own["args"][-2:], own["env"]) == ([str(demo_path), "--all-tools"], {"A": "1"})


def test_a_model_is_tested_and_a_cloud_model_is_not_called_local(app):
    with FakeModel("chat") as model:
        app.click("Set up a model")
        enter(app, "Base URL", model.url)
        enter(app, "Model to use", "big:cloud")
        app.sees("go on to Ollama's servers")
        model.expect(completed(call("run_sql", sql=model_check.SQL)), completed(message("42.")))
        app.click("Test this model")
        app.sees("It works: big:cloud called a tool and took its reply, through Chat Completions.")
    app.click("Done")
    app.sees("big:cloud in Ollama's cloud")
