import json

import pytest

from enclave.agents.instructions import INSTRUCTIONS
from enclave.base.errors import EnclaveError
from enclave.tools.arguments import validate
from enclave.tools.tool_list import all_tools

TOOLS = {tool.name: tool for tool in all_tools()}


def test_with_no_desk_open_there_are_22_tools_in_no_more_bytes_than_the_first_release_had(agent):
    listings = [TOOLS[name].listing for name in agent.offered()]
    assert len(listings) == 22
    assert len(json.dumps(listings, ensure_ascii=False, indent=2).encode()) <= 23_274
    assert len(INSTRUCTIONS.encode()) <= 1_662


def test_no_schema_has_what_some_server_refuses():
    text = json.dumps([tool.listing["inputSchema"] for tool in TOOLS.values()])
    refused = ("propertyNames", "exclusiveMinimum", "additionalProperties", "$ref", "const", "null", "date")
    assert [word for word in refused if f'"{word}"' in text] == []


@pytest.mark.parametrize(
    ("tool", "given", "name", "value"),
    [
        (
            "update_cart",
            {"lines": '[{"product_id": "7", "quantity": "2.5"}]'},
            "lines",
            [{"product_id": "7", "quantity": 2.5}],
        ),
        (
            "update_cart",
            {"lines": ['{"product_id": "7", "quantity": 1}']},
            "lines",
            [{"product_id": "7", "quantity": 1}],
        ),
        ("update_cart", '{"clear": "true"}', "clear", True),
        ("read_dashboard", {"page": "2.0"}, "page", 2),
        ("update_card", {"id": "c", "y": '["a", "b"]'}, "y", ["a", "b"]),
        ("answer_question", {"value": "12"}, "value", "12"),
        ("add_note", {"markdown": '["a"]'}, "markdown", '["a"]'),
    ],
)
def test_json_text_is_decoded_only_where_it_cannot_be_meant_as_text(tool, given, name, value):
    assert validate(TOOLS[tool].arguments, given).model_dump()[name] == value


@pytest.mark.parametrize("page", ["1,5", "NaN", "true", "2.5", "[1]", "[" * 5000])
def test_text_that_is_no_such_value_is_refused(page):
    with pytest.raises(EnclaveError, match="`page` should be a valid integer"):
        validate(TOOLS["read_dashboard"].arguments, {"page": page})
