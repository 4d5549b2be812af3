"""Talks to a Responses endpoint, and puts each way in which that fails into plain words."""

import contextlib
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, Self

import openai
from openai.types.responses import FunctionToolParam

from enclave.agents.assistant.conversations import Responded
from enclave.agents.assistant.endpoint import Endpoint, checked_key
from enclave.agents.instructions import INSTRUCTIONS
from enclave.base.errors import EnclaveError
from enclave.privacy.replies import compact
from enclave.tools.definition import Tool

# A model on a laptop can read for minutes before its first word.
_PATIENCE = openai.Timeout(600, connect=10)
_LIST_SECONDS = 15
_LONGEST_QUOTE = 300
_NOTHING_RAN = "Nothing in that response was run."


class ModelServer:
    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        # Named outright, or the client would look in the environment for a key that is meant for another address.
        key = checked_key(endpoint.key or "no-key")
        self._client = openai.AsyncOpenAI(
            base_url=endpoint.base_url,
            api_key=key,
            default_headers={"Authorization": f"Bearer {key}"},
            timeout=_PATIENCE,
            # A conversation goes to the chosen address alone, and never through a proxy to reach this computer.
            http_client=openai.DefaultAsyncHttpxClient(follow_redirects=False, trust_env=not endpoint.is_local),
        )
        self._responses = self._client.responses  # loads most of the library

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._client.close()

    async def models(self) -> list[str]:
        with self._plain_errors():
            listed = await self._client.models.with_raw_response.list(timeout=_LIST_SECONDS)
            return sorted({str(model["id"]) for model in json.loads(listed.text)["data"] or ()})

    async def respond(
        self, items: list[Any], tools: Sequence[Tool], *, may_call: bool, on_text: Callable[[str], object]
    ) -> Responded:
        """Returns only a completed response. The client itself raises nothing for one that failed or just ended."""
        done: list[dict[str, Any]] = []
        with self._plain_errors():
            stream = await self._responses.create(
                model=self._endpoint.model,
                instructions=INSTRUCTIONS,
                input=items,
                tools=[_function(tool) for tool in tools],
                tool_choice="auto" if may_call else "none",
                store=False,
                stream=True,
            )
            with contextlib.suppress(openai.APIConnectionError):
                async with stream:
                    async for event in stream:
                        if response := self._read(event.to_dict(warnings=False), done, on_text):
                            return response
        raise EnclaveError(f"The answer from {self._endpoint.host} was cut off. {_NOTHING_RAN}", "failed")

    def _read(self, event: Any, done: list[dict[str, Any]], on_text: Callable[[str], object]) -> Responded | None:
        match event:
            case {"type": "response.output_text.delta" | "response.refusal.delta", "delta": str(text)}:
                on_text(text)
            case {"type": "response.output_item.done", "item": dict(item)}:
                done.append(item)
            case {"type": "response.completed", "response": dict(response)}:
                return self._completed(done or response.get("output") or (), response.get("usage") or {})
            case {"type": "response.incomplete", "response": dict(response)}:
                reason = str((response.get("incomplete_details") or {}).get("reason") or "no reason given")
                raise EnclaveError(f"The model stopped early ({reason.replace('_', ' ')}). {_NOTHING_RAN}", "failed")
            case {"type": "response.failed", "response": dict(failure)} | {"type": "error", **failure}:
                raise EnclaveError(f"The model failed.{self._quote(failure)} {_NOTHING_RAN}", "failed")
        return None

    def _completed(self, items: Iterable[dict[str, Any]], usage: dict[str, Any]) -> Responded:
        response = Responded(
            model=self._endpoint.model,
            items=json.loads(compact(list(items))),  # rid of anything that the store's UTF-8 cannot hold
            input_tokens=usage.get("input_tokens") or 0,
            output_tokens=usage.get("output_tokens") or 0,
        )
        if not response.text and not response.calls:
            raise EnclaveError("The model's answer was empty.", "failed")
        if not all(
            isinstance(call.get(key), str) for call in response.calls for key in ("call_id", "name", "arguments")
        ):
            raise EnclaveError(f"The model sent a tool call that cannot be read. {_NOTHING_RAN}", "failed")
        return response

    @contextlib.contextmanager
    def _plain_errors(self) -> Iterator[None]:
        try:
            yield
        except openai.APIError as error:
            raise EnclaveError(self._explain(error), "failed") from None
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
            raise EnclaveError(
                f"{self._endpoint.host} sent something that is not the Responses API. Check the base URL.", "failed"
            ) from None

    def _explain(self, error: openai.APIError) -> str:
        host, said = self._endpoint.host, self._quote(error.body)
        match error:
            case openai.AuthenticationError():  # its own words quote part of the key
                fault = "did not accept the" if self._endpoint.key else "needs an"
                return f"{host} {fault} API key. Enter one in Settings > Model."
            case openai.APIError(code="insufficient_quota"):
                return f"Your account at {host} has no credit left."
            case openai.APIError(code="context_length_exceeded"):
                return "This conversation has grown too long for the model. Start a new one."
            case openai.RateLimitError():
                return f"You have reached the rate limit at {host}. Wait a moment, then try again."
            case openai.NotFoundError():
                return f"{host} has no such model or address. Check both in Settings > Model.{said}"
            case openai.APITimeoutError():
                return f"{host} did not answer in time."
            case openai.APIConnectionError():
                remedy = "Is the model's server running?" if self._endpoint.is_local else "Check the network."
                return f"Enclave cannot reach {host}. {remedy}"
            case openai.APIStatusError():
                return f"{host} answered with error {error.status_code}.{said}"
        return f"The model failed.{said} {_NOTHING_RAN}"

    def _quote(self, body: object) -> str:
        match body:
            case {"error": {"message": str(message)}} | {"error": str(message)} | {"message": str(message)}:
                message = message.replace(self._endpoint.key, "…") if self._endpoint.key else message
                return f" It said: “{message[:_LONGEST_QUOTE].encode(errors='replace').decode()}”"
        return ""


def _function(tool: Tool) -> FunctionToolParam:
    # Strict schemas allow no optional arguments and no free-form maps. The registry validates instead.
    return FunctionToolParam(
        type="function",
        name=tool.name,
        description=tool.description,
        parameters=tool.listing["inputSchema"],
        strict=False,
    )
