"""What a window shows of one shop: the sidebar, the view, and the rail with the agent and its log."""

from __future__ import annotations

from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QFrame, QSplitter, QStackedWidget

from enclave.base import home
from enclave.runtime.link.holder import Holder
from enclave.runtime.loop import ToolLoop
from enclave.screen import Screen, View
from enclave.store import Topic
from enclave.ui.approval.operator import WindowOperator
from enclave.ui.connections.syncing import SyncStatus
from enclave.ui.context import Context
from enclave.ui.file_dialogs import dropped_files
from enclave.ui.menus import add_menus
from enclave.ui.notices import Banners, Toast
from enclave.ui.page.host import PageHost
from enclave.ui.rail import Rail
from enclave.ui.sidebar import Sidebar
from enclave.ui.tab_order import order_tab_stops
from enclave.ui.widgets import column, frame, row
from enclave.ui.window import Window
from enclave.ui.window_state import WindowState

if TYPE_CHECKING:
    from enclave.ui.customers import CustomersView
    from enclave.ui.orders import OrdersView
    from enclave.ui.products import ProductsView
    from enclave.ui.restock import RestockView

    NativeView = OrdersView | ProductsView | RestockView | CustomersView

_SETTLED_MS = 5000
_NATIVE_VIEWS: dict[View, str] = {
    "orders": "enclave.ui.orders:OrdersView",
    "products": "enclave.ui.products:ProductsView",
    "restock": "enclave.ui.restock:RestockView",
    "customers": "enclave.ui.customers:CustomersView",
}


class Workspace(QFrame):
    """Owns the shop's holder. What the first screen does not need is loaded later, to keep the launch quick."""

    def __init__(self, window: Window, loop: ToolLoop, holder: Holder) -> None:
        super().__init__(window)
        self.setAcceptDrops(True)
        self._window, self._holder = window, holder
        self.context = context = Context(window, loop, holder)
        self.view: View = "overview"
        self.page, self._page_host = window.page, PageHost(context, window.page)
        self.native_views: dict[View, NativeView] = {}
        self._stack = QStackedWidget()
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
        self._split.setSizes([1, state.rail_width])
        self.sync_status = SyncStatus(context, banners)
        self.sidebar = Sidebar(context, rail.toggle, self.sync_status)
        self.setLayout(row(self.sidebar, self._split, spacing=0))
        self._stack.addWidget(self.page)  # only now, so that the page never leaves its window
        add_menus(context, window.menuBar(), rail.toggle, self._find)

        WindowOperator(context)
        self._connect()
        self._show_profile()
        self.show_view("overview")
        # Products takes as long to build as to fill, so it is built ahead. It reads nothing until it is shown.
        QTimer.singleShot(_SETTLED_MS, self, self._build_products_if_idle)

    def show_view(self, view: View, request: object = None) -> None:
        had_focus = self._stack.isAncestorOf(self._window.focusWidget())
        self.view = view
        self.sidebar.mark(view)
        if view in _NATIVE_VIEWS:
            self._stack.setCurrentWidget(self._native_view(view))
            if request is not None:
                self.native_views[view].show_request(request)
        else:
            self._stack.setCurrentWidget(self.page)
        self._page_host.show_view(view, None if view in _NATIVE_VIEWS else request)
        if had_focus:
            self._focus_view()

    def order_tab_stops(self) -> None:
        """Qt puts a new widget last in the Tab order, and views, panes and banners are made when first needed."""
        order_tab_stops(self._window, self.sidebar, self._views, self._rail)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if dropped_files(event):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.context.import_wanted.emit(dropped_files(event))

    def close_shop(self) -> None:
        self.context.close()
        self.context.loop.run(self._holder.close())
        if self._rail.toggle.isChecked():  # a rail that was never shown has no width of its own
            WindowState.remember(rail_width=self._rail.width())

    def _native_view(self, view: View) -> NativeView:
        from enclave.ui.table import DetailPane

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
        context.listen(self, self._holder.window_wanted, lambda _: self._window.come_forward())
        tools_registered = self._page_host.bridge.tools_registered  # first emitted once the Overview is drawn
        tools_registered.connect(self._rail.show_tools)
        tools_registered.connect(self._watch_boards, Qt.ConnectionType.SingleShotConnection)

    def _build_products_if_idle(self) -> None:
        """Building it would interrupt whatever the operator is doing in another view."""
        if self.view == "overview":
            self._native_view("products")

    def _watch_boards(self) -> None:
        from enclave.ui.boards.news import BoardNews

        BoardNews(self.context, lambda: self.view == "analytics")

    def _go_to(self, view: View, request: object) -> None:
        if view == "purchasing":
            from enclave.purchasing.desk import open_desk

            self.context.write(self, open_desk)
        self.show_view(view, request)
        if not self.sidebar.isAncestorOf(self._window.focusWidget()):  # where the arrow keys go from view to view
            self._focus_view()

    def _focus_view(self) -> None:
        (self.native_views[self.view].table if self.view in self.native_views else self.page).setFocus()

    def _find(self) -> None:
        """The log's search if the operator is in the log, or else the view's."""
        if (log := self._rail.log) and log.isVisible() and self.rail.isAncestorOf(self._window.focusWidget()):
            log.search.start_search()
        elif self.view in self.native_views:
            self.native_views[self.view].search.start_search()
        elif self.view == "purchasing":
            self.page.setFocus()
            self._page_host.bridge.announce("find", None)

    def _follow(self, topics: frozenset[Topic]) -> None:
        if Topic.SETTINGS in topics:
            self._show_profile()
        if Topic.SCREEN in topics:
            self.context.read(self, lambda db: db.load(Screen), lambda to: self.show_view(to.view, to.orders))

    def _show_profile(self) -> None:
        # Qt takes "[*]" in a title for its own marker, unless it is doubled.
        title = f"{self.context.profile.name.replace('[*]', '[*][*]')} - Enclave"
        if title != self._window.windowTitle():
            self._window.setWindowTitle(title)
            home.remember_store(self.context.store.path, self.context.profile.name)
        self.sidebar.show_profile()

    def _open_settings(self, page: str) -> None:
        from enclave.ui.settings.dialog import SettingsDialog

        SettingsDialog(self.context, page).open()

    def _start_connecting(self) -> None:
        from enclave.ui.connections.connect import ConnectDialog

        ConnectDialog(self.context).open()

    def _start_import(self, paths: list[Path]) -> None:
        from enclave.ui.importing import start_import

        start_import(self.context, paths)
