"""The newest format's tables and views, as SQL scripts that run in the order of their names."""

from importlib import resources

from enclave.store.access import Writer

VIEWS = "29-views.sql"


def names() -> list[str]:
    return sorted(script.name for script in resources.files(__name__).iterdir() if script.name.endswith(".sql"))


def create(db: Writer, *scripts: str) -> None:
    for name in scripts:
        db.execute((resources.files(__name__) / name).read_text(encoding="utf-8"))
