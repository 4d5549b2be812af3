"""Talks to a model's server, in whichever wire format it has."""

import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Self

import openai

from enclave.agents.assistant import shortening
from enclave.agents.assistant.conversations import Responded
from enclave.agents.assistant.endpoint import ANTHROPIC, CHAT_ONLY, Endpoint, checked_key
from enclave.agents.assistant.failures import NOTHING_RAN, in_plain_words
from enclave.agents.assistant.wires import Completion, Item, ModelRequest, chat, responses
from enclave.agents.instructions import INSTRUCTIONS
from enclave.base.errors import EnclaveError
from enclave.privacy.replies import compact, size
from enclave.tools.definition import Tool

# A model on a laptop can read for minutes before its first word.
_PATIENCE = openai.Timeout(600, connect=10)
_LIST_SECONDS = 15


class ModelServer:
    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        # Found out by the first request, which costs one refusal at most.
        self.speaks_chat = endpoint.base_url in CHAT_ONLY
        # Named outright, or the client would look in the environment for a key that is meant for another address.
        key = checked_key(endpoint.key or "no-key")
        headers = {"Authorization": f"Bearer {key}"}
        if endpoint.base_url == ANTHROPIC:  # its list of models is not part of its OpenAI-compatible API
            headers |= {"x-api-key": key, "anthropic-version": "2023-06-01"}
        self._client = openai.AsyncOpenAI(
            base_url=endpoint.base_url,
            api_key=key,
            default_headers=headers,
            timeout=_PATIENCE,
            # A conversation goes to the chosen address alone, and never through a proxy to reach this computer.
            http_client=openai.DefaultAsyncHttpxClient(follow_redirects=False, trust_env=not endpoint.is_local),
        )
        self._loaded = self._client.responses, self._client.chat  # loads most of the library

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
        """Returns only a completed response. With a `last_word`, the model is told that, and may call no tool."""
        endpoint, closing = self._endpoint, [{"role": "user", "content": last_word}] * bool(last_word)
        request = ModelRequest(endpoint.model, INSTRUCTIONS, (), tools, not last_word, on_text)
        fixed = size([INSTRUCTIONS, *(tool.as_function for tool in tools)])
        first = space = shortening.for_items(endpoint, fixed)
        while True:
            sent = shortening.fitted(items, space)
            try:
                response = await self._respond(replace(request, items=[*sent, *closing]), fixed + size(sent))
            except shortening.Overflow as overflow:
                space = shortening.after(overflow, size(sent), fixed)
                if size(shortening.fitted(items, space)) >= size(sent):
                    raise
            else:
                if space != first:
                    shortening.remember(endpoint, space)
                return response

    async def _respond(self, request: ModelRequest, sent_bytes: int) -> Responded:
        with in_plain_words(self._endpoint):
            if not (completion := await self._complete(request)):
                raise EnclaveError(f"The answer from {self._endpoint.host} was cut off. {NOTHING_RAN}", "failed")
            if shortening.was_cut(self._endpoint, sent_bytes, completion.input_tokens):
                raise shortening.Overflow(self._endpoint, 1 << (completion.input_tokens - 1).bit_length())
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
                # It has neither, or lacks the model. Then one of its answers says so.
                raise (refusal if request.model in str(refusal.body) else error) from None
        return await chat.complete(self._client, request)

    def _checked(self, completion: Completion) -> Responded:
        response = Responded(
            model=self._endpoint.model,
            items=json.loads(compact(list(completion.items))),  # rid of anything that the store's UTF-8 cannot hold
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
    """A gateway may have the route, but not for this model."""
    said = str(error.body).lower()
    return error.status_code in (404, 405, 501) or (
        error.status_code == 400 and "responses" in said and "support" in said
    )
