"""Where the operator makes a standing approval. Nothing else can make one."""

from collections.abc import Callable
from datetime import timedelta
from decimal import Decimal

from PySide6.QtWidgets import QComboBox, QDoubleSpinBox, QWidget

from enclave.approvals import standing
from enclave.approvals.changes import Preview, Scope
from enclave.approvals.standing import SCOPES, Rule
from enclave.base import clock
from enclave.base.errors import EnclaveError
from enclave.store import Writer
from enclave.ui.context import Context
from enclave.ui.prompts import SavingDialog
from enclave.ui.widgets import form, label

_MINUTES = {"The next ten minutes": 10, "The next hour": 60, "The next 24 hours": 24 * 60, "Until I withdraw it": None}


class RuleDialog(SavingDialog):
    """Opened from a request, it starts on the kind of change and the supplier of `like`."""

    def __init__(self, context: Context, parent: QWidget, like: Preview | None = None) -> None:
        super().__init__(context, "New standing approval", parent)
        self._subject, self._supplier, self._lasts = QComboBox(), QComboBox(), QComboBox()
        for scope in SCOPES.values():
            self._subject.addItem(scope.title, scope.key)
        self._lasts.addItems(list(_MINUTES))
        self._supplier.addItem("Any supplier", None)
        self._amount = QDoubleSpinBox(maximum=1e9, value=500)
        self._amount.setSuffix(f" {context.profile.currency or ''}".rstrip())
        self._percent = QDoubleSpinBox(maximum=100, value=5, decimals=1, suffix="%")
        self._limits = {"amount": self._amount, "percent": self._percent}
        for limit in self._limits.values():
            limit.setSpecialValueText("No limit")
        self._form = form(
            [
                ("Approve", self._subject),
                ("Costing in all up to", self._amount),
                ("Moving a price by up to", self._percent),
                ("For", self._supplier),
                ("During", self._lasts),
            ]
        )
        explanation = (
            "Later requests that fit, from any agent, are applied without asking you. Limits add up over all requests. "
            "One that carries a warning still asks. You can withdraw this at any time in Settings > Approvals."
        )
        self.lay_out(
            label(explanation, "muted", wrap=True), self._form, self.problem, self.saving("Allow", self._prepare)
        )
        self._subject.currentIndexChanged.connect(self._show_limit)
        self._subject.setCurrentIndex(self._subject.findData(like.scope.key) if like and like.scope else 0)
        self._show_limit()
        query = "SELECT DISTINCT supplier FROM product_records WHERE supplier IS NOT NULL ORDER BY 1"
        context.read(self, lambda db: db.values(query), lambda suppliers: self._offer(suppliers, like))

    def _offer(self, suppliers: list[str], like: Preview | None) -> None:
        for supplier in suppliers:
            self._supplier.addItem(supplier, supplier)
        if like and len(named := {line.supplier for line in like.lines}) == 1:
            self._supplier.setCurrentIndex(max(self._supplier.findData(named.pop()), 0))

    @property
    def _scope(self) -> Scope:
        return SCOPES[self._subject.currentData()]

    def _show_limit(self) -> None:
        for name, field in self._limits.items():
            self._form.setRowVisible(field, name == self._scope.limit)

    def _prepare(self) -> Callable[[Writer], None]:
        scope, minutes = self._scope, _MINUTES[self._lasts.currentText()]
        limit = Decimal(f"{self._limits[scope.limit].value():.2f}") or None
        if not (limit or minutes or self._supplier.currentData()):
            raise EnclaveError("Set at least one limit: an amount, a supplier or a time.")
        until = clock.now() + timedelta(minutes=minutes) if minutes else None
        fields = {"subject": scope.key, "supplier": self._supplier.currentData(), "until": until, scope.limit: limit}
        rule = Rule.model_validate(fields)

        def write(db: Writer) -> None:
            standing.add(db, rule)

        return write
