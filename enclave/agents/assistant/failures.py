"""Puts each way in which a model's server fails into plain words."""

import contextlib
import re
from collections.abc import Iterator

import openai

from enclave.agents.assistant.context_window import Overflow
from enclave.agents.assistant.endpoint import Endpoint
from enclave.agents.assistant.wires import Failed, StoppedEarly
from enclave.base.errors import EnclaveError

NOTHING_RAN = "Nothing in that response was run."

_LONGEST_QUOTE = 300
# Recognises an overflow of the context. Only OpenAI and llama.cpp give an error code for it, so words count too.
_OVERFLOW = re.compile(
    r"context_length_exceeded|exceed_context_size|context (length|window|size)|prompt is too long"
    r"|maximum number of tokens"
)
# Finds the size of the context, in tokens, in such a message.
_CONTEXT_SIZE = re.compile(
    r"(?:'n_ctx': |context (?:length|window|size) (?:is |of (?:only )?|\()|tokens > |allowed \()(\d{4,})"
)


@contextlib.contextmanager
def in_plain_words(endpoint: Endpoint) -> Iterator[None]:
    try:
        yield
    except (openai.APIError, Failed) as error:
        body = error.body if isinstance(error, openai.APIError) else error.args[0]
        if _OVERFLOW.search(message := str(body).lower()) and not isinstance(error, openai.RateLimitError):
            raise Overflow(endpoint, int(found[1]) if (found := _CONTEXT_SIZE.search(message)) else None) from None
        raise EnclaveError(_explain(endpoint, error, _quote(endpoint, body)), "failed") from None
    except StoppedEarly as stop:
        reason = str(stop.args[0]).replace("_", " ")
        raise EnclaveError(f"The model stopped early ({reason}). {NOTHING_RAN}", "failed") from None
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        problem = (
            f"{endpoint.host} sent something that is not the Responses API or Chat Completions. Check the base URL."
        )
        raise EnclaveError(problem, "failed") from None


def _explain(endpoint: Endpoint, error: Exception, message: str) -> str:
    host = endpoint.host
    match error:
        case openai.AuthenticationError():  # its own words quote part of the key
            fault = "did not accept the" if endpoint.key else "needs an"
            return f"{host} {fault} API key. Enter one in Settings > Model."
        case openai.APIError(code="insufficient_quota") | openai.APIStatusError(status_code=402):
            return f"Your account at {host} has no credit left."
        case openai.RateLimitError():
            return f"You have reached the rate limit at {host}. Wait a moment, then try again."
        case openai.NotFoundError():
            return f"{host} has no such model or address. Check both in Settings > Model.{message}"
        case openai.APITimeoutError():
            return f"{host} did not answer in time."
        case openai.APIConnectionError():
            remedy = "Is the model's server running?" if endpoint.is_local else "Check the network."
            return f"Enclave cannot reach {host}. {remedy}"
        case openai.APIStatusError():
            return f"{host} answered with error {error.status_code}.{message}"
    return f"The model failed.{message} {NOTHING_RAN}"


def _quote(endpoint: Endpoint, body: object) -> str:
    """The server's own message as a sentence to append, without the key. It is empty if there is none."""
    match body:
        case [first, *_]:  # Gemini's
            return _quote(endpoint, first)
        case {"error": {"message": str(message)}} | {"error": str(message)} | {"message": str(message)}:
            message = message.replace(endpoint.key, "…") if endpoint.key else message
            return f" It said: “{message[:_LONGEST_QUOTE].encode(errors='replace').decode()}”"
    return ""
