"""The reply that an agent would get under the present settings. Nothing leaves, so nothing is logged."""

import json

from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from enclave.base import formats
from enclave.base.errors import EnclaveError
from enclave.base.reply import Reply
from enclave.privacy import replies
from enclave.privacy.limits import Limits
from enclave.store import Reader, Topic
from enclave.tools.queries import get_schema, run_sql
from enclave.ui.context import Context
from enclave.ui.widgets import code_box, column, label, row

# Each question's SQL. An empty one calls get_schema. The first is shown at once, so every shop must have its columns.
QUESTIONS = {
    "Revenue by month": (
        "SELECT strftime(order_date, '%Y-%m') AS month, sum(revenue) AS revenue FROM orders GROUP BY 1 ORDER BY 1 DESC"
    ),
    "Best sellers": "SELECT product, sum(revenue) AS revenue FROM orders GROUP BY 1 ORDER BY 2 DESC LIMIT 10",
    "The last 14 days": "SELECT order_date, sum(revenue) AS revenue FROM orders GROUP BY 1 ORDER BY 1 DESC LIMIT 14",
    "The product list": "SELECT product_id, name, price, stock FROM products ORDER BY 1",
    "Every order": "SELECT * FROM orders",
    "Customers' emails": "SELECT name, email FROM customers",
    "What it may ask about": "",
}


class PrivacyPreview(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._asked = next(iter(QUESTIONS.values()))
        questions = QComboBox()
        questions.setAccessibleName("Example question")
        questions.addItems(list(QUESTIONS))
        self._sql = QLineEdit(self._asked, placeholderText="Type any SQL, and press Enter")
        self._sql.setAccessibleName("SQL to try")
        self._sql.setCursorPosition(0)
        self._reply = code_box("The reply")
        self._reply.setFixedHeight(130)
        self._summary = label("Asking…", "small", wrap=True)
        self.setLayout(column(row(questions, self._sql), self._reply, self._summary))
        topics = {Topic.SETTINGS, Topic.ORDERS, Topic.PRODUCTS}
        self._watch = context.watch(self, topics, lambda db: _reply_to(db, self._asked), self._show, self._fail)
        questions.currentTextChanged.connect(self._choose)
        self._sql.returnPressed.connect(self._ask)

    def _choose(self, question: str) -> None:
        self._sql.setText(QUESTIONS[question])
        self._sql.setCursorPosition(0)
        self._ask()

    def _ask(self) -> None:
        self._asked = self._sql.text().strip()
        self._summary.setText("Asking…")
        self._watch.refresh()

    def _show(self, reply: Reply) -> None:
        body = reply.body
        self._reply.setPlainText(reply.text if self._asked else json.dumps(body, ensure_ascii=False, indent=2))
        outcome = "Answered" if reply.ok else "Not answered"
        if "rows" in body:
            hidden = "any small groups" if body["hidden"] is None else formats.number(body["hidden"])
            outcome = f"{formats.counted(len(body['rows']), 'row')} shown, {hidden} hidden"
        self._summary.setText(f"{outcome}, in {formats.size(reply.size)}. This is a preview: nothing has left.")

    def _fail(self, error: EnclaveError) -> None:
        self._reply.clear()
        self._summary.setText(error.message)


def _reply_to(db: Reader, sql: str) -> Reply:
    limits = db.load(Limits)
    try:
        return replies.answered(run_sql.function(db, sql) if sql else get_schema.function(db), limits)
    except EnclaveError as error:
        return replies.refused(error, limits)
