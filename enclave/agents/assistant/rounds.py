"""The agent's loop: a response, its calls, and again, until the model has no more to call."""

import asyncio
from typing import TYPE_CHECKING

from enclave.agents.assistant import replay
from enclave.agents.assistant.conversation import Conversation, Typed
from enclave.agents.assistant.endpoint import Endpoint
from enclave.agents.assistant.history import Asked, Responded
from enclave.base.errors import EnclaveError

if TYPE_CHECKING:
    from enclave.agents.assistant.model_server import ModelServer

MAX_ROUNDS = 30

_CONCLUDE = (
    "You have used all your tool calls for this question. Conclude from what you have: what you found, what you did, "
    "and what is still open."
)


async def answer(conversation: Conversation, endpoint: Endpoint, question: str | None = None) -> None:
    """Without a question, carries on from where the conversation broke off. No earlier call is run again."""
    async with conversation.turn():
        if endpoint.base_url != conversation.opening.base_url:
            raise EnclaveError(f"This conversation was not with {endpoint.host}, so it is not sent there. Start anew.")
        for call in replay.unanswered(conversation):
            await conversation.settle(*call)
        if question is not None:
            await conversation.add(Asked(text=question))
        await _run_rounds(conversation, endpoint)


async def list_models(endpoint: Endpoint) -> list[str]:
    async with await connect(endpoint) as server:
        return await server.models()


async def _run_rounds(conversation: Conversation, endpoint: Endpoint) -> None:
    async with await connect(endpoint) as server:

        async def respond(*, last: bool) -> Responded:
            response = await server.respond(
                list(replay.items(conversation, endpoint.model)),
                await conversation.registry.offered(),
                last_word=_CONCLUDE if last else None,
                on_text=lambda text: conversation.news.publish(Typed(text)),
            )
            await conversation.add(response)
            return response

        for _ in range(MAX_ROUNDS):
            if not (await respond(last=False)).calls:
                return
            # One after another, so that cards and dialogs come in the order that the model meant.
            for call in replay.unanswered(conversation):
                await conversation.call(*call)
        if (await respond(last=True)).calls:
            raise EnclaveError(f"The model had not finished after {MAX_ROUNDS} rounds.", "failed")


async def connect(endpoint: Endpoint) -> "ModelServer":
    """Importing the openai library takes long enough to hold up other agents' calls, so it is done in a thread."""

    def load() -> "ModelServer":
        from enclave.agents.assistant.model_server import ModelServer

        return ModelServer(endpoint)

    return await asyncio.to_thread(load)
