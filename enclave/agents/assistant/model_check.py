"""The "Test this model" button: has the model make one real tool call, which reads none of the shop's data."""

import json
from contextlib import suppress

from enclave.agents.assistant.conversation import BUILT_IN
from enclave.agents.assistant.endpoint import Endpoint
from enclave.agents.assistant.rounds import connect
from enclave.agents.assistant.wires import Item
from enclave.base.errors import EnclaveError
from enclave.tools.registry import Registry

SQL = "SELECT 6 * 7 AS answer"
_TASK = f"This is a test. Call run_sql with exactly this SQL, and then say what it gave: {SQL}"


async def try_out(registry: Registry, endpoint: Endpoint) -> str:
    """Returns a message that it worked, or raises why not.

    All the tools are offered, so that a rejected schema or too small a context is found too.
    """
    tools, model = await registry.offered(), endpoint.model
    items: list[Item] = [{"role": "user", "content": _TASK}]
    async with await connect(endpoint) as server:
        response = await server.respond(items, tools)
        if not response.calls:
            raise EnclaveError(f"{model} answered, but called no tool. Choose a model that can.", "failed")
        if not _is_as_asked(call := response.calls[0]):
            raise EnclaveError(f"{model} called a tool, but not as it was asked to. Try a larger model.", "failed")
        if not (reply := await registry.call("run_sql", {"sql": SQL}, BUILT_IN)).ok:
            raise EnclaveError(f"{model} made the call, but Enclave refused it: {reply.body['error']}", "failed")
        items += [item for item in response.items if item not in response.calls[1:]]
        items.append({"type": "function_call_output", "call_id": call["call_id"], "output": reply.text})
        await server.respond(items, tools)
        wire = "Chat Completions" if server.speaks_chat else "the Responses API"
    return f"It works: {model} called a tool and took its reply, through {wire}."


def _is_as_asked(call: Item) -> bool:
    with suppress(ValueError, TypeError, KeyError, RecursionError):
        return bool(call["name"] == "run_sql" and "6*7" in json.loads(call["arguments"])["sql"].replace(" ", ""))
    return False
