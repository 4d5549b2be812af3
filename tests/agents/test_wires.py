"""What holds for both wire formats, and what other servers than OpenAI's do differently."""

import json

import pytest

from enclave.agents.assistant import model_check
from enclave.agents.assistant.endpoint import PRESETS, Endpoint
from enclave.agents.assistant.history import Called
from enclave.base.errors import EnclaveError
from tests.agents.test_rounds import FAILURES, Chat, note
from tests.fake_chat import chunk
from tests.fake_model import FakeModel, Status, Stream, call, completed, message, outputs, reasoning, refusal

LLAMA_CPP = {"type": "exceed_context_size_error", "message": "The request is too large.", "n_ctx": 8192}


@pytest.fixture(params=["responses", "chat"])
def model(request):
    with FakeModel(request.param) as server:
        yield server


@pytest.fixture
def chat_model():
    with FakeModel("chat") as server:
        yield server


@pytest.fixture
def chat(agent, model):
    return Chat(agent, model.url)


def test_parallel_calls_are_each_run_once_and_answered_in_order(chat, model):
    calls = [
        call("get_product", query="Nimbus Charging Dock"),
        call("run_sql", sql="SELECT 7"),
        call("read_dashboard", ""),
    ]
    model.expect(
        completed(message("Looking at three things."), *calls), completed(message("Done.")), completed(message("Bye."))
    )
    assert chat("Look.").text == "Done."
    chat("Thanks.")
    product, figure, board = outputs(model.requests[-1])
    assert (product["name"], figure["rows"], board["ok"]) == ("Nimbus Charging Dock", [[7]], True)
    assert (len(chat.logged()), chat.conversation.tokens) == (3, 360)


def test_a_chat_server_fails_in_the_same_words_and_nothing_runs(agent, chat_model):
    chat = Chat(agent, chat_model.url)
    for name, (steps, words) in FAILURES.items():
        chat_model.expect(*steps)
        assert (
            words.replace("max output tokens", "ran out of room")
            in chat(None if chat.conversation.entries[1:] else "Note it.").message
        ), name
    assert chat.notes() == 0


def test_geminis_calls_keep_their_signatures_and_share_an_index(agent, chat_model):
    signature = {"extra_content": {"google": {"thought_signature": "sealed"}}}
    pieces = [
        {"index": 0, "id": "", "function": {"name": "run_sql", "arguments": json.dumps({"sql": f"SELECT {n}"})}}
        for n in (1, 2)
    ]
    events = [chunk({"reasoning_content": part}) for part in ("Think", "ing.")]
    events += [chunk({"tool_calls": [pieces[0] | signature]}), chunk({"tool_calls": [pieces[1]]}, "stop")]
    chat_model.expect(Stream(events), Status(400, [{"error": {"message": "Quota exceeded."}}]))
    assert "Quota exceeded" in Chat(agent, chat_model.url)("Count.").message
    said = chat_model.raw[1]["messages"][2]
    assert (said["reasoning_content"], said["tool_calls"][0]["extra_content"]) == (
        "Thinking.",
        signature["extra_content"],
    )
    assert [reply["rows"] for reply in outputs(chat_model.requests[1])] == [[[1]], [[2]]]


def test_reasoning_without_its_encrypted_content_is_not_replayed(agent):
    with FakeModel() as azure:
        azure.expect(completed(reasoning() | {"encrypted_content": None}, note()), completed(message("Done.")))
        Chat(agent, azure.url)("Note it.")
    assert [(item.get("type"), "id" in item) for item in azure.requests[1]["input"]] == [
        (None, False),
        ("function_call", False),
        ("function_call_output", False),
    ]


def read_much(model, times):
    model.expect(*(completed(call("run_sql", sql="SELECT * FROM offers")) for _ in range(times)))


def test_a_long_conversation_is_shortened_before_it_overflows(chat, model):
    read_much(model, 25)
    model.expect(completed(message("That is all.")))
    chat("Read on.")
    replies, kept = (
        outputs(model.requests[-1]),
        [each for each in chat.conversation.entries if isinstance(each, Called)],
    )
    assert sum(len(each.reply) for each in kept) > 90_000 > len(json.dumps(model.raw[-1]))
    assert ("left_out" in replies[0], replies[-1] == json.loads(kept[-1].reply)) == (True, True)


def test_an_overflow_is_tried_again_with_less_and_remembered(chat, model):
    model.expect(completed(message("Well. " * 3000)))
    chat("First question.")
    read_much(model, 1)
    model.expect(
        Status(400, {"error": LLAMA_CPP | {"n_ctx": 12_000}}), completed(message("Two.")), completed(message("Three."))
    )
    assert [chat(question).text for question in ("Second question.", "Third question.")] == ["Two.", "Three."]
    assert ["First question" in json.dumps(each) for each in model.raw] == [True, True, True, False, False]
    assert len(chat.logged()) == 1


@pytest.mark.parametrize(
    ("step", "size"),
    [(Status(400, {"error": LLAMA_CPP}), "8,192"), (completed(note(), input_tokens=2048), "2,048")],
    ids=["said", "silent"],
)
def test_a_context_that_is_too_small_is_noticed_with_the_way_to_raise_it(chat, model, step, size):
    model.expect(step)
    told = chat("Note it.").message
    assert (f"context of {size} tokens is too small" in told, "OLLAMA_CONTEXT_LENGTH" in told, chat.notes()) == (
        True,
        True,
        0,
    )


def test_a_trial_says_whether_the_model_can_call_a_tool(agent, model):
    endpoint = Endpoint(model.url, "small")
    model.expect(completed(call("run_sql", sql=model_check.SQL), note()), completed(message("42.")))
    assert agent.run(model_check.try_out(agent.registry, endpoint)).startswith("It works")
    assert [reply["rows"] for reply in outputs(model.requests[1])] == [[[42]]]
    for step, words in [
        (completed(message("42.")), "called no tool"),
        (completed(note()), "not as it was asked"),
        (refusal(401, "No."), "API key"),
    ]:
        model.expect(step)
        with pytest.raises(EnclaveError, match=words):
            agent.run(model_check.try_out(agent.registry, endpoint))
    assert agent("read_dashboard")["cards"] == []


@pytest.mark.parametrize(
    ("server", "name", "where"),
    [
        ("Ollama", "qwen3:8b", "on this computer"),
        ("Ollama", "gpt-oss:120b-cloud", "in Ollama's cloud"),
        ("Ollama", "glm-4.6:cloud", "in Ollama's cloud"),
        ("Anthropic", "any", "at api.anthropic.com"),
    ],
)
def test_only_a_model_that_runs_here_is_said_to(server, name, where):
    assert Endpoint(PRESETS[server], name).whereabouts == where
