"""Notifications for the layers that cannot use Qt's signals."""

import logging
from collections.abc import Callable
from typing import Generic, TypeVar

T = TypeVar("T")


class Event(Generic[T]):
    """Listeners run on the publisher's thread, so they should only pass the news on."""

    def __init__(self) -> None:
        self._listeners: dict[object, Callable[[T], object]] = {}

    def subscribe(self, listener: Callable[[T], object]) -> Callable[[], object]:
        """Returns the function that unsubscribes."""
        key = object()
        self._listeners[key] = listener
        return lambda: self._listeners.pop(key, None)

    def publish(self, news: T) -> None:
        for listener in list(self._listeners.values()):
            try:
                listener(news)
            except Exception:
                # What is announced has already happened, and must not be reported as having failed.
                logging.getLogger(__name__).exception("A listener failed")
