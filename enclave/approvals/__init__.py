"""Changes that wait for the operator's approval.

A write tool returns a `Change` (`changes`). `queue` shows it to the `operator`, unless a `standing` approval covers it,
and applies it at most once. `proposals` records how each one ended. The dialog itself is in `ui/approval`.
"""
