"""The pane for the selected product: its stock, its forecast, and its figures to edit."""

from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from enclave.inventory import Position
from enclave.ui.context import Context
from enclave.ui.products import forecast
from enclave.ui.products.figures import FiguresTab
from enclave.ui.products.history import HistoryDialog
from enclave.ui.products.stock import ShownProduct, StockTab
from enclave.ui.widgets import Slot, button, column, label, row


class ProductDetail(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._product: Position | None = None
        self._name, self._about = label(role="heading", wrap=True), label(role="small", wrap=True)
        self._stock, self._figures = StockTab(context), FiguresTab(context)
        self._forecast = Slot()
        self.tabs, pages = QTabBar(drawBase=False, expanding=False), QStackedWidget()
        self.tabs.setAccessibleName("Product details")
        self.tabs.setUsesScrollButtons(False)
        for title, page in (
            ("Stock", self._stock),
            ("Price and reordering", self._figures),
            ("Forecast", self._forecast),
        ):
            self.tabs.addTab(title)
            pages.addWidget(page)
        self.tabs.currentChanged.connect(pages.setCurrentIndex)
        history = button("History", self._show_history, "quiet")
        history.setAccessibleName("Show history")
        heading = row(column(self._name, self._about, spacing=1), self.tabs, 8, history)
        heading.setStretch(0, 1)
        layout = column(heading, pages, spacing=10)
        layout.setContentsMargins(14, 8, 0, 8)
        self.setLayout(layout)

    def show_product(self, shown: ShownProduct) -> None:
        self._product = product = shown.product
        self._name.setText(product.name)
        self._about.setText(" · ".join(filter(None, [product.product_id, product.supplier, product.category])))
        self._stock.show_stock(shown)
        self._figures.show_product(product, shown.price_waits)
        self._forecast.fill(forecast.lay_out(self._context, product, shown.forecast))

    def start_editing(self) -> None:
        self.tabs.setCurrentIndex(1)
        self._figures.start_editing()

    def _show_history(self) -> None:
        if self._product:
            HistoryDialog(self._context, self._product).open()
