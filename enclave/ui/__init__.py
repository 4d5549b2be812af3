"""The window. This is the only package that imports Qt."""

import builtins

# PySide replaces `import` with a version that reads the source of every module loaded after it, to look for
# `from __feature__ import`. Nothing here uses that, and it slows every launch.
_plain_import = builtins.__import__
import PySide6.QtCore  # noqa: E402, F401

builtins.__import__ = _plain_import
