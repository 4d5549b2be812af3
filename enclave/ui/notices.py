"""What the window tells the operator: passing messages, and banners that stay until they are dealt with."""

from PySide6.QtCore import QEvent, QObject, QPoint, QTimer
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QFrame, QLabel, QWidget

from enclave.approvals import proposals
from enclave.base import formats, synced_folders
from enclave.base.errors import EnclaveError
from enclave.privacy import budget
from enclave.privacy.limits import Limits
from enclave.store import StoreDisplaced, Topic, Writer
from enclave.ui import shops
from enclave.ui.approval.expired import ExpiredDialog
from enclave.ui.context import Context
from enclave.ui.widgets import Tone, button, column, frame, label, row, set_tone

_TOAST_MS, _TOAST_WIDTH = 7000, 460
# The width that the toast's margins and its button add to that of its text.
_TOAST_CHROME = 80
_FILE_CHECK_MS = 2000
_MOVES = (QEvent.Type.Resize, QEvent.Type.Move, QEvent.Type.Show, QEvent.Type.Hide)


class Toast(QFrame):
    """A message at the bottom left of its parent, clear of the main buttons. An error stays until dismissed."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setObjectName("toast")
        self.message = label(wrap=True)
        dismiss = button("Dismiss", self.hide, "quiet")
        dismiss.setText("×")
        layout = row(8, self.message, dismiss, margin=6)
        layout.setStretchFactor(self.message, 1)
        self.setLayout(layout)
        self._parent = parent
        self._panes: list[QWidget] = []
        self._timer = QTimer(self, singleShot=True, interval=_TOAST_MS)
        self._timer.timeout.connect(self.hide)
        parent.installEventFilter(self)
        self.hide()

    def tell(self, message: str, tone: Tone | None) -> None:
        self.message.setText(message)
        set_tone(self, tone)
        self._place()
        self.show()
        self.raise_()
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, message))
        self._timer.stop()
        if tone != "bad":
            self._timer.start()

    def keep_above(self, pane: QWidget) -> None:
        """Moves the toast above this pane while the pane is shown, so as not to cover it."""
        self._panes.append(pane)
        pane.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in _MOVES and self.isVisible():
            self._place()
        return False

    def _place(self) -> None:
        words = self.message.fontMetrics().horizontalAdvance(self.message.text())
        width = min(words + _TOAST_CHROME, _TOAST_WIDTH, self._parent.width() - 40)
        height = self.heightForWidth(width)
        tops = (pane.mapTo(self._parent, QPoint()).y() for pane in self._panes if pane.isVisible())
        self.setGeometry(20, min(tops, default=self._parent.height()) - height - 20, width, height)


class Banners(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._layout = column(spacing=0)
        self._shown: dict[str, QWidget] = {}
        self.setLayout(self._layout)
        context.listen(self, context.registry.budget_spent, lambda caller: self._ask_for_budget(caller.name))
        context.listen(self, context.shop.approvals.stopped_changed, self._show_stopped)
        context.watch(self, {Topic.PROPOSALS}, lambda db: len(proposals.expired(db)), self._show_expired)
        context.work(self, lambda: synced_folders.to_warn_of(context.store.path), self._warn_of_syncing)
        self._next_file_check = QTimer(self, singleShot=True, interval=_FILE_CHECK_MS)
        self._next_file_check.timeout.connect(self._check_file)
        self._next_file_check.start()

    def _check_file(self) -> None:
        """Polls whether the store's file was moved or replaced, to tell the operator before a write fails on it."""

        def show(error: EnclaveError | None) -> None:
            self._next_file_check.start()
            if not isinstance(error, StoreDisplaced):
                self.take_down("file")
            elif "file" not in self._shown:
                self._show_displaced(error)

        self._context.work(self, self._context.store.check_file, show, show)

    def _show_displaced(self, error: StoreDisplaced) -> None:
        if error.is_overwritten:
            text = "Another program has overwritten this shop's file. Close Enclave and open the shop again."
            remedy = button("Close Enclave", self._context.window.close)
        else:
            text = "This shop's file was moved, replaced or deleted. Nothing can be changed until you save the shop."
            remedy = button("Save the shop elsewhere…", lambda: shops.save_elsewhere(self._context))
        self.put_up("file", text, remedy, tone="bad")

    def _warn_of_syncing(self, service: str | None) -> None:
        if service:
            text = (
                f"This shop's file is in a folder synced by {service}, which can replace it while you work, and "
                "uploads your customers' details. It is safer to close Enclave and move the file out of that folder."
            )
            self.put_up("synced", text, button("Got it", lambda: self.take_down("synced")), tone="warn")

    def _ask_for_budget(self, caller: str) -> None:
        def allow(db: Writer) -> None:
            limits = db.load(Limits)
            budget.allow_more(db, max(limits.daily_bytes, limits.max_bytes))

        more = button("Allow more today", lambda: self._context.write(self, allow, lambda _: self.take_down("budget")))
        text = f"Today's budget is spent, so {caller} gets no more answers."
        self.put_up("budget", text, more, button("Not today", lambda: self.take_down("budget"), "quiet"))

    def _show_stopped(self, names: frozenset[str]) -> None:
        def resume() -> None:
            for name in names:
                self._context.shop.approvals.resume(name)

        self.take_down("stopped")
        if names:
            again = button("Allow again", lambda: self._context.loop.soon(resume))
            self.put_up("stopped", f"You stopped {', '.join(sorted(names))}. All its calls are refused.", again)

    def _show_expired(self, count: int) -> None:
        self.take_down("expired")
        if count:
            review = button("Review", lambda: ExpiredDialog(self._context).open())
            self.put_up("expired", f"{formats.counted(count, 'request')} expired before you answered.", review)

    def put_up(self, key: str, text: str, *controls: QWidget, tone: Tone | None = "accent") -> QLabel:
        """Shows a banner in place of any with the same key. Returns its label, so that the text can be updated."""
        self.take_down(key)
        layout = row(4, words := label(text, tone=tone, wrap=True), *controls, margin=6)
        layout.setStretchFactor(words, 1)
        outer = row(frame(layout, "note", tone))
        outer.setContentsMargins(20, 10, 20, 0)
        self._shown[key] = frame(outer)
        self._layout.addWidget(self._shown[key])
        return words

    def take_down(self, key: str) -> None:
        if banner := self._shown.pop(key, None):
            banner.hide()
            banner.deleteLater()
