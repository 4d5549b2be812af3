import asyncio
import json
import socket
import threading

import pytest

from enclave.agents.assistant import history, rounds
from enclave.agents.assistant.conversation import BUILT_IN, Calling, Conversation, Typed
from enclave.agents.assistant.endpoint import Endpoint
from enclave.agents.assistant.history import Called, Interrupted, Responded
from enclave.agents.instructions import INSTRUCTIONS
from enclave.privacy import log
from tests.fake_model import (
    FakeModel,
    Status,
    Stream,
    call,
    completed,
    events_of,
    message,
    outputs,
    reasoning,
    refusal,
)

KEY = "sk-test-0123456789"


@pytest.fixture
def model():
    with FakeModel() as server:
        yield server


class Chat:
    def __init__(self, agent, url):
        self.agent = agent
        self.endpoint = Endpoint(url, "small", KEY)
        self.conversation = Conversation.new(agent.registry, "A question", url)

    def __call__(self, question=None):
        self.agent.run(rounds.answer(self.conversation, self.endpoint, question))
        return self.conversation.entries[-1]

    def restart(self, agent):
        with agent.store.read() as db:
            (heading,) = history.headings(db)
            entries = history.entries(db, heading.conversation_id)
        self.agent, self.conversation = agent, Conversation(agent.registry, heading.conversation_id, entries)

    def notes(self):
        return len(self.agent("read_dashboard")["cards"])

    def logged(self):
        with self.agent.store.read() as db:
            return db.rows("SELECT tool, reply FROM calls WHERE caller = ? ORDER BY called_at", [BUILT_IN.name])


@pytest.fixture
def chat(agent, model):
    return Chat(agent, model.url)


def note():
    return call("add_note", markdown="Once.")


def test_streams_an_answer_and_counts_its_tokens(chat, model):
    news = []
    chat.conversation.news.subscribe(news.append)
    model.expect(completed(message("Revenue is **up** on last month.")))

    assert chat("How are we doing?").text == "Revenue is **up** on last month."
    typed = [item.text for item in news if isinstance(item, Typed)]
    assert len(typed) > 1
    assert "".join(typed) == "Revenue is **up** on last month."
    assert chat.conversation.tokens == 120
    assert model.authorizations == [f"Bearer {KEY}"]


def test_the_model_gets_the_question_its_own_items_and_the_logged_replies_and_nothing_else(chat, model):
    said = [reasoning(), message("Looking."), call("list_low_stock"), call("get_schema"), call("no_such_tool")]
    model.expect(completed(*said), completed(message("Done.")))

    chat("What is low?")

    request = model.requests[1]
    assert request["instructions"] == INSTRUCTIONS
    assert request["input"][:6] == [{"role": "user", "content": "What is low?"}, *said]
    assert [item["output"] for item in request["input"][6:]] == [reply for _, reply in chat.logged()]
    assert [reply["ok"] for reply in outputs(request)] == [True, True, False]
    with chat.agent.store.read() as db:
        assert chat.conversation.bytes == log.meter(db).bytes


def test_the_tool_list_is_read_afresh_every_round(chat, model):
    model.expect(completed(call("open_view", view="purchasing")), completed(message("The desk is open.")))

    chat("Open the desk.")

    before, after = ({tool["name"] for tool in request["tools"]} for request in model.requests)
    assert "search_products" in after - before


def test_asks_for_a_conclusion_at_the_round_limit(chat, model):
    model.expect(*(completed(call("list_restock_orders")) for _ in range(30)), completed(message("In short: no.")))

    assert chat("Keep looking.").text == "In short: no."
    assert [request["tool_choice"] for request in model.requests] == ["auto"] * 30 + ["none"]
    assert "Conclude" in model.requests[-1]["input"][-1]["content"]


def test_a_call_after_the_round_limit_is_not_run(chat, model, monkeypatch):
    monkeypatch.setattr(rounds, "MAX_ROUNDS", 1)
    model.expect(completed(call("list_restock_orders")), completed(note()), completed(message("Sorry.")))

    assert "had not finished" in chat("Keep looking.").message
    chat()

    assert outputs(model.requests[-1])[-1]["code"] == "cancelled"
    assert chat.notes() == 0


def ending(event):
    return [Stream([*events_of(note()), event])]


FAILURES = {
    "wrong key": ([refusal(401, f"Incorrect API key provided: {KEY}.")], "did not accept the API key"),
    "rate limit": ([refusal(429, "Slow down.")] * 3, "rate limit"),
    "no credit": ([refusal(429, "Quota.", "insufficient_quota")] * 3, "no credit left"),
    "too long": ([refusal(400, "Too long.", "context_length_exceeded")], "Start a new one"),
    "unknown model": ([refusal(404, "No model 'small'.")], "No model 'small'"),
    "server error": ([refusal(500, f"Broke on {KEY}.")] * 3, "error 500"),
    "redirect": ([Status(307, headers={"Location": "/v1/elsewhere"})], "error 307"),
    "cut connection": ([Stream(list(events_of(note())), cut=True)], "cut off"),
    "stream that just ends": ([Stream(list(events_of(note())))], "cut off"),
    "failed": (ending({"type": "response.failed", "response": {"error": {"message": "Overloaded."}}}), "Overloaded"),
    "error event": (ending({"type": "error", "code": "server_error", "message": "It broke."}), "It broke"),
    "nested error event": (ending({"type": "error", "error": {"message": "It broke."}}), "It broke"),
    "incomplete": (
        ending({"type": "response.incomplete", "response": {"incomplete_details": {"reason": "max_output_tokens"}}}),
        "max output tokens",
    ),
    "garbled event": (ending(b"data: {oops\n\n"), "not the Responses API"),
    "empty": ([completed()], "empty"),
    "call without a name": ([completed({"type": "function_call", "call_id": "c", "arguments": "{}"})], "be read"),
}


@pytest.mark.parametrize(("steps", "words"), FAILURES.values(), ids=FAILURES)
def test_a_failure_is_told_plainly_runs_nothing_and_its_retry_repeats_nothing(chat, model, steps, words):
    model.expect(completed(note()), *steps)

    failure = chat("Write it down.")

    assert words in failure.message
    assert KEY not in failure.message
    assert chat.notes() == 1
    model.expect(completed(message("Written.")))
    assert chat().text == "Written."
    assert model.requests[-1]["input"] == model.requests[1]["input"]
    assert chat.notes() == 1


def test_no_network_is_told_plainly(agent):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        chat = Chat(agent, f"http://127.0.0.1:{silent.getsockname()[1]}/v1")
        assert "cannot reach 127.0.0.1" in chat("Hello?").message


@pytest.mark.parametrize(
    "arguments",
    ['{"markdown": "unfinished', "[1, 2]", "[" * 5000, '{"markdown": ' + "[" * 900 + "]" * 900 + "}"],
    ids=["unfinished", "a list", "too deep to read", "too deep to use"],
)
def test_malformed_arguments_are_answered_and_logged_without_running(chat, model, arguments):
    model.expect(completed(call("add_note", arguments)), completed(message("Oops.")))

    chat("Write it down.")

    _, replayed, _ = model.requests[1]["input"]
    assert json.loads(replayed["arguments"]) == {}
    assert outputs(model.requests[1])[0]["code"] == "invalid"
    assert len(chat.logged()) == 1
    assert chat.notes() == 0


def test_a_server_may_leave_out_item_ids_usage_and_item_events(chat, model):
    bare = {"type": "function_call", "call_id": "0", "name": "list_low_stock", "arguments": ""}
    only_the_end = Stream([{"type": "response.completed", "response": {"output": [bare]}}])
    model.expect(only_the_end, only_the_end, completed(message("Seven.")))

    assert chat("What is low?").text == "Seven."
    assert [reply["ok"] for reply in outputs(model.requests[-1])] == [True, True]


def stop_at(chat, kind, question):
    async def run():
        working = asyncio.create_task(rounds.answer(chat.conversation, chat.endpoint, question))
        unsubscribe = chat.conversation.news.subscribe(
            lambda news: isinstance(news, kind) and unsubscribe() and working.cancel()
        )
        await asyncio.wait([working])

    chat.agent.run(run())


def test_stopping_in_the_middle_of_a_stream_runs_nothing(chat, model):
    go_on = threading.Event()
    *start, end = completed(message("I will write it down."), note()).events
    model.expect(Stream([*start, go_on, end]))

    stop_at(chat, Typed, "Write it down.")
    go_on.set()

    assert chat.conversation.entries[-1] == Interrupted(message="Stopped.", by_operator=True)
    assert chat.notes() == 0


def test_calls_that_a_stop_left_open_are_answered_and_never_run(chat, model):
    model.expect(completed(note(), note()), completed(message("Understood.")))

    stop_at(chat, Called, "Write it twice.")
    chat("Once will do.")

    assert [reply.get("code") for reply in outputs(model.requests[1])] == [None, "cancelled"]
    assert chat.notes() == 1


def test_after_a_crash_the_log_tells_what_became_of_a_call(chat, model, agent_on, demo_path):
    model.expect(completed(note()), completed(message("Written.")), completed(message("It was written.")))
    chat("Write it down.")
    with chat.agent.store.write() as db:
        db.execute("DELETE FROM conversation_entries WHERE position > 2")  # as if killed before the reply was saved
    chat.agent.shop.close()

    chat.restart(agent_on(demo_path))
    chat()

    assert model.requests[2]["input"] == model.requests[1]["input"]
    assert chat.notes() == 1


def test_a_conversation_survives_a_restart_and_holds_no_key(chat, model, agent_on, demo_path):
    model.expect(completed(reasoning(), call("get_schema")), completed(message("Hello.")), completed(message("Yes.")))
    chat("Hi.")
    entries = chat.conversation.entries
    chat.agent.shop.close()
    assert KEY.encode() not in demo_path.read_bytes()

    chat.restart(agent_on(demo_path))

    assert chat.conversation.entries == entries
    chat("Still there?")
    assert model.requests[2]["input"][:4] == model.requests[1]["input"]


def test_entries_that_the_store_lacks_are_saved_with_the_next_one(chat, model):
    model.expect(completed(message("Hello.")), completed(message("Yes.")))
    chat("Hi.")
    with chat.agent.store.write() as db:
        history.delete(db, chat.conversation.id)

    chat("Still there?")

    with chat.agent.store.read() as db:
        assert history.entries(db, chat.conversation.id) == chat.conversation.entries


def test_another_model_is_not_sent_reasoning_that_it_cannot_read(chat, model):
    model.expect(completed(reasoning(), message("Hello.")), completed(message("Yes.")))
    chat("Hi.")
    chat.endpoint = Endpoint(model.url, "large", KEY)

    chat("Still there?")

    assert [(item.get("role"), item.get("id")) for item in model.requests[1]["input"]] == [
        ("user", None),
        ("assistant", None),
        ("user", None),
    ]


def test_a_conversation_is_never_replayed_to_another_server(chat, model):
    model.expect(completed(message("Hello.")))
    chat("Hi.")
    with FakeModel() as other:
        chat.endpoint = Endpoint(other.url, "small")
        assert "is not sent there" in chat("Still there?").message


def test_a_stopped_agent_makes_no_more_calls_until_the_operator_starts_it_again(chat, model):
    approvals = chat.agent.shop.approvals
    unsubscribe = chat.conversation.news.subscribe(
        lambda news: isinstance(news, Calling) and unsubscribe() and approvals.stop(BUILT_IN.name)
    )
    model.expect(completed(note(), note()))

    assert chat("Write it twice.").by_operator
    assert len(chat.logged()) == 1

    model.expect(completed(note()), completed(message("Written.")))
    assert isinstance(chat("Go on."), Responded)
    assert chat.notes() == 1
