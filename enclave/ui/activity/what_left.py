"""The dialog that shows the log of all that agents were told."""

from PySide6.QtGui import QKeySequence, QShortcut

from enclave.ui.context import Context
from enclave.ui.prompts import Dialog
from enclave.ui.widgets import button, label, row


def show_what_left_today(context: Context) -> None:
    from enclave.ui.activity.log import ActivityLog  # its table is not worth loading at every launch

    dialog = Dialog(context.window, "What left today")
    words = "Everything that any agent was told is below, byte for byte. Search for a name to see that it never left."
    log = ActivityLog(context, wide=True)
    QShortcut(QKeySequence.StandardKey.Find, dialog, log.search.start_search)
    dialog.lay_out(
        label(words, "muted", wrap=True), log, row(None, button("Close", dialog.accept)), width=960, height=640
    )
    dialog.open()
