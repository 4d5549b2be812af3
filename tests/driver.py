"""Drives the real window as its user and its agents do."""

import json
import re

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QLabel,
    QLineEdit,
    QTabWidget,
    QWidget,
)

from enclave.ui.approval.dialog import ApprovalDialog
from tests.support import TESTER

PATIENCE_MS = 30_000


class Driver:
    """Each lookup waits until what it looks for is there."""

    def __init__(self, qtbot, launcher):
        self.qtbot, self.launcher = qtbot, launcher
        self._scripts = 0

    @property
    def window(self):
        return self.launcher.window

    @property
    def workspace(self):
        return self.launcher.workspace

    @property
    def context(self):
        return self.workspace.context

    @property
    def store(self):
        return self.context.store

    def until(self, find):
        """Waits until `find()` is true, and returns it."""
        found = []
        self.qtbot.waitUntil(lambda: bool(found.append(find()) or found[-1]), timeout=PATIENCE_MS)
        return found[-1]

    def rows(self, sql, parameters=()):
        with self.store.read() as db:
            return db.rows(sql, parameters)

    # As an agent

    def begin(self, tool, /, caller=TESTER, **arguments):
        """Starts a call. `finish` gives its reply."""
        return self.context.loop.submit(self.context.registry.call(tool, arguments, caller))

    def finish(self, pending):
        self.until(pending.done)
        return pending.result().body

    def call(self, tool, /, **arguments):
        return self.finish(self.begin(tool, **arguments))

    # Native widgets

    def find(self, name, kind=QWidget, within=None):
        """A visible widget, by its accessible name or a button's text."""
        return self.until(lambda: self._visible(name, kind, within))

    def click(self, name, within=None):
        def ready():
            """Looks again each time: a new button has no height at first, and may be replaced before it gets one."""
            widget = self._visible(name, QAbstractButton, within)
            return widget and widget.isEnabled() and not widget.size().isEmpty() and widget

        widget = self.until(ready)
        at = QPoint(min(8, widget.width() // 2), widget.height() // 2)  # a check box reacts only on its left
        self.qtbot.mouseClick(widget, Qt.MouseButton.LeftButton, pos=at)

    def type(self, name, text, within=None):
        field = self.find(name, within=within)
        field.setFocus()
        self.qtbot.keyClick(field, Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier)
        self.qtbot.keyClick(field, Qt.Key.Key_Delete)
        self.qtbot.keyClicks(field, text)
        return field

    def pick(self, name, text):
        box = self.find(name, QComboBox)
        self.until(lambda: box.isEnabled() and box.findText(text) >= 0)
        arrow = QPoint(box.width() - 8, box.height() // 2)  # one that can be typed in opens only there
        self.qtbot.mouseClick(box, Qt.MouseButton.LeftButton, pos=arrow)
        entries, entry = box.view(), box.model().index(box.findText(text), 0)
        self.until(entries.isVisible)
        entries.scrollTo(entry)
        at = entries.visualRect(entry).center()
        self.qtbot.wait(QApplication.doubleClickInterval() + 50)  # a list that has just opened ignores a click
        self.qtbot.mouseClick(entries.viewport(), Qt.MouseButton.LeftButton, pos=at)
        assert not entries.isVisible()

    def open_tab(self, name, title):
        bar = tabs.tabBar() if isinstance(tabs := self.find(name), QTabWidget) else tabs
        index = [bar.tabText(index) for index in range(bar.count())].index(title)
        self.until(lambda: bar.isEnabled() and bar.isTabVisible(index))
        self.qtbot.mouseClick(bar, Qt.MouseButton.LeftButton, pos=bar.tabRect(index).center())

    def click_row(self, table, row, modifier=Qt.KeyboardModifier.NoModifier):
        """`table` is a DataTable."""
        self.until(lambda: table.view.isVisible() and table.model.rowCount() > row and table.model.row(row))
        at = table.view.visualRect(table.model.index(row, 0)).center()
        self.qtbot.mouseClick(table.view.viewport(), Qt.MouseButton.LeftButton, modifier, at)

    def type_in(self, grid, name, title, text):
        """Clicks on a product's cell of a Grid and types, without pressing Enter."""
        row = self.until(lambda: [at for at, each in enumerate(grid.cells.rows) if each.name == name])[0]
        index = grid.cells.index(row, [field.title for field in grid.cells.fields].index(title))
        self.qtbot.mouseClick(grid.viewport(), Qt.MouseButton.LeftButton, pos=grid.visualRect(index).center())
        editor = self.until(lambda: grid.indexWidget(index))
        self.qtbot.keyClicks(editor, text)
        return editor

    def cells(self, table, name):
        return [(table.model.row(at) or {}).get(name) for at in range(table.model.rowCount())]

    def text(self, within=None):
        return "\n".join(label.text() for label in self._front(within).findChildren(QLabel) if label.isVisible())

    def sees(self, text, within=None):
        return self.until(lambda: text in self.text(within))

    def menu(self, *titles):
        actions = self.window.menuBar().actions()
        for title in titles:
            action = next(action for action in actions if action.text().replace("&", "") == title)
            if action.menu():
                action.menu().aboutToShow.emit()
                actions = action.menu().actions()
        action.trigger()

    def dialogs(self, kind=QDialog):
        return [widget for widget in QApplication.topLevelWidgets() if isinstance(widget, kind) and widget.isVisible()]

    def dialog(self, kind=QDialog):
        return self.until(lambda: self.dialogs(kind))[-1]

    def approve(self):
        self.click("Approve", self.dialog(ApprovalDialog))

    def decline(self):
        self.click("Decline", self.dialog(ApprovalDialog))

    def choose_file(self, path):
        dialog = self.dialog(QFileDialog)
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()

    def _visible(self, name, kind, within):
        def named(widget):
            text = widget.text().strip() if isinstance(widget, QAbstractButton) else None
            return widget.isVisible() and name in (widget.accessibleName(), text)

        return next(filter(named, self._front(within).findChildren(kind)), None)

    def _front(self, within):
        return within or QApplication.activeModalWidget() or self.window

    # The page

    def begin_js(self, expression):
        """Starts an expression, which may use `await`. `finish_js` gives its value."""
        self._scripts += 1
        slot = f"window.__test{self._scripts}"
        self.window.page.page().runJavaScript(
            f"(async () => ({expression}))().then("
            f"value => {slot} = JSON.stringify({{value}}), error => {slot} = JSON.stringify({{error: `${{error}}`}}))"
        )
        return slot

    def js_outcome(self, slot):
        """None while the expression is still pending."""
        answers = []
        self.window.page.page().runJavaScript(f"{slot} ?? ''", 0, answers.append)
        return json.loads(self.until(lambda: answers)[0] or "null")

    def finish_js(self, slot):
        outcome = self.until(lambda: (found := self.js_outcome(slot)) is not None and [found])[0]
        assert "error" not in outcome, outcome["error"]
        return outcome.get("value")

    def js(self, expression):
        return self.finish_js(self.begin_js(expression))

    def page_text(self, selector="main:not([hidden])"):
        found = self.js(f"[...document.querySelectorAll({json.dumps(selector)})].map(e => e.innerText).join(' ')")
        return re.sub(r"\s+", " ", found)

    def page_sees(self, text, selector="main:not([hidden])"):
        return self.until(lambda: text in self.page_text(selector))

    def page_point(self, selector, text=""):
        """The middle of the first visible element that matches and contains the text, scrolled into sight."""
        self.until(self._page_takes_input)
        self.until(lambda: self.js("innerWidth") == self.window.page.width())  # the rail may just have opened
        # An alert that comes late would push the target from under the mouse.
        self.until(lambda: self.js("!document.querySelector('#overview:not([hidden]) [aria-busy]')"))
        x, y = self.until(
            lambda: self.js(f"""[...document.querySelectorAll({json.dumps(selector)})]
                .filter(e => e.checkVisibility() && !e.disabled && e.textContent.includes({json.dumps(text)}))
                .slice(0, 1)
                .flatMap(e => (e.scrollIntoView({{block: 'nearest'}}), e = e.getBoundingClientRect(),
                               [e.x + e.width / 2, e.y + e.height / 2]))""")
        )
        return QPoint(round(x), round(y))

    def page_click(self, selector, text=""):
        """With the real mouse."""
        at = self.page_point(selector, text)
        self.qtbot.mouseClick(self.window.page.focusProxy(), Qt.MouseButton.LeftButton, pos=at)

    def page_keys(self, *keys):
        """Text, or Qt keys."""
        for key in keys:
            (self.qtbot.keyClicks if isinstance(key, str) else self.qtbot.keyClick)(self.window.page.focusProxy(), key)

    def _page_takes_input(self):
        """Chromium drops input until it has painted, so this clicks on the page's margin until a click arrives."""
        if self.js("(addEventListener('click', () => (window.clicked = true), {once: true}), window.clicked)"):
            return True
        self.qtbot.mouseClick(self.window.page.focusProxy(), Qt.MouseButton.LeftButton, pos=QPoint(2, 2))
        return False
