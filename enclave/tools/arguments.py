"""Validates a call's arguments, which neither MCP nor WebMCP does, and says what to send instead."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, ValidationError
from pydantic_core import ErrorDetails

from enclave.base.errors import EnclaveError
from enclave.tools.schemas import decoded, json_schema

_PROBLEMS_SHOWN = 4

Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
Reason = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1, max_length=1000),
    Field(description="Why, in a sentence or two. The operator reads it in the approval dialog."),
]


@dataclass(frozen=True)
class IfMissing:
    """Marks a required argument whose absence the tool can explain better than the usual message does.

    If the argument is missing, the tool is called with `placeholder`.
    """

    placeholder: object


class Arguments(BaseModel):
    """The base of a tool's arguments, and of any object nested in them."""

    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, allow_inf_nan=False, defer_build=True)


A = TypeVar("A", bound=Arguments)


def validate(model: type[A], arguments: object) -> A:
    arguments = {} if arguments is None else decoded(arguments, json_schema(model))
    if not isinstance(arguments, Mapping):
        raise EnclaveError(f"The arguments must be one JSON object. {_usage(model)}")
    given = dict(arguments)
    for name, field in model.model_fields.items():
        if given.get(name) is not None:
            continue
        if not field.is_required():
            given.pop(name, None)  # models often send null for an argument that they mean to leave out
        elif mark := next((mark for mark in field.metadata if isinstance(mark, IfMissing)), None):
            given[name] = mark.placeholder
    try:
        return model.model_validate_json(json.dumps(given))
    except ValidationError as error:
        problems = dict.fromkeys(map(_problem, error.errors()))
        raise EnclaveError(f"{' '.join(list(problems)[:_PROBLEMS_SHOWN])} {_usage(model)}") from None


def _usage(model: type[Arguments]) -> str:
    """Such as "Usage: set_product_price(lines: [{product_id, price}], reason)." An optional argument ends in ?."""

    def shape(argument: dict[str, Any]) -> str:
        fields = argument.get("items", {}).get("properties")
        return f": [{{{', '.join(fields)}}}]" if fields else ""

    schema = json_schema(model)
    names = (
        f"{name}{'' if name in schema.get('required', ()) else '?'}{shape(argument)}"
        for name, argument in schema["properties"].items()
    )
    return f"Usage: {model.__name__}({', '.join(names)})."


def _problem(error: ErrorDetails) -> str:
    place = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in error["loc"]).lstrip(".")[:80]
    match error["type"]:
        case "missing":
            return f"`{place}` is missing."
        case "extra_forbidden":
            return f"`{place}` is not an argument."
        case "string_too_short" | "too_short" if error.get("ctx", {}).get("min_length") == 1:
            return f"`{place}` must not be empty."
        case "json_invalid":
            return "The arguments are not valid JSON text."
    message = error["msg"].removeprefix("Value error, ").replace("Input should", "should", 1).rstrip(".")
    return f"`{place}` {message}." if message.startswith("should") else f"`{place}`: {message}."
