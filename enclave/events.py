"""The released import path of `Event`, for programs written against it. Enclave itself uses `base.events`."""

from enclave.base.events import Event

__all__ = ["Event"]
