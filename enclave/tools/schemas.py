"""Makes a tool's JSON Schema, and uses it to decode arguments that a client has sent as JSON strings."""

import contextlib
import json
from functools import cache
from typing import Any

from pydantic import BaseModel

from enclave.base import nesting

Schema = dict[str, Any]

# The schema keywords that OpenAI, Anthropic, Gemini and llama.cpp all accept. Others are dropped, but still enforced.
KEYWORDS = frozenset(
    "type description enum default anyOf properties required items minItems maxItems minimum maximum".split()
)
# A maximum this high only protects the store, so it is left out of the schema.
_NO_REAL_LIMIT = 1_000_000
_PYTHON_TYPES: dict[str, tuple[type, ...]] = {
    "array": (list,),
    "object": (dict,),
    "number": (int, float),
    "integer": (int, float),
    "boolean": (bool,),
}


@cache
def json_schema(model: type[BaseModel]) -> Schema:
    """The schema without references, titles or nullable types, since every word of it costs a model tokens."""
    schema = model.model_json_schema()
    return _tidy(schema, schema.get("$defs", {}))


def decoded(value: object, schema: Schema) -> object:
    """Decodes the arrays, objects, numbers and booleans that some clients send as JSON strings.

    Where the schema allows a string too, "12" stays a string.
    """
    options = schema.get("anyOf", [schema])
    kinds = {option.get("type") for option in options}
    if isinstance(value, str):
        wanted = kinds & {"array", "object"} if "string" in kinds else kinds & _PYTHON_TYPES.keys()
        with contextlib.suppress(ValueError, RecursionError):
            parsed = json.loads(value) if wanted else None
            if any(type(parsed) in _PYTHON_TYPES[kind] for kind in wanted) and not nesting.is_too_deep(parsed):
                value = parsed
    for option in options:
        if isinstance(value, list) and "items" in option:
            return [decoded(item, option["items"]) for item in value]
        if isinstance(value, dict) and "properties" in option:
            return {name: decoded(item, option["properties"].get(name, {})) for name, item in value.items()}
    # To JSON Schema 6.0 is an integer, and some hosts write every number so.
    return int(value) if isinstance(value, float) and value.is_integer() and "integer" in kinds else value


def _tidy(node: Schema, definitions: dict[str, Schema]) -> Schema:
    node = dict(node)
    if "$ref" in node:
        return _tidy(definitions[node.pop("$ref").rpartition("/")[2]] | node, definitions)
    if "default" in node and node["default"] is None:
        del node["default"]
        options = [option for option in node.pop("anyOf", []) if option != {"type": "null"}]
        return _tidy((options[0] if len(options) == 1 else {"anyOf": options} if options else {}) | node, definitions)
    if "exclusiveMinimum" in node:
        node["minimum"] = node["exclusiveMinimum"]
    if node.get("maximum", 0) >= _NO_REAL_LIMIT:
        del node["maximum"]
    if "items" in node:
        node["items"] = _tidy(node["items"], definitions)
    if "anyOf" in node:
        node["anyOf"] = [_tidy(option, definitions) for option in node["anyOf"]]
    if "properties" in node:
        node["properties"] = {name: _tidy(field, definitions) for name, field in node["properties"].items()}
    return {keyword: value for keyword, value in node.items() if keyword in KEYWORDS}
