"""One shop's window: the sidebar, the view, and the rail with the agent and its log."""

from __future__ import annotations

from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QSplitter, QStackedWidget

from enclave.base import home
from enclave.purchasing.desk import open_desk
from enclave.runtime.link.holder import Holder
from enclave.runtime.loop import ToolLoop
from enclave.screen import Screen, View
from enclave.store import Topic
from enclave.ui.approval.operator import WindowOperator
from enclave.ui.boards.news import BoardNews
from enclave.ui.connections.syncing import SyncStatus
from enclave.ui.context import Context
from enclave.ui.file_dialogs import dropped_files
from enclave.ui.menus import add_menus
from enclave.ui.notices import Banners, Toast
from enclave.ui.page.host import PageHost
from enclave.ui.rail import Rail
from enclave.ui.sidebar import Sidebar
from enclave.ui.tab_order import order_tab_stops
from enclave.ui.table import DetailPane
from enclave.ui.theme import app_icon
from enclave.ui.widgets import column, frame, row
from enclave.ui.window_state import WindowState

if TYPE_CHECKING:
    from enclave.ui.customers import CustomersView
    from enclave.ui.orders import OrdersView
    from enclave.ui.products import ProductsView
    from enclave.ui.restock import RestockView

    NativeView = OrdersView | ProductsView | RestockView | CustomersView

_FIRST_SIZE = QSize(1440, 900)
_SETTLED_MS = 5000
_NATIVE_VIEWS: dict[View, str] = {
    "orders": "enclave.ui.orders:OrdersView",
    "products": "enclave.ui.products:ProductsView",
    "restock": "enclave.ui.restock:RestockView",
    "customers": "enclave.ui.customers:CustomersView",
}


class Window(QMainWindow):
    """Owns its holder, and lets go of the store when it closes."""

    closed = Signal()

    def __init__(self, loop: ToolLoop, holder: Holder) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowIcon(app_icon())
        self._holder = holder
        self.context = context = Context(self, loop, holder)
        self.view: View = "overview"
        self.page = PageHost(context)  # first, so that Chromium loads while the rest is built
        self.native_views: dict[View, NativeView] = {}
        self._stack = QStackedWidget()
        self._stack.addWidget(self.page)
        banners = Banners(context)
        self._views = views = frame(column(banners, self._stack, spacing=0))
        views.setObjectName("views")
        self.toast = Toast(views)

        state = WindowState.load()
        self._rail = rail = Rail(context, state.rail_choice)
        self.rail, self.assistant, self.tools = rail.tabs, rail.assistant, rail.tools
        self._split = QSplitter(childrenCollapsible=False, handleWidth=0)
        self._split.addWidget(views)
        self._split.addWidget(rail)
        self._split.setStretchFactor(0, 1)
        self.sync_status = SyncStatus(context, banners)
        self.sidebar = Sidebar(context, rail.toggle, self.sync_status)
        self.setCentralWidget(frame(row(self.sidebar, self._split, spacing=0)))
        add_menus(context, self.menuBar(), rail.toggle, self._find)

        WindowOperator(context)
        BoardNews(context, lambda: self.view == "analytics")
        self._connect()
        self._restore(state)
        self._show_profile()
        self.show_view("overview")
        self.page.setFocus()
        # It takes as long to build as to fill, and reads nothing until it is shown.
        QTimer.singleShot(_SETTLED_MS, self, lambda: self._native_view("products"))

    def show_view(self, view: View, request: object = None) -> None:
        had_focus = self._stack.isAncestorOf(self.focusWidget())
        self.view = view
        self.sidebar.mark(view)
        if view in _NATIVE_VIEWS:
            self._stack.setCurrentWidget(self._native_view(view))
            if request is not None:
                self.native_views[view].show_request(request)
        else:
            self._stack.setCurrentWidget(self.page)
        self.page.show_view(view, None if view in _NATIVE_VIEWS else request)
        if had_focus:
            self._focus_view()

    def come_forward(self) -> None:
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.raise_()
        self.activateWindow()

    def focusNextPrevChild(self, forward: bool) -> bool:
        # Qt puts a new widget last in the Tab order, and views, panes and banners are made when first needed.
        order_tab_stops(self, self.sidebar, self._views, self._rail)
        return super().focusNextPrevChild(forward)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if dropped_files(event):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.context.import_wanted.emit(dropped_files(event))

    def closeEvent(self, event: QCloseEvent) -> None:
        self.context.close()
        self.context.loop.run(self._holder.close())
        geometry = bytes(self.saveGeometry().toBase64().data()).decode()
        WindowState.remember(geometry=geometry)
        if self._rail.toggle.isChecked():  # a rail that was never shown has no width of its own
            WindowState.remember(rail_width=self._rail.width())
        self.closed.emit()

    def _native_view(self, view: View) -> NativeView:
        """Loaded and built on first use, so that the window opens quickly."""
        if view not in self.native_views:
            self.native_views[view] = built = resolve_name(_NATIVE_VIEWS[view])(self.context, self._stack)
            self._stack.addWidget(built)
            for pane in built.findChildren(DetailPane):
                self.toast.keep_above(pane)
        return self.native_views[view]

    def _connect(self) -> None:
        context = self.context
        context.told.connect(self.toast.tell)
        context.changed.connect(self._follow)
        context.view_wanted.connect(self._go_to)
        context.settings_wanted.connect(self._open_settings)
        context.import_wanted.connect(self._start_import)
        context.connection_wanted.connect(self._start_connecting)
        context.listen(self, self._holder.window_wanted, lambda _: self.come_forward())
        self.page.bridge.tools_registered.connect(self._rail.show_tools)

    def _restore(self, state: WindowState) -> None:
        if not self.restoreGeometry(QByteArray.fromBase64(state.geometry.encode())):
            self.resize(self.screen().availableSize().boundedTo(_FIRST_SIZE))
        self._split.setSizes([1, state.rail_width])

    def _go_to(self, view: View, request: object) -> None:
        if view == "purchasing":
            self.context.write(self, open_desk)
        self.show_view(view, request)
        if not self.sidebar.isAncestorOf(self.focusWidget()):  # where the arrow keys go from view to view
            self._focus_view()

    def _focus_view(self) -> None:
        (self.native_views[self.view].table if self.view in self.native_views else self.page).setFocus()

    def _find(self) -> None:
        """The log's search if the operator is in the log, or else the view's."""
        if (log := self._rail.log) and log.isVisible() and self.rail.isAncestorOf(self.focusWidget()):
            log.search.start_search()
        elif self.view in self.native_views:
            self.native_views[self.view].search.start_search()
        elif self.view == "purchasing":
            self.page.setFocus()
            self.page.bridge.announce("find", None)

    def _follow(self, topics: frozenset[Topic]) -> None:
        if Topic.SETTINGS in topics:
            self._show_profile()
        if Topic.SCREEN in topics:
            self.context.read(self, lambda db: db.load(Screen), lambda to: self.show_view(to.view, to.orders))

    def _show_profile(self) -> None:
        # Qt takes "[*]" in a title for its own marker, unless it is doubled.
        title = f"{self.context.profile.name.replace('[*]', '[*][*]')} - Enclave"
        if title != self.windowTitle():
            self.setWindowTitle(title)
            home.remember_store(self.context.store.path, self.context.profile.name)
        self.sidebar.show_profile()

    def _open_settings(self, page: str) -> None:
        from enclave.ui.settings.dialog import SettingsDialog  # like the wizard, not worth loading at every start

        SettingsDialog(self.context, page).open()

    def _start_connecting(self) -> None:
        from enclave.ui.connections.connect import ConnectDialog

        ConnectDialog(self.context).open()

    def _start_import(self, paths: list[Path]) -> None:
        from enclave.ui.importing import start_import

        start_import(self.context, paths)
