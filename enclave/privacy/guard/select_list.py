"""The items of a select list, with its stars expanded.

An item is compiled only when it is used, since GROUP BY may need it for the rows, and the result for the groups.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from enclave.base.errors import EnclaveError
from enclave.privacy.guard.expressions import expression, is_aggregate
from enclave.privacy.guard.relations import GuardedColumn
from enclave.privacy.guard.scope import FromClause, SelectScope
from enclave.privacy.guard.values import Value
from enclave.privacy.sql import tree
from enclave.privacy.sql.tree import Node, fold, refusal


@dataclass
class SelectItem:
    name: str
    # The expression as it was written, or a column that a star expanded to.
    source: Node | Value
    # Earlier items, by alias. They are all that this one may refer to.
    earlier: "dict[str, SelectItem]" = field(default_factory=dict)
    _compiled: dict[bool, Value] = field(default_factory=dict)

    def value(self, scope: SelectScope) -> Value:
        """The compiled item. It is cached, once for rows and once for groups.

        Compiling a subquery again would give it other table names, and it would no longer be recognised as a grouping
        key.
        """
        grouping = scope.grouping
        if bool(grouping) not in self._compiled:
            key = self.source if isinstance(self.source, Value) else self._compiled.get(False)
            if grouping and key and key.sql in grouping.keys:
                value = grouping.shared(key)
            elif isinstance(self.source, Value):
                value = self.source
            else:
                value = expression(self.source, replace(scope, aliases=lookup(self.earlier), prefers_aliases=False))
            self._compiled[bool(grouping)] = value
        return self._compiled[bool(grouping)]

    def aggregates(self, rows: FromClause) -> bool:
        return isinstance(self.source, dict) and aggregates(self.source, rows, self.earlier)


def items_of(nodes: list[Node], rows: FromClause) -> list[SelectItem]:
    items: list[SelectItem] = []
    for node in nodes:
        if node["class"] == "STAR" and not node["columns"]:
            items += expand_star(node, rows)
        else:
            items.append(SelectItem(node["alias"] or _default_name(node, rows), node, aliases_of(items)))
    return items


def aliases_of(items: list[SelectItem]) -> dict[str, SelectItem]:
    return {fold(item.name): item for item in items if isinstance(item.source, dict) and item.source["alias"]}


def lookup(aliases: dict[str, SelectItem]) -> dict[str, Callable[[SelectScope], Value]]:
    return {name: item.value for name, item in aliases.items()}


def aggregates(node: Node, rows: FromClause, aliases: dict[str, SelectItem]) -> bool:
    """Whether an expression contains an aggregate, directly or through an alias. Those of subqueries do not count."""
    pending, seen = [(node, aliases)], set()
    while pending:
        node, aliases = pending.pop()
        for part in tree.walk(node, lambda part: "node" not in part):
            if is_aggregate(part):
                return True
            path = part.get("column_names", ())
            item = aliases.get(fold(path[0])) if len(path) == 1 else None
            if item and id(item) not in seen and isinstance(item.source, dict) and not rows.find(path):
                seen.add(id(item))
                pending.append((item.source, item.earlier))
    return False


def expand_star(star: Node, rows: FromClause) -> list[SelectItem]:
    """The items that a star expands to, after its EXCLUDE, REPLACE and RENAME."""
    if star["expr"]:
        raise refusal("COLUMNS with a pattern is not available. Name each column.")
    tables = rows.called(star["relation_name"])
    columns = [column for table in tables for column in table.columns] if star["relation_name"] else rows.columns
    dropped = [rows.find([entry["table"], entry["column"]]) for entry in star["qualified_exclude_list"]]
    excluded = set(map(fold, star["exclude_list"]))
    replaced = {fold(entry["key"]): entry["value"] for entry in star["replace_list"]}
    renamed = {fold(entry["key"]["column"]): entry["value"] for entry in star["rename_list"]}
    known = {fold(column.name) for column in columns}.union(*(table.withheld for table in rows.tables))
    if unknown := sorted((excluded | set(replaced) | set(renamed)) - known):
        raise rows.unknown(unknown[:1])

    def item(column: GuardedColumn) -> SelectItem:
        return SelectItem(renamed.get(fold(column.name), column.name), replaced.get(fold(column.name), column.value))

    items = [item(column) for column in columns if fold(column.name) not in excluded and column.value not in dropped]
    if not items:
        raise EnclaveError("That * stands for no column. Check the table's name or alias.")
    return items


def _default_name(node: Node, rows: FromClause) -> str:
    if node["class"] != "COLUMN_REF":
        return tree.render_expression(node)
    written: str = node["column_names"][-1]
    return next((column.name for column in rows.columns if fold(column.name) == fold(written)), written)
