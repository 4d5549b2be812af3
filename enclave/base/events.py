"""Notifications for the layers that cannot use Qt's signals."""

import logging
from collections.abc import Callable
from typing import Generic, TypeVar

T = TypeVar("T")


class Event(Generic[T]):
    """Listeners run on the publisher's thread, so they should only hand the event over to their own thread."""

    def __init__(self) -> None:
        self._listeners: dict[object, Callable[[T], object]] = {}

    def subscribe(self, listener: Callable[[T], object]) -> Callable[[], object]:
        """Returns the function that unsubscribes."""
        key = object()
        self._listeners[key] = listener
        return lambda: self._listeners.pop(key, None)

    def publish(self, value: T) -> None:
        for listener in list(self._listeners.values()):
            try:
                listener(value)
            except Exception:
                # The event has already happened, so a failing listener must not make it look as if it had failed.
                logging.getLogger(__name__).exception("A listener failed")
