"""The views on the left, with the meter always in sight."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QButtonGroup, QFrame, QMenu, QWidget

from enclave.screen import View
from enclave.ui import shops
from enclave.ui.activity.meter import MeterButton
from enclave.ui.activity.what_left import show_what_left_today
from enclave.ui.context import Context
from enclave.ui.theme import app_icon, icon
from enclave.ui.widgets import CardButton, button, column, label, row

# Each view's title and icon. Their order gives the shortcuts, from Ctrl+1 on.
VIEWS: dict[View, tuple[str, str]] = {
    "overview": ("Overview", "layout-dashboard"),
    "orders": ("Orders", "receipt-text"),
    "products": ("Products", "package"),
    "restock": ("Restock orders", "truck"),
    "analytics": ("Analytics", "chart-column"),
    "purchasing": ("Purchasing", "shopping-cart"),
    "customers": ("Customers", "users"),
}
WIDTH = 184


class Sidebar(QFrame):
    def __init__(self, context: Context, toggle_rail: QAction, sync_status: QWidget) -> None:
        super().__init__()
        self.setObjectName("sidebar")
        self.setFixedWidth(WIDTH)
        self._context = context
        self._name, self._kind = label(role="strong", wrap=True), label(role="small")
        logo = label()
        logo.setPixmap(app_icon().pixmap(22, 22))
        group = QButtonGroup(self)
        self._links = {view: button(title, role="nav", icon_name=icon) for view, (title, icon) in VIEWS.items()}
        for view, link in self._links.items():
            link.setCheckable(True)
            link.clicked.connect(lambda _=False, view=view: context.view_wanted.emit(view, None))
            group.addButton(link)
        brand = row(4, logo, label("Enclave", "heading"), None, margin=4)
        chevron = label()
        chevron.setPixmap(icon("chevron-down").pixmap(14))
        about = column(self._name, row(self._kind, None, chevron), spacing=1, margin=9)
        self._shop = CardButton("Switch shop", about, self._offer_shops)
        self.meter = MeterButton(context)
        self.meter.clicked.connect(lambda: show_what_left_today(context))
        self.setLayout(
            column(
                brand,
                4,
                self._shop,
                8,
                *self._links.values(),
                None,
                sync_status,
                button("Import your data", lambda: context.import_wanted.emit([]), "nav", icon_name="upload"),
                button("Agent panel", toggle_rail.trigger, "nav", icon_name="panel-right"),
                button("Settings", lambda: context.settings_wanted.emit("Shop"), "nav", icon_name="settings"),
                8,
                self.meter,
                spacing=2,
                margin=10,
            )
        )

    def mark(self, view: View) -> None:
        self._links[view].setChecked(True)

    def show_profile(self) -> None:
        self._name.setText(self._context.profile.name)
        self._kind.setText("Demo shop" if self._context.profile.is_demo else "On this computer")

    def _offer_shops(self) -> None:
        context, menu = self._context, QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        shops.fill_recent_menu(context, menu)
        menu.addSeparator()
        menu.addAction("New shop…", lambda: shops.new_shop(context))
        menu.addAction("Open…", lambda: shops.open_shop(context))
        menu.popup(self._shop.mapToGlobal(self._shop.rect().bottomLeft()))
