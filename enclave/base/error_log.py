"""The file that unexpected errors are written to. Nothing in it is ever sent anywhere."""

import logging
from logging.handlers import RotatingFileHandler
from pathlib import Path

from enclave.base import home


def path() -> Path:
    return home.folder() / "errors.log"


def start() -> None:
    handler = RotatingFileHandler(path(), maxBytes=1_000_000, backupCount=1, encoding="utf-8", delay=True)
    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(name)s: %(message)s", handlers=[handler])
    logging.raiseExceptions = False  # a full disk must not turn the logging of one error into another
