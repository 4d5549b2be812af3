"""Compiles UNION, INTERSECT and EXCEPT.

DuckDB would compare the masks too, and take equal rows for different ones. So where there are masks, each operation
becomes a UNION ALL, followed by a GROUP BY if rows must be compared. The grouping pools the masks.
"""

from dataclasses import replace

from enclave.base.errors import EnclaveError
from enclave.privacy.guard import units
from enclave.privacy.guard.grouping import Grouping
from enclave.privacy.guard.relations import GuardedColumn, Query
from enclave.privacy.guard.scope import Job
from enclave.privacy.guard.values import NO_MASK, NULL, Masks, Value, common_id, merged
from enclave.privacy.sql.tree import Node, fold, refusal


def compile_set_operation(node: Node, branches: list[Query], job: Job) -> Query:
    kind, keeps_repeats = node["setop_type"], node["setop_all"]
    if kind == "UNION_BY_NAME":
        kind, branches = "UNION", _aligned(branches)
    if len({len(branch.columns) for branch in branches}) > 1:
        raise EnclaveError(f"Each side of {kind} must have the same number of columns.")
    if not any(branch.all_masks for branch in branches):
        return _stacked(branches, f"{kind}{' ALL' * keeps_repeats}", job)
    if keeps_repeats and kind != "UNION":
        raise refusal(f"{kind} ALL is not available on orders or customers. Use {kind}, or compare counts.")
    if kind == "UNION":
        rows = _stacked(branches, "UNION ALL", job)
        return rows if keeps_repeats else _grouped(rows, len(rows.columns), "", job)
    # Each side keeps masks of its own. If they were pooled, a large side would cover for a side with one customer.
    numbered = [replace(b, columns=(*b.columns, GuardedColumn("", Value(str(n))))) for n, b in enumerate(branches)]
    rows = _stacked(numbered, "UNION ALL", job, apart=True)
    side = rows.values[-1].sql
    test = f"count(DISTINCT {side}) = {len(branches)}" if kind == "INTERSECT" else f"max({side}) = 0"
    return _grouped(rows, len(rows.columns) - 1, f" HAVING {test}", job)


def _aligned(branches: list[Query]) -> list[Query]:
    """For UNION BY NAME: gives all branches the same columns in the same order, with NULL for missing ones."""
    names = {fold(column.name): column.name for branch in reversed(branches) for column in branch.columns}
    order = dict.fromkeys(fold(column.name) for branch in branches for column in branch.columns)

    def aligned(branch: Query) -> Query:
        values = {fold(column.name): column.value for column in branch.columns}
        return replace(branch, columns=tuple(GuardedColumn(names[key], values.get(key, NULL)) for key in order))

    return list(map(aligned, branches))


def _stacked(branches: list[Query], operator: str, job: Job, apart: bool = False) -> Query:
    """Joins the branches with `operator`. With `apart`, different branches' masks never share a column."""
    alias = job.alias()
    # Each slot is one column of the result: an expression for each branch.
    slots = list(zip(*([value.sql for value in branch.values] for branch in branches), strict=True))

    def stack(masks: list[Masks]) -> Masks:
        if apart:
            wanted = [
                tuple(m if n == side else NO_MASK for n in range(len(masks)))
                for side, own in enumerate(masks)
                for m in own
            ]
        else:
            wanted = [tuple(own[n] if n < len(own) else NO_MASK for own in masks) for n in range(max(map(len, masks)))]
        slots.extend(slot for slot in dict.fromkeys(wanted) if slot not in slots)
        return tuple(f"{alias}.c{slots.index(slot)}" for slot in wanted)

    columns = []
    for n, column in enumerate(branches[0].columns):
        values = [branch.values[n] for branch in branches]
        masks, origins = stack([value.masks for value in values]), merged("", values).origins
        stacked = Value(f"{alias}.c{n}", masks, origins, frozenset({alias}), common_id(values))
        columns.append(
            GuardedColumn(column.name, replace(stacked, unit=units.either([value.unit for value in values])))
        )
    masks = stack([branch.masks for branch in branches])
    sql = f" {operator} ".join(f"({branch.select(slot[n] for slot in slots)})" for n, branch in enumerate(branches))
    personal = [branch for branch in branches if branch.personal]
    tied = bool(personal) and all(branch.tied for branch in personal)
    return Query(tuple(columns), f" FROM ({sql}) AS {alias}", masks, bool(personal), tied)


def _grouped(rows: Query, width: int, having: str, job: Job) -> Query:
    """Groups by the first `width` columns."""
    grouping = Grouping(job.alias(), rows.values[:width])
    columns = tuple(GuardedColumn(column.name, grouping.shared(column.value)) for column in rows.columns[:width])
    masks = grouping.pooled(rows.masks)
    return Query(columns, grouping.sql(rows.body, having=having), masks, grouping.personal, rows.tied)
