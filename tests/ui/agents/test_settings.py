import json

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QComboBox

from enclave.agents.assistant import endpoint
from tests.fake_model import FakeModel, completed, message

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
    assert json.loads(QApplication.clipboard().text())["mcpServers"]["enclave"]["args"][-1] == str(demo_path)
