"""Sends requests to a model's server, through the Responses API or else Chat Completions."""

import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Self

import openai

from enclave.agents.assistant import context_window
from enclave.agents.assistant.endpoint import ANTHROPIC, CHAT_ONLY, Endpoint, checked_key
from enclave.agents.assistant.failures import NOTHING_RAN, in_plain_words
from enclave.agents.assistant.history import Responded
from enclave.agents.assistant.wires import Completion, Item, ModelRequest, chat, responses
from enclave.agents.instructions import INSTRUCTIONS
from enclave.base.errors import EnclaveError
from enclave.privacy.replies import compact, size
from enclave.tools.definition import Tool

# A model on a laptop can take minutes to read a request before it starts to answer.
_TIMEOUT = openai.Timeout(600, connect=10)
_LIST_SECONDS = 15


class ModelServer:
    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        # It also becomes true when the server turns down a request to the Responses API.
        self.speaks_chat = endpoint.base_url in CHAT_ONLY
        # The key and its header are always set. Otherwise the client would take one from the environment, which may be
        # meant for another address.
        key = checked_key(endpoint.key or "no-key")
        headers = {"Authorization": f"Bearer {key}"}
        if endpoint.base_url == ANTHROPIC:  # its list of models is not part of its OpenAI-compatible API
            headers |= {"x-api-key": key, "anthropic-version": "2023-06-01"}
        self._client = openai.AsyncOpenAI(
            base_url=endpoint.base_url,
            api_key=key,
            default_headers=headers,
            timeout=_TIMEOUT,
            # Redirects are not followed, and a server on this computer is never reached through a proxy.
            http_client=openai.DefaultAsyncHttpxClient(follow_redirects=False, trust_env=not endpoint.is_local),
        )
        # Using these imports most of the library. Do that now, while in the thread of `rounds.connect`.
        self._loaded = self._client.responses, self._client.chat

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._client.close()

    async def models(self) -> list[str]:
        with in_plain_words(self._endpoint):
            listed = await self._client.models.with_raw_response.list(timeout=_LIST_SECONDS)
            return sorted({str(model["id"]) for model in json.loads(listed.text)["data"] or ()})

    async def respond(
        self,
        items: Sequence[Item],
        tools: Sequence[Tool],
        *,
        last_word: str | None = None,
        on_text: Callable[[str], object] = lambda _: None,
    ) -> Responded:
        """Returns a completed response, or raises. A request that overflows the context is sent again, shorter.

        `last_word` is a final message to the model, which may then call no tool.
        """
        endpoint, closing = self._endpoint, [{"role": "user", "content": last_word}] * bool(last_word)
        request = ModelRequest(endpoint.model, INSTRUCTIONS, (), tools, not last_word, on_text)
        fixed = size([INSTRUCTIONS, *(tool.as_function for tool in tools)])
        first_room = room = context_window.room_for_items(endpoint, fixed)
        while True:
            sent = context_window.fitted(items, room)
            try:
                response = await self._respond(replace(request, items=[*sent, *closing]), fixed + size(sent))
            except context_window.Overflow as overflow:
                room = context_window.room_after(overflow, size(sent), fixed)
                if size(context_window.fitted(items, room)) >= size(sent):
                    raise
            else:
                if room != first_room:
                    context_window.remember(endpoint, room)
                return response

    async def _respond(self, request: ModelRequest, sent_bytes: int) -> Responded:
        with in_plain_words(self._endpoint):
            if not (completion := await self._complete(request)):
                raise EnclaveError(f"The answer from {self._endpoint.host} was cut off. {NOTHING_RAN}", "failed")
            if context_window.was_cut(self._endpoint, sent_bytes, completion.input_tokens):
                raise context_window.Overflow(self._endpoint, 1 << (completion.input_tokens - 1).bit_length())
            return self._checked(completion)

    async def _complete(self, request: ModelRequest) -> Completion | None:
        if not self.speaks_chat:
            try:
                return await responses.complete(self._client, request)
            except openai.APIStatusError as error:
                if not _lacks_responses(error):
                    raise
                self.speaks_chat, refusal = True, error
            try:
                return await chat.complete(self._client, request)
            except openai.NotFoundError as error:
                # The server has neither API, or lacks the model. Report the error that names the model, if any.
                raise (refusal if request.model in str(refusal.body) else error) from None
        return await chat.complete(self._client, request)

    def _checked(self, completion: Completion) -> Responded:
        response = Responded(
            model=self._endpoint.model,
            # `compact` replaces half surrogate pairs, which JSON can carry and the store's UTF-8 cannot.
            items=json.loads(compact(list(completion.items))),
            input_tokens=completion.input_tokens,
            output_tokens=completion.output_tokens,
        )
        if not response.text and not response.calls:
            raise EnclaveError("The model's answer was empty.", "failed")
        fields = (call.get(key) for call in response.calls for key in ("call_id", "name", "arguments"))
        if not all(isinstance(field, str) for field in fields):
            raise EnclaveError(f"The model sent a tool call that cannot be read. {NOTHING_RAN}", "failed")
        return response


def _lacks_responses(error: openai.APIStatusError) -> bool:
    """Whether the server has no Responses API. A gateway may have it, but not for this model."""
    message = str(error.body).lower()
    return error.status_code in (404, 405, 501) or (
        error.status_code == 400 and "responses" in message and "support" in message
    )
