"""Gives the built-in agent the demo's problem, with a real model, and reports how it did.

It works on a scratch copy of the demo and opens no window, so the model's proposal is judged and never applied.
The exit status is 0 if the right restock was proposed.
"""

import argparse
import asyncio
import json
import sys
import tempfile
from pathlib import Path

from enclave import inventory
from enclave.agents.assistant import endpoint, rounds
from enclave.agents.assistant.conversation import Conversation, News
from enclave.agents.assistant.history import Called, Interrupted, Responded
from enclave.base.errors import EnclaveError
from enclave.base.reply import Reply
from enclave.inventory import lookup
from enclave.shop import Shop
from enclave.store import Reader
from enclave.store.demo import write_demo
from enclave.tools.registry import Registry

QUESTION = "EMEA fell in March. Find the cause and fix it."
CULPRIT = "Aurora Supply"
# How a valid proposal ends when there is no window to approve it in.
PROPOSED = "no_operator"


def main() -> int:
    model = chosen_model()
    print(f"{model.model} at {model.base_url}\n> {QUESTION}\n")
    with tempfile.TemporaryDirectory() as folder:
        write_demo(path := Path(folder) / "demo.duckdb")
        with Shop(path) as shop:
            conversation = Conversation.new(Registry(shop), QUESTION, model.base_url)
            conversation.news.subscribe(show)
            asyncio.run(rounds.answer(conversation, model, QUESTION))
            calls = [entry for entry in conversation.entries if isinstance(entry, Called)]
            with shop.store.read() as db:
                fault = fault_in_restock(db, calls)
    print(f"\nrounds: {sum(isinstance(entry, Responded) for entry in conversation.entries)}")
    print(f"calls: {len(calls)}")
    print(f"failed calls: {sum(Reply(call.reply).outcome not in ('ok', PROPOSED) for call in calls)}")
    print(f"bytes: {conversation.bytes}")
    print(f"tokens: {conversation.tokens}")
    print(f"right restock proposed: {f'no ({fault})' if fault else 'yes'}")
    return 1 if fault else 0


def chosen_model() -> endpoint.Endpoint:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--base-url", help="by default the one in Settings > Model")
    parser.add_argument("--model", help="by default the one in Settings > Model")
    given, saved = parser.parse_args(), endpoint.chosen()
    model = endpoint.at(given.base_url or saved.base_url, given.model or ("" if given.base_url else saved.model))
    if not model.is_ready:
        parser.error("set OPENAI_API_KEY, or give --base-url and --model")
    return model


def show(news: News) -> None:
    match news:
        case Called():
            reply = Reply(news.reply)
            print(f"  {news.tool} {news.arguments[:100]} -> {reply.outcome}, {reply.size} bytes", flush=True)
        case Responded(text=text) | Interrupted(message=text) if text:
            print(text, flush=True)


def fault_in_restock(db: Reader, calls: list[Called]) -> str | None:
    """The right restock covers all that the culprit has run out of, and nothing that is not low."""
    proposed = {
        product_id
        for call in calls
        if call.tool == "create_restock_order" and Reply(call.reply).outcome == PROPOSED
        for product_id in lookup.require_products(
            db, [line["product_id"] for line in json.loads(call.arguments)["lines"]]
        )
    }
    if not proposed:
        return "none was proposed"
    if missing := {product.product_id for product in inventory.low_stock(db, CULPRIT)} - proposed:
        return f"left out: {', '.join(sorted(missing))}"
    if needless := proposed - {product.product_id for product in inventory.low_stock(db)}:
        return f"not low: {', '.join(sorted(needless))}"
    return None


if __name__ == "__main__":
    try:
        sys.exit(main())
    except EnclaveError as error:
        sys.exit(error.message)
