"""A tool is one decorated function: its signature is the schema, and its docstring is what the model reads.

The first parameter is the transaction. Parameters named `shop` or `caller` are supplied by the registry.
"""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Concatenate, Generic, Literal, ParamSpec, TypeVar

from pydantic import create_model

from enclave.approvals.changes import Change
from enclave.privacy.replies import Answer
from enclave.store import Reader, Writer
from enclave.tools.arguments import Arguments
from enclave.tools.schemas import json_schema

P = ParamSpec("P")
D = TypeVar("D", bound=Reader)
R = TypeVar("R")

Kind = Literal["read", "workspace", "write"]

# Why a tool is not offered just now, or None when it is.
Absence = Callable[[Reader], str | None]

SUPPLIED = ("shop", "caller")


@dataclass(frozen=True)
class Tool:
    function: Callable[..., Any]
    title: str
    kind: Kind
    absence: Absence | None
    destructive: bool
    consequential: bool

    @property
    def name(self) -> str:
        return self.function.__name__

    @cached_property
    def description(self) -> str:
        paragraphs = inspect.cleandoc(self.function.__doc__ or "").split("\n\n")
        return "\n\n".join(" ".join(paragraph.split()) for paragraph in paragraphs)

    @cached_property
    def parameters(self) -> dict[str, inspect.Parameter]:
        _transaction, *others = inspect.signature(self.function, eval_str=True).parameters.values()
        return {parameter.name: parameter for parameter in others}

    @cached_property
    def arguments(self) -> type[Arguments]:
        fields: dict[str, Any] = {
            name: (parameter.annotation, ... if parameter.default is parameter.empty else parameter.default)
            for name, parameter in self.parameters.items()
            if name not in SUPPLIED
        }
        return create_model(self.name, __base__=Arguments, **fields)

    @property
    def as_function(self) -> dict[str, Any]:
        """The tool's definition for a model's server."""
        return {"name": self.name, "description": self.description, "parameters": json_schema(self.arguments)}

    @cached_property
    def listing(self) -> dict[str, Any]:
        """The tool's definition for MCP, WebMCP and the command line."""
        return {
            "name": self.name,
            "title": self.title,
            "description": self.description,
            "inputSchema": json_schema(self.arguments),
            "annotations": {
                "readOnlyHint": self.kind == "read",
                "destructiveHint": self.destructive,
                "openWorldHint": False,
                "consequentialHint": self.consequential,
                # Product names and the like come from imported files.
                "untrustedContentHint": True,
            },
        }


@dataclass(frozen=True)
class _Definer(Generic[D, R]):
    """A decorator for one kind of tool. It lets mypy check the transaction that the function takes, and its result."""

    kind: Kind

    def __call__(
        self, title: str, *, absence: Absence | None = None, destructive: bool = False, consequential: bool = False
    ) -> Callable[[Callable[Concatenate[D, P], R]], Tool]:
        consequential = consequential or self.kind == "write"
        return lambda function: Tool(function, title, self.kind, absence, destructive, consequential)


# Changes nothing.
read_tool = _Definer[Reader, Answer]("read")
# Changes only what the operator can undo, such as the board. The change and its log entry are one transaction.
workspace_tool = _Definer[Writer, Answer]("workspace")
# Returns a change, which the registry asks the operator to approve.
write_tool = _Definer[Reader, Change]("write")
