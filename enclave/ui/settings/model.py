"""Settings > Model."""

import asyncio
from collections.abc import Callable

from PySide6.QtWidgets import QComboBox, QLineEdit, QSizePolicy, QWidget

from enclave.agents.assistant import endpoint, model_check, rounds
from enclave.agents.assistant.endpoint import PRESETS, Endpoint
from enclave.base import formats
from enclave.base.errors import EnclaveError
from enclave.ui.context import Context
from enclave.ui.widgets import Tone, button, column, form, frame, label, row, set_tone

_OTHER = "Another server"
_KEY_NOTES = {
    "keyring": "The key is in your system's keyring, and is sent only to {host}.",
    "memory": "There is no system keyring to use, so the key is kept only until you quit. It is sent only to {host}.",
    "environment": "The key comes from OPENAI_API_KEY, and is sent only to {host}.",
    None: "There is no key for {host}. A model on this computer usually needs none.",
}


class ModelPage(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._in_order = asyncio.Lock()
        self._base_url = ""
        self._server = QComboBox()
        self._server.addItems([*PRESETS, _OTHER])
        self._url = QLineEdit(placeholderText=PRESETS["Ollama"])
        self._key = QLineEdit(echoMode=QLineEdit.EchoMode.Password)
        self._key.setAccessibleName("API key")
        self._forget = button("Forget key", self._forget_key)
        self._model = QComboBox(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert)
        self._model.setAccessibleName("Model to use")
        self._model.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        model_name = self._model.lineEdit()
        assert model_name, "an editable box has one"
        model_name.setPlaceholderText("Type a name, or list the server's models")
        self._key_note, self._outcome = label(role="small", wrap=True), label(wrap=True)
        self._destination = label(wrap=True)
        fields = [
            ("Server", self._server),
            ("Base URL", self._url),
            ("Key", frame(column(row(self._key, self._forget), self._key_note, spacing=4))),
            ("Model name", frame(row(self._model, button("List models", lambda: self._save(self._list_models))))),
        ]
        about = "The panel works with any server that has the Responses API or Chat Completions, with tool calls."
        destination = frame(column(self._destination, margin=12), "note")
        self._test = button("Test this model", lambda: self._save(self._try_out))
        parts = (label(about, "muted", wrap=True), form(fields), row(self._test, None), self._outcome, destination)
        self.setLayout(column(*parts, None, spacing=12))
        self._server.textActivated.connect(self._choose_server)
        self._model.activated.connect(lambda: self._save())
        for field in (self._url, self._key, model_name):
            field.editingFinished.connect(self._save)
        self.setEnabled(False)
        context.work(self, endpoint.chosen, self._load, self._fail)

    def _load(self, chosen: Endpoint) -> None:
        self._url.setText(chosen.base_url)
        self._model.setCurrentText(chosen.model)
        self._show(chosen)

    def _choose_server(self, name: str) -> None:
        if name == _OTHER:
            self._url.setFocus()
            self._url.selectAll()
        elif PRESETS[name] != self._base_url:
            self._url.setText(PRESETS[name])
            self._model.clear()
            self._save()

    def _save(self, then: Callable[[Endpoint], object] | None = None) -> None:
        base_url, model, key = self._url.text(), self._model.currentText(), self._key.text().strip()
        self._key.clear()  # so that it cannot be saved again, for an address that is typed later

        def save() -> None:
            endpoint.choose(base_url, model)
            if key:
                endpoint.keep_key(base_url, key)

        self._change(save, then)

    def _forget_key(self) -> None:
        base_url = self._base_url
        self._change(lambda: endpoint.forget_key(base_url))

    def _change(self, work: Callable[[], object], then: Callable[[Endpoint], object] | None = None) -> None:
        async def change() -> Endpoint:
            async with self._in_order:
                await asyncio.to_thread(work)
                return await asyncio.to_thread(endpoint.chosen)

        def show(chosen: Endpoint) -> None:
            self._show(chosen)
            if then:
                then(chosen)

        self._context.run(self, change(), show, self._fail)

    def _list_models(self, chosen: Endpoint) -> None:
        def offer(names: list[str]) -> None:
            if self._base_url != chosen.base_url:
                return
            name = self._model.currentText() or next(iter(names), "")
            self._model.clear()
            self._model.addItems(names)
            self._model.setCurrentText(name)
            self._save(lambda _: self._say(f"{chosen.host} offers {formats.counted(len(names), 'model')}.", "good"))

        self._say(f"Asking {chosen.host}…")
        self._context.run(self, rounds.list_models(chosen), offer, self._fail)

    def _try_out(self, chosen: Endpoint) -> None:
        def report(text: str, tone: Tone) -> None:
            self._test.setEnabled(True)
            self._say(text, tone)

        if chosen.is_ready:
            self._test.setEnabled(False)
            self._say(f"Asking {chosen.model} to call a tool…")
            trying = self._context.run(
                self,
                model_check.try_out(self._context.registry, chosen),
                lambda text: report(text, "good"),
                lambda error: report(error.message, "bad"),
            )
            self.destroyed.connect(lambda: trying.cancel())

    def _show(self, chosen: Endpoint) -> None:
        self.setEnabled(True)
        self._base_url = chosen.base_url
        self._server.setCurrentText(next((name for name, url in PRESETS.items() if url == chosen.base_url), _OTHER))
        self._key.setPlaceholderText("••••••••••••" if chosen.key else "Paste an API key")
        self._key_note.setText(_KEY_NOTES[chosen.key_source].format(host=chosen.host))
        self._forget.setVisible(chosen.key_source in ("keyring", "memory"))
        self._destination.setText(_destination(chosen))
        if chosen.is_ready:
            self._say(f"The panel will use {chosen.model}.")
        else:
            self._say("Enter a key to finish." if chosen.model else "Choose a model to finish.", "warn")

    def _fail(self, error: EnclaveError) -> None:
        self.setEnabled(True)
        self._say(error.message, "bad")

    def _say(self, text: str, tone: Tone | None = None) -> None:
        self._outcome.setText(text)
        set_tone(self._outcome, tone)


def _destination(chosen: Endpoint) -> str:
    if chosen.runs_here:
        return "This server is on your computer. Enclave sends nothing anywhere else, though a proxy would pass it on."
    if chosen.is_local:
        return "This is one of Ollama's cloud models. What you type and the tools' replies go on to Ollama's servers."
    safety = "" if chosen.base_url.startswith("https:") else " This address is not encrypted."
    return f"What you type and the tools' replies go to {chosen.host}. Nothing else about your shop does.{safety}"
