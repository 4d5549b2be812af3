"""The SDK's client against the real command."""

import asyncio
import contextlib
import json

import duckdb
import pytest
from mcp import types

from enclave.runtime.link.wire import address_file
from enclave.tools.tool_list import all_tools
from tests.mcp_client import connected, names
from tests.support import enclave

GENERATIONS = ["legacy", "2026-07-28"]


@contextlib.asynccontextmanager
async def listening(store, mode):
    """A client, and a queue with an item for each time that it is told of a new tool list."""
    changes = asyncio.Queue()

    async def hear(message):
        if isinstance(message, types.ToolListChangedNotification) and mode == "legacy":
            changes.put_nowait(message)

    async def follow(subscription):
        async for event in subscription:
            changes.put_nowait(event)

    async with connected(store, mode=mode, message_handler=hear) as client, contextlib.AsyncExitStack() as stack:
        if mode != "legacy":
            subscription = await stack.enter_async_context(client.listen(tools_list_changed=True))
            stack.callback(asyncio.create_task(follow(subscription)).cancel)
        yield client, changes


@pytest.mark.parametrize("mode", GENERATIONS)
def test_replies_are_the_logged_text_and_the_log_names_the_client(demo_path, mode):
    calls = [
        ("run_sql", {"sql": "SELECT region, sum(revenue) FROM orders GROUP BY 1"}),
        ("run_sql", {"sql": "SELECT * FROM orders"}),
        ("run_sql", {"sql": 7}),
        ("no_such_tool", None),
        ("set_product_price", {"lines": [{"product_id": "?", "price": 5}], "reason": ""}),
    ]

    async def work():
        async with connected(demo_path, mode=mode, name="Claude\nCode") as client:
            return (await client.list_tools()).tools, [await client.call_tool(*call) for call in calls]

    tools, results = asyncio.run(work())

    with duckdb.connect(demo_path, read_only=True) as db:
        logged = db.execute("SELECT caller, reply FROM calls ORDER BY called_at").fetchall()
    assert logged == [("Claude Code (MCP)", part.text) for result in results for part in result.content]
    assert [result.structured_content for result in results] == [json.loads(reply) for _, reply in logged]
    codes = [result.structured_content.get("code") for result in results]
    assert codes == [None, "refused", "invalid", "unknown_tool", "invalid"]
    assert [result.is_error for result in results] == [False, True, True, True, True]
    assert [tool.name for tool in tools] == [tool.name for tool in all_tools() if not tool.absence]
    assert all(tool.title and tool.description and tool.input_schema["type"] == "object" for tool in tools)
    assert {tool.name: tool.annotations.read_only_hint for tool in tools}["create_restock_order"] is False


@pytest.mark.parametrize("mode", GENERATIONS)
def test_the_tool_list_is_live(demo_path, mode):
    async def work():
        async with listening(demo_path, mode) as (client, changes):
            assert "search_products" not in await names(client)
            await client.call_tool("open_view", {"view": "purchasing"})
            await changes.get()
            assert "search_products" in await names(client)

    asyncio.run(asyncio.wait_for(work(), 90))


def test_a_client_hears_of_what_another_program_did_while_nobody_held_the_store(demo_path):
    async def work():
        async with listening(demo_path, "legacy") as (client, changes):
            while address_file(demo_path).exists():  # noqa: ASYNC110 (another process removes it)
                await asyncio.sleep(0.05)
            await asyncio.to_thread(enclave, "call", "open_view", '{"view": "purchasing"}', "--store", demo_path)
            await changes.get()
            assert "search_products" in await names(client)

    asyncio.run(asyncio.wait_for(work(), 90))


def test_all_tools_keeps_the_list_fixed_and_an_absent_tool_says_why(demo_path):
    async def work():
        async with connected(demo_path, "--all-tools", mode="legacy") as client:
            assert not client.server_capabilities.tools.list_changed
            listed = await names(client)
            assert {"run_sql", "search_products", "answer_question"} <= set(listed)
            absent = (await client.call_tool("search_products", {"request": "belt"})).structured_content
            assert absent["code"] == "unknown_tool"
            assert "open_view" in absent["error"]
            await client.call_tool("open_view", {"view": "purchasing"})
            assert await names(client) == listed

    asyncio.run(work())


def test_a_client_carries_on_when_the_one_that_held_the_store_leaves(demo_path):
    async def work():
        async with connected(demo_path, name="Second") as second:
            async with connected(demo_path, name="First") as first:
                notes = (client.call_tool("add_note", {"markdown": "Hi."}) for client in (first, second) * 3)
                assert not any(result.is_error for result in await asyncio.gather(*notes))
            return (await second.call_tool("read_dashboard")).structured_content

    assert len(asyncio.run(work())["cards"]) == 6


def test_a_store_that_cannot_be_opened_is_a_plain_message(tmp_path):
    done = enclave("mcp", "--store", tmp_path / "missing.duckdb")
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.startswith("There is no store")


@pytest.mark.parametrize("mode", GENERATIONS)
def test_the_usual_jobs_are_prompts_and_arguments_may_come_as_json_text(demo_path, mode):
    async def work():
        async with connected(demo_path, mode=mode) as client:
            prompts = (await client.list_prompts()).prompts
            why = await client.get_prompt("why_did_it_change", {"period": "{last-week}"})
            reply = await client.call_tool("explain_change", {"period": "2025-03", "slice": '{"region": "EMEA"}'})
            return [each.name for each in prompts], why.messages[0].content.text, reply.structured_content

    listed, text, reply = asyncio.run(work())
    assert listed == ["week_in_review", "why_did_it_change", "plan_a_buy"]
    assert text.startswith("Why did revenue change in {last-week}?")
    assert reply["causes"][0]["slice"]["supplier"] == "Aurora Supply"
