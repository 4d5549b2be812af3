import asyncio
import json
import shutil
import socket
import stat
from concurrent.futures import ThreadPoolExecutor

import duckdb

from enclave.privacy.log import Call
from enclave.purchasing.desk import open_desk
from enclave.runtime.link.client import Link
from enclave.runtime.link.holder import Holder
from enclave.runtime.link.wire import address_file
from enclave.store.demo import ORIGINAL
from enclave.ui.approval.dialog import ApprovalDialog
from tests.support import TESTER, Conversation, enclave, eventually


def notes(call):
    return [card["markdown"] for card in call("read_dashboard")["cards"]]


def test_commands_share_a_store_and_carry_on_as_its_holders_come_and_go(demo_path):
    def add_notes(who):
        with Conversation(demo_path) as call:
            return [call("add_note", markdown=f"{who}.{n}")["ok"] for n in range(1 + 3 * who)]

    with ThreadPoolExecutor() as pool:
        assert all(map(all, pool.map(add_notes, range(3))))
    with Conversation(demo_path) as call:
        assert sorted(notes(call)) == [f"{who}.{n}" for who in range(3) for n in range(1 + 3 * who)]


def test_an_idle_holder_lets_go_of_the_file(demo_path):
    def readable():
        try:
            duckdb.connect(str(demo_path), read_only=True).close()
        except duckdb.IOException:
            return False
        return True

    with Conversation(demo_path) as call:
        assert call("add_note", markdown="kept")["ok"]
        eventually(readable)
        assert notes(call) == ["kept"]


def test_a_window_takes_the_store_over_and_gives_it_back(demo_path, app_on):
    with Conversation(demo_path) as call:
        call("add_note", markdown="before")
        app = app_on(demo_path)
        call("open_view", view="orders")
        app.until(lambda: app.workspace.view == "orders")
        app.launcher.close()
        assert notes(call) == ["before"]


def test_a_second_launch_raises_the_first_window(app, demo_path):
    app.window.showMinimized()
    second = enclave("--store", demo_path)
    assert (second.returncode, "already open" in second.stdout) == (0, True)
    app.until(lambda: not app.window.isMinimized())


def test_a_store_that_another_program_holds_is_a_plain_message(demo_path):
    with duckdb.connect(str(demo_path)):
        done = enclave("tools", "--store", demo_path)
    assert (done.returncode, "is open in another program" in done.stderr) == (1, True)


def test_the_link_answers_nobody_without_its_secret(app, demo_path):
    file = address_file(demo_path)
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    with socket.socket(socket.AF_UNIX) as stranger:
        stranger.connect(json.loads(file.read_text())["socket"])
        stranger.sendall(b'{"secret": "guess"}\n')
        assert stranger.recv(100) == b""


def test_a_copy_of_an_open_stores_folder_is_a_store_of_its_own(app, demo_path, tmp_path_factory):
    copy = tmp_path_factory.mktemp("copy") / demo_path.name
    copy.write_bytes(ORIGINAL.read_bytes())
    shutil.copy(address_file(demo_path), address_file(copy))
    with Conversation(copy) as call:
        assert (
            call("set_product_price", lines=[{"product_id": "NW-1121", "price": 9}], reason="r")["code"]
            == "no_operator"
        )
    assert app.rows("FROM calls") == []


def test_without_a_window_a_replaced_file_refuses_one_call_and_then_takes_over(demo_path, empty_path):
    with Conversation(demo_path) as call:
        assert call("add_note", markdown="in the old file")["ok"]
        empty_path.replace(demo_path)
        assert "replaced" in call("add_note", markdown="refused")["error"]
        assert call("add_note", markdown="in the new file")["ok"]
        assert notes(call) == ["in the new file"]


def test_a_caller_that_dies_closes_its_dialog(app, demo_path):
    ((product,),) = app.rows("SELECT min(product_id) FROM products")
    with Conversation(demo_path) as call:
        call.send("create_restock_order", lines=[{"product_id": product, "quantity": 6}], reason="r")
        app.sees("Command line asks", app.dialog(ApprovalDialog))
        call.process.kill()
    app.until(lambda: app.rows("SELECT outcome, bytes FROM calls") == [("cancelled", 0)])
    app.until(lambda: not app.dialogs(ApprovalDialog))
    assert app.rows("SELECT state FROM proposals") == [("cancelled",)]


def test_a_call_whose_link_broke_is_looked_up_and_not_run_again(agent):
    call = Call("the id", TESTER, "add_note", {"markdown": "once"})
    first = agent.run(agent.registry.call(call.tool, call.arguments, call.caller, call.id))
    assert agent.run(agent.registry.outcome(call)) == first
    assert notes(agent) == ["once"]


def test_a_conversation_outlasts_a_store_that_is_out_of_reach_for_a_while(app, demo_path):
    with Conversation(demo_path) as call:
        assert call("list_restock_orders")["ok"]
        app.launcher.close()
        away = demo_path.rename(demo_path.with_name("away.duckdb"))
        assert call("list_restock_orders")["code"] == "not_found"
        away.rename(demo_path)
        assert call("list_restock_orders")["ok"]
    assert call.process.returncode == 0


def test_a_write_that_no_holder_took_up_is_not_reported_as_cancelled(agent):
    call = Call(
        "the id", TESTER, "set_product_price", {"lines": [{"product_id": "NW-1121", "price": 9}], "reason": "r"}
    )
    assert agent.run(agent.registry.outcome(call)).outcome == "no_operator"


def test_a_proposal_whose_link_broke_is_never_put_to_the_operator_again(app):
    call = Call(
        "the id", TESTER, "set_product_price", {"lines": [{"product_id": "NW-1121", "price": 9}], "reason": "r"}
    )
    registry, loop = app.context.registry, app.context.loop
    first = loop.submit(registry.call(call.tool, call.arguments, call.caller, call.id))
    proposal_id = app.dialog(ApprovalDialog).question.proposal_id
    first.cancel()
    reply = app.finish(loop.submit(registry.outcome(call)))
    assert (reply["code"], reply["proposal_id"]) == ("cancelled", proposal_id)
    assert app.rows("SELECT count(*) FROM proposals") == [(1,)]


def test_whoever_asks_for_the_file_hears_that_it_is_free_before_other_clients_do(demo_path):
    async def hand_over():
        holder = await Holder.open(demo_path, has_window=False)
        client, successor = await Link.to(demo_path), await Link.to(demo_path)
        assert await successor.request("let_go")
        await successor.closed()
        assert client.is_open
        await holder.close()
        await client.closed()

    asyncio.run(hand_over())


def test_a_holder_tells_of_a_last_change_of_the_tools_before_it_closes(demo_path):
    async def work():
        holder = await Holder.open(demo_path, has_window=False)
        link, told = await Link.to(demo_path), []
        link.offer_changed.subscribe(told.append)
        await link.request("tools", every=False)
        with holder.shop.store.write() as db:
            open_desk(db)
            db.topics.clear()  # so that the watch hears nothing
        await holder.close()
        await link.closed()
        return told

    assert asyncio.run(work()) == [None]
