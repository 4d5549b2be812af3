"""What an import did, in words, and where a new shop goes."""

import re
from pathlib import Path

from enclave.base import formats, home
from enclave.base.errors import EnclaveError
from enclave.importing.choices import Kind
from enclave.importing.layouts import Layout
from enclave.importing.plan import Plan
from enclave.importing.session import Import

KIND_LABELS: dict[Kind, str] = {
    "orders": "Orders",
    "products": "Products and stock",
    "customers": "Customers",
    "offers": "A supplier's price list",
    "suppliers": "Suppliers",
    "categories": "Categories",
    "returns": "Returns",
    "unused": "Not used",
}


def described(layout: Layout) -> str:
    return layout.platform.name if layout.platform else KIND_LABELS[layout.kind]


def summary(job: Import, plan: Plan) -> str:
    if plan.rows is None:
        return "Nothing was changed: the store has had these files before."
    tables = [f"{layout.table.name}: {described(layout)}" for layout in job.layouts if layout.kind != "unused"]
    return "\n".join([*tables, "", *(f"{label:<26}{value}" for label, value in plan.totals.facts())])


def warnings(plan: Plan) -> list[str]:
    skipped = [f"Skipped {formats.counted(len({(row.table, row.line) for row in plan.skipped}), 'row')}:"]
    return [*plan.notes, *(skipped + [f"  {row}" for row in plan.skipped] if plan.skipped else [])]


def save(path: Path, text: str) -> None:
    try:
        path.write_text(text, encoding="utf-8")
    except OSError as error:
        raise EnclaveError(f"{path} cannot be written: {error.strerror}.", "failed") from error


def shop_name(store: Path) -> str:
    """ "corner-shop.duckdb" is Corner Shop."""
    return " ".join(word[0].upper() + word[1:] for word in re.findall(r"[^\s_-]+", store.stem)) or "My shop"


def free_store_path(name: str) -> Path:
    """A place in the user's folder for a new shop of this name."""
    stem = re.sub(r"\W+", "-", name.lower()).strip("-")[:60] or "shop"
    paths = (home.folder() / f"{stem}{f'-{n}' if n > 1 else ''}.duckdb" for n in range(1, 10_000))
    return next(path for path in paths if not path.exists())
