"""The rail with the agent, its log and its tools, and when it is open."""

from typing import TYPE_CHECKING

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QTabWidget

from enclave.agents.assistant import endpoint
from enclave.agents.assistant.endpoint import Endpoint
from enclave.store import Topic
from enclave.ui.activity.tools import ToolList
from enclave.ui.assistant import AssistantPanel
from enclave.ui.context import Context
from enclave.ui.widgets import Slot, row
from enclave.ui.window_state import WindowState

if TYPE_CHECKING:
    from enclave.ui.activity.log import ActivityLog


class Rail(QFrame):
    """Stays shown or hidden as the operator last chose.

    Until they choose, it opens by itself on the demo, when a model is set up, or when an agent calls a tool.
    """

    def __init__(self, context: Context, choice: bool | None) -> None:
        super().__init__()
        self.setObjectName("rail")
        self.setMinimumWidth(300)
        self._context, self._choice = context, choice
        self.assistant, self.log_tab, self.tools = AssistantPanel(context), Slot(), ToolList(context)
        self.log: ActivityLog | None = None
        self.tabs = QTabWidget()
        self.tabs.tabBar().setAccessibleName("Rail")
        for tab, title in ((self.assistant, "Agent"), (self.log_tab, "Activity"), (self.tools, "Tools")):
            self.tabs.addTab(tab, title)
        self.tabs.currentChanged.connect(self._build_log_if_shown)
        self.setLayout(row(self.tabs))

        self.toggle = QAction("Agent &panel", self, checkable=True)
        self.toggle.setChecked(context.profile.is_demo if choice is None else choice)
        if not self.toggle.isChecked():
            self.hide()
        self.toggle.toggled.connect(self.setVisible)
        self.toggle.triggered.connect(self._choose)
        context.changed.connect(self._notice_call)
        context.listen(self, endpoint.changed, lambda _: self._look_for_model())
        self._look_for_model()

    def show_tools(self, names: list[str]) -> None:
        self.tools.show_tools(names)
        self.tabs.setTabText(self.tabs.indexOf(self.tools), f"Tools ({len(names)})")

    @property
    def _may_open(self) -> bool:
        return self._choice is None and not self.toggle.isChecked()

    def _build_log_if_shown(self) -> None:
        """The log is built when its tab is first shown, since its table loads PyArrow, which is slow."""
        if self.log is None and self.tabs.currentWidget() is self.log_tab:
            from enclave.ui.activity.log import ActivityLog

            self.log = ActivityLog(self._context)
            self.log_tab.fill(self.log)

    def _choose(self, is_shown: bool) -> None:
        self._choice = is_shown
        WindowState.remember(rail_shown=is_shown, rail_chosen=True)  # at once: the next shop's window may read it

    def _look_for_model(self) -> None:
        def use(model: Endpoint) -> None:
            if model.is_ready and self._may_open:
                self.toggle.setChecked(True)

        if self._may_open:
            self._context.work(self, endpoint.chosen, use, lambda _: None)  # the panel reports a bad address

    def _notice_call(self, topics: frozenset[Topic]) -> None:
        if Topic.LOG in topics and self._may_open:
            self.tabs.setCurrentWidget(self.log_tab)
            self.toggle.setChecked(True)
