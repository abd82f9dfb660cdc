import json

import pytest
from anthropic.types import ToolUseBlock

from tests.samples.mock_api import tool_call
from tests.samples.sources import tool_error

CALL = ToolUseBlock(**tool_call())


def raising(error):
    def tool(_):
        raise error

    return {"find_order": tool}


def reported(tools):
    result = tool_error.run_tool(tools, CALL)
    assert (result["tool_use_id"], result["is_error"]) == ("toolu_1", True)
    return json.loads(result["content"])


def test_a_success_is_not_marked_as_an_error():
    result = tool_error.run_tool({"find_order": lambda given: given["order"]}, CALL)
    assert result == {"type": "tool_result", "tool_use_id": "toolu_1", "content": "17"}


@pytest.mark.parametrize(
    ("category", "retryable"),
    [("not_found", False), ("invalid_input", False), ("transient", True), ("forbidden", False)],
)
def test_a_failure_gives_category_retryable_and_message(category, retryable):
    payload = reported(raising(tool_error.ToolError(category, "Why.")))
    assert payload == {"category": category, "retryable": retryable, "message": "Why."}


def test_a_timeout_is_transient():
    assert reported(raising(TimeoutError()))["category"] == "transient"


def test_an_unknown_tool_is_answered_with_the_real_names():
    payload = reported({"find_parcel": str})
    assert payload["category"] == "invalid_input"
    assert "find_parcel" in payload["message"]


def test_a_bug_is_logged_and_its_text_kept_from_the_model(caplog):
    payload = reported(raising(KeyError("secret")))
    assert (payload["category"], payload["retryable"]) == ("internal", False)
    assert "secret" not in payload["message"]
    assert "secret" in caplog.text
