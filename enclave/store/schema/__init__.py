"""The newest format's tables and views, as SQL scripts that run in the order of their names."""

from importlib import resources

from enclave.store.access import Writer
from enclave.store.forecast_error import above_forecast_sql

VIEWS = "29-views.sql"


def names() -> list[str]:
    return sorted(script.name for script in resources.files(__name__).iterdir() if script.name.endswith(".sql"))


def create(db: Writer, *scripts: str) -> None:
    for name in scripts:
        script = (resources.files(__name__) / name).read_text(encoding="utf-8")
        db.execute(script.replace("$above_forecast", above_forecast_sql("expected", "weeks")))
