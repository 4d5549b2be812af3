"""Settings. Each page saves a change as it is made."""

from collections.abc import Callable

from PySide6.QtWidgets import QButtonGroup, QWidget

from enclave.ui.context import Context
from enclave.ui.prompts import Dialog
from enclave.ui.settings.approvals import ApprovalsPage
from enclave.ui.settings.connect import ConnectPage
from enclave.ui.settings.connections import ConnectionsPage
from enclave.ui.settings.model import ModelPage
from enclave.ui.settings.privacy import PrivacyPage
from enclave.ui.settings.shop import ShopPage
from enclave.ui.settings.sources import SourcesPage
from enclave.ui.widgets import VIEW_MARGIN, Slot, button, column, frame, label, row, scrolling

PAGES: dict[str, Callable[[Context], QWidget]] = {
    "Shop": ShopPage,
    "Connections": ConnectionsPage,
    "Sources": SourcesPage,
    "Privacy": PrivacyPage,
    "Approvals": ApprovalsPage,
    "Model": ModelPage,
    "Connect an agent": ConnectPage,
}


class SettingsDialog(Dialog):
    def __init__(self, context: Context, title: str) -> None:
        super().__init__(context.window, "Settings")
        self._context = context
        self._page = Slot()
        links = QButtonGroup(self)
        navigation = column(spacing=2, margin=10)
        for name in PAGES:
            link = button(name, role="nav")
            link.setCheckable(True)
            link.toggled.connect(lambda checked, name=name: self._show(name) if checked else None)
            links.addButton(link)
            navigation.addWidget(link)
            link.setChecked(name == title)
        navigation.addStretch(1)
        navigation.addWidget(button("Done", self.accept))
        sidebar = frame(navigation)
        sidebar.setObjectName("sidebar")
        sidebar.setFixedWidth(170)
        self.setLayout(row(sidebar, self._page, spacing=0))
        self.resize(900, 630)
        self.setFocus()

    def done(self, result: int) -> None:
        self.setFocus()  # finishes an edit in progress, which saves it
        super().done(result)

    def _show(self, title: str) -> None:
        layout = column(label(title, "title"), spacing=14, margin=VIEW_MARGIN)
        layout.addWidget(PAGES[title](self._context), 1)
        self._page.fill(scrolling(frame(layout)))
