"""The places where a shop keeps stock."""

from enclave.base.errors import EnclaveError
from enclave.store.access import Reader, Topic, Writer

MAIN = 0


def names(db: Reader) -> dict[int, str]:
    """The locations' names by id, the main one first."""
    return dict(db.rows("SELECT location_id, location FROM named_locations ORDER BY location_id"))


def find(db: Reader, name: str) -> int | None:
    """The id of the location with this name, ignoring letter case."""
    found: int | None = db.value("SELECT location_id FROM named_locations WHERE lower(location) = lower(?)", [name])
    return found


def find_or_add(db: Writer, name: str) -> int:
    if not (name := " ".join(name.split())):
        raise EnclaveError("A location needs a name.")
    if (found := find(db, name)) is not None:
        return found
    db.announce(Topic.PRODUCTS)
    return int(
        db.value("INSERT INTO locations SELECT max(location_id) + 1, ? FROM locations RETURNING location_id", [name])
    )
