"""Describes an import to the operator, and picks the name and path of a new shop."""

import re
from pathlib import Path

from enclave.base import exporting, formats, home
from enclave.importing.choices import Kind
from enclave.importing.columns.layouts import Layout
from enclave.importing.log import count_rows
from enclave.importing.rows import grouping
from enclave.importing.session import Import, Plan
from enclave.ingest.comparing import Comparison
from enclave.ingest.decisions import Note
from enclave.ingest.totals import Facts
from enclave.inventory import not_goods

_DIFFERENCES_LISTED = 100
_SKIPPED_LISTED = 20

KIND_LABELS: dict[Kind, str] = {
    "orders": "Orders",
    "products": "Products and stock",
    "customers": "Customers",
    "offers": "A supplier's price list",
    "suppliers": "Suppliers",
    "lookup": "A table that others refer to",
    "returns": "Returns",
    "unused": "Not used",
}


def described(layout: Layout) -> str:
    return layout.platform.name or KIND_LABELS[layout.kind]


def summary(job: Import, plan: Plan, *, in_full: bool = False) -> str:
    """What the files hold, and what they change."""
    if not (comparison := plan.comparison):
        return "Nothing was changed: the store has had these files before."
    tables = [
        f"{formats.several([each.table.name for each in group], 'file')}: {described(group[0])}"
        for group in grouping.alike(job.layouts)
        if group[0].kind != "unused"
    ]
    listed = [f"{what}: {change}" for what, change in listed_differences(comparison, in_full=in_full)]
    facts = map(_aligned, (plan.row_counts, comparison.totals.facts(), comparison.facts()))
    blocks = [tables, *facts, listed, _about_charges(plan, "Products, in Enclave's window")]
    return "\n\n".join("\n".join(block) for block in blocks if block)


def listed_differences(comparison: Comparison, *, in_full: bool = False) -> Facts:
    """Each figure that is replaced. With `in_full`, also those that were empty before, and without a limit."""
    every = [each for each in comparison.differences if in_full or each.work or each.before is not None]
    listed = [
        (f"{each.label} of {formats.shown(each.name)}", each.change(comparison.totals.currency))
        for each in (every if in_full else every[:_DIFFERENCES_LISTED])
    ]
    more = len(every) - len(listed)
    return (*listed, *[(f"And {formats.number(more)} more", "--dry-run lists them all without importing")] * (more > 0))


def _aligned(facts: Facts) -> list[str]:
    return [f"{label:<32}{value}" for label, value in facts]


def _about_charges(plan: Plan, where: str) -> list[str]:
    if not (plan.comparison and (names := plan.comparison.charges)):
        return []
    return [f"{not_goods.doubt(names)} You can review that in {where}."]


def window_notes(plan: Plan) -> list[Note]:
    """For the wizard and the approval dialog, which show the first few."""
    skipped = Note(f"{formats.counted(count_rows(plan.skipped), 'row')} will be skipped as unreadable.")
    return [*([skipped] if plan.skipped else []), *plan.notes, *map(Note, _about_charges(plan, "Products"))]


def warnings(plan: Plan) -> list[str]:
    """For the command line. A long list of skipped rows goes to a file."""
    lines = list(map(str, plan.notes))
    if plan.skipped:
        lines.append(f"Skipped {formats.counted(count_rows(plan.skipped), 'row')}:")
        lines += [f"  {row}" for row in plan.skipped[:_SKIPPED_LISTED]]
    if len(plan.skipped) > _SKIPPED_LISTED:
        save(path := home.folder() / "skipped-rows.txt", "".join(f"{row}\n" for row in plan.skipped))
        lines.append(f"  All of them are listed in {path}")
    return lines


def save(path: Path, text: str) -> None:
    with exporting.replacing(path) as draft:
        draft.write_text(text, encoding="utf-8")


def shop_name(store: Path) -> str:
    """ "corner-shop.duckdb" is Corner Shop."""
    return " ".join(word[0].upper() + word[1:] for word in re.findall(r"[^\s_-]+", store.stem)) or "My shop"


def free_store_path(name: str) -> Path:
    """A place in the user's folder for a new shop of this name."""
    stem = re.sub(r"\W+", "-", name.lower()).strip("-")[:60] or "shop"
    paths = (home.folder() / f"{stem}{f'-{n}' if n > 1 else ''}.duckdb" for n in range(1, 10_000))
    return next(path for path in paths if not path.exists())
