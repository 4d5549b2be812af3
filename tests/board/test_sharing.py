import base64
import json
import zlib
from pathlib import Path

import pytest

from enclave.base.errors import EnclaveError
from enclave.board import boards, drawing, sharing

TABLE = {"kind": "table", "title": "People", "sql": "SELECT name FROM customers"}
FIRST_FORMAT = {"format": "enclave-board", "version": 1, "name": "Weekly", "cards": [TABLE]}


def link_to(data):
    return sharing.LINK + base64.urlsafe_b64encode(zlib.compress(data)).decode()


def board(**changes):
    return json.dumps(FIRST_FORMAT | changes).encode()


def test_a_deeply_nested_board_is_no_board():
    with pytest.raises(EnclaveError, match="board"):
        sharing.read_link(link_to(board(cards=[0]).replace(b"0", b"[" * 985 + b"]" * 985)))


def test_a_link_and_a_file_carry_the_same_definitions_and_no_results(agent, tmp_path):
    agent("add_table", title="People", sql=TABLE["sql"])
    agent("add_note", markdown="Größe 👍")
    agent("set_global_filter", where="region = 'North'")
    with agent.store.read() as db:
        whole, bare = sharing.pack(boards.current(db)), sharing.pack(boards.current(db), notes=False, with_filter=False)
    (tmp_path / "b.json").write_bytes(whole.encoded())
    wrapped = f"<{whole.link()[:40]}\n {whole.link()[40:]}>"
    assert sharing.read_link(wrapped) == sharing.read_file(tmp_path / "b.json") == whole
    assert json.loads(bare.encoded()) == FIRST_FORMAT | {"name": "My board"}
    assert all(text in sharing.preview(whole) for text in ("People", TABLE["sql"], "Größe 👍", "'North'"))


@pytest.mark.parametrize(
    ("link", "said"),
    [
        ("https://example.test", "not a shared Enclave board"),
        (link_to(board())[:-12], "incomplete"),
        (sharing.LINK + "ééé", "incomplete"),
        (link_to(b"\xff\x00"), "not a shared Enclave board"),
        (link_to(b"[" * 100_000), "not a shared Enclave board"),
        (link_to(b" " * 20_000_000), "at most 500 kB"),
        (link_to(board(version=3, layout="new")), "newer version"),
        (link_to(board(cards=[TABLE] * 101)), "`cards`"),
        (link_to(board(cards=[TABLE | {"span": 99}])), "`span`"),
        (link_to(board(cards=[TABLE | {"typed": []}])), "`typed`"),
        (link_to(board(cards=[{"kind": "note"}])), "needs some text"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_link_is_refused_with_its_cause(link, said):
    with pytest.raises(EnclaveError, match=said):
        sharing.read_link(link)


def test_the_manuals_example_opens_and_fits(agent):
    manual = (Path(__file__).parents[2] / "docs" / "boards.md").read_text(encoding="utf-8")
    shared = sharing.read_link(link_to(manual.split("```json")[1].split("```")[0].encode()))
    with agent.store.read() as db:
        assert sharing.fit(db, shared) == sharing.Fit(None, [None, None])


def test_a_shared_board_passes_the_guard_like_any_other(agent):
    unsafe = ["WITH d AS (DELETE FROM orders RETURNING *) SELECT * FROM d", "SELECT * FROM calls"]
    cards = [TABLE, *(TABLE | {"sql": sql} for sql in unsafe)]
    shared = sharing.read_link(link_to(board(name="My board", cards=cards, filter="true; DROP TABLE orders")))
    with agent.store.write() as db:
        fit = sharing.fit(db, shared)
        sharing.add(db, shared)
        added = boards.current(db)
    assert (bool(fit.filter), list(map(bool, fit.cards))) == (True, [False, True, True])
    assert (added.name, added.content.filter) == ("My board 2", "")
    for card in added.content.cards[1:]:
        with agent.store.read() as db, pytest.raises(EnclaveError) as refusal:
            drawing.draw(db, card, "")
        assert refusal.value.code == "refused"
