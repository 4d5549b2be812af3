import pytest

from enclave.base.callers import OPERATOR
from enclave.base.errors import EnclaveError
from enclave.board import boards, editing
from tests.support import TESTER


@pytest.fixture
def db(store):
    with store.write() as db:
        yield db


def write(db, text, caller=OPERATOR):
    editing.add_card(db, caller, "note", {"markdown": text})


def notes(db):
    return [card.markdown for card in boards.current(db).content.cards]


def test_redo_makes_a_change_again_until_another_is_made(db):
    write(db, "a")
    write(db, "b")
    boards.undo(db, OPERATOR)
    boards.redo(db)
    assert notes(db) == ["a", "b"]
    boards.undo(db, OPERATOR)
    write(db, "c")
    assert (notes(db), boards.current(db).redoable) == (["a", "c"], None)
    boards.undo(db, OPERATOR)
    boards.undo(db, OPERATOR)
    assert (notes(db), boards.current(db).undoable) == ([], None)


def test_an_agent_cannot_erase_the_operators_work_by_undoing_it(db):
    write(db, "mine")
    boards.undo(db, TESTER)
    write(db, "the agent's", TESTER)
    assert notes(db) == ["the agent's"]
    boards.undo(db, OPERATOR)
    boards.undo(db, OPERATOR)
    assert notes(db) == ["mine"]


def test_a_change_that_changes_nothing_is_no_step(db):
    write(db, "a")
    editing.update_card(db, OPERATOR, "c1", {}, position=5)
    editing.set_filter(db, OPERATOR, " ")
    assert boards.current(db).undoable == "add a note"


def test_undo_stops_at_the_oldest_step_kept_and_not_at_an_empty_board(db, monkeypatch):
    monkeypatch.setattr(boards, "STEPS_KEPT", 2)
    for text in "abcde":
        write(db, text)
    while boards.current(db).undoable:
        boards.undo(db, OPERATOR)
    assert notes(db) == ["a", "b", "c"]


def test_each_board_has_its_own_cards_and_history(db):
    write(db, "first")
    boards.create(db, "Weekly")
    assert (notes(db), boards.current(db).undoable) == ([], None)
    with pytest.raises(EnclaveError, match="no card"):
        editing.remove_card(db, TESTER, "c1")
    with pytest.raises(EnclaveError, match="already a board"):
        boards.rename(db, " my BOARD ")
    boards.delete(db)
    assert notes(db) == ["first"]
    boards.delete(db)
    assert (boards.current(db).name, notes(db)) == ("My board", [])
