"""What a page may ask of Python. An action is a function whose arguments are checked against its annotations."""

import asyncio
import inspect
from collections.abc import Callable, Coroutine, Mapping
from concurrent.futures import Future
from typing import Any, Concatenate, ParamSpec, TypeVar

from pydantic import ConfigDict, ValidationError, validate_call

from enclave.base.errors import EnclaveError
from enclave.store import Reader, Writer
from enclave.ui.context import Context

P = ParamSpec("P")
T = TypeVar("T")

# Called on the window's thread. The coroutine then runs on the tools' loop.
Handler = Callable[[Context, Mapping[str, Any]], Coroutine[Any, Any, object]]


class Actions:
    """The page calls `ask("<prefix>.<function's name>", arguments)`, and gets the result as JSON."""

    def __init__(self, prefix: str) -> None:
        self._prefix = prefix
        self.handlers: dict[str, Handler] = {}

    def read(self, action: Callable[Concatenate[Reader, P], T]) -> Callable[Concatenate[Reader, P], T]:
        call = _checked(action)
        self._add(action, lambda context, given: context.reading(lambda db: call(db, given)))
        return action

    def write(self, action: Callable[Concatenate[Writer, P], T]) -> Callable[Concatenate[Writer, P], T]:
        call = _checked(action)
        self._add(action, lambda context, given: context.writing(lambda db: call(db, given)))
        return action

    def native(self, action: Callable[Concatenate[Context, P], T]) -> Callable[Concatenate[Context, P], T]:
        """A plain function runs on the window's thread, and may return a Future. An async one runs on the loop."""
        call = _checked(action)
        self._add(action, lambda context, given: _settled(call(context, given)))
        return action

    def _add(self, action: Callable[..., object], handler: Handler) -> None:
        self.handlers[f"{self._prefix}.{action.__name__}"] = handler


def _checked(action: Callable[..., Any]) -> Callable[[object, Mapping[str, Any]], Any]:
    validated = validate_call(config=ConfigDict(arbitrary_types_allowed=True, defer_build=True))(action)

    def call(first: object, given: Mapping[str, Any]) -> Any:
        try:
            return validated(first, **given)
        except ValidationError as error:
            problem = error.errors()[0]
            raise EnclaveError(f"{' '.join(map(str, problem['loc']))}: {problem['msg']}.") from error

    return call


async def _settled(result: object) -> object:
    if isinstance(result, Future):
        return await asyncio.wrap_future(result)
    return await result if inspect.isawaitable(result) else result
