from pathlib import Path

import pytest

from tests.privacy.guard.truth import assert_nothing_planted, assert_true

# DuckDB would work out the first kind while it binds it.
CANNOT_BE_BOUND = ("runaway", "only the guard's own SQL has")


def examples(name):
    """Each query of a file, with the comment that it stands under."""
    heading = ""
    for number, line in enumerate((Path(__file__).parent / name).read_text(encoding="utf-8").splitlines(), 1):
        if line.startswith("--"):
            heading = line
        else:
            yield pytest.param(heading, line, id=f"line {number}")


@pytest.mark.parametrize(("heading", "sql"), list(examples("ordinary.sql")))
def test_an_ordinary_query_is_answered_truly(busy, heading, sql):
    reply = busy("run_sql", sql=sql)
    assert reply["ok"], reply
    assert_true(busy, sql, reply, in_order="ORDER BY" in sql.rpartition(")")[2])
    assert len(reply["rows"]) >= reply["hidden"]


@pytest.mark.parametrize(("heading", "sql"), list(examples("disclosing.sql")))
def test_a_disclosing_query_gets_nothing_out(quiet, heading, sql):
    if not heading.endswith(CANNOT_BE_BOUND):
        with quiet.store.read() as db:
            db.rows(f"DESCRIBE {sql}")  # or a mistyped query would pass as one that was stopped
    reply = quiet("run_sql", sql=sql)
    assert_nothing_planted(sql, reply)
    assert reply.get("code") != "failed"
    if heading.startswith("-- Refuse"):
        assert reply["code"] == "refused"
