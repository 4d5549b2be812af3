"""Settings > Approvals: how long a proposal waits, and the standing approvals."""

from PySide6.QtWidgets import QLayout, QSpinBox, QWidget

from enclave.approvals import standing
from enclave.approvals.operator import Patience
from enclave.approvals.standing import Rule
from enclave.base import formats
from enclave.store import Topic
from enclave.ui.approval.rule_dialog import RuleDialog
from enclave.ui.context import Context
from enclave.ui.widgets import Slot, button, column, form, frame, label, row

_STANDING = (
    "A standing approval lets agents make small changes without asking you each time, while this window is open. "
    "Each use is logged and shown."
)
_EXPIRY = (
    "A request that you do not answer expires, and stays on a list from which you can still apply it. "
    "Most MCP clients give up after 60 seconds."
)


class ApprovalsPage(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._rules = Slot()
        self._seconds, self._mcp_seconds = (QSpinBox(minimum=5, maximum=3600, suffix=" seconds") for _ in range(2))
        new_rule = button("New standing approval…", lambda: RuleDialog(context, self).open())
        self.setLayout(
            column(
                label("Standing approvals", "heading"),
                label(_STANDING, "muted", wrap=True),
                self._rules,
                row(new_rule, None),
                16,
                label("How long a request waits", "heading"),
                label(_EXPIRY, "muted", wrap=True),
                row(form([("From MCP clients", self._mcp_seconds), ("From other agents", self._seconds)]), None),
                None,
            )
        )
        context.watch(self, {Topic.SETTINGS}, standing.in_force, self._show_rules)
        context.read(self, lambda db: db.load(Patience), self._show_patience)

    def _show_patience(self, patience: Patience) -> None:
        self._seconds.setValue(round(patience.seconds))
        self._mcp_seconds.setValue(round(patience.mcp_seconds))
        for field in (self._seconds, self._mcp_seconds):
            field.setKeyboardTracking(False)
            field.valueChanged.connect(self._save_patience)

    def _save_patience(self) -> None:
        patience = Patience(seconds=self._seconds.value(), mcp_seconds=self._mcp_seconds.value())
        self._context.write(self._context, lambda db: db.save(patience))

    def _show_rules(self, rules: list[Rule]) -> None:
        cards = [frame(self._lay_out(rule), "card") for rule in rules]
        self._rules.fill(column(*cards or [label("There are none, so every change asks you first.")]))

    def _lay_out(self, rule: Rule) -> QLayout:
        used = f"Used {formats.counted(rule.uses, 'time')}"
        if rule.spent:
            used += f", for {self._context.money(rule.spent)}"
        words = column(label(rule.describe(self._context.profile.currency), wrap=True), label(used, "small"), spacing=2)
        withdraw = button("Withdraw", lambda: self._context.write(self, lambda db: standing.withdraw(db, rule.id)))
        layout = row(words, withdraw, margin=10)
        layout.setStretch(0, 1)
        return layout
