import json
import logging
from collections.abc import Callable, Mapping
from typing import Literal

from anthropic.types import ToolResultBlockParam, ToolUseBlock

log = logging.getLogger(__name__)

# A convention, not part of the API. "internal" is for the tool's own bugs.
Category = Literal[
    "not_found", "invalid_input", "transient", "forbidden", "internal"
]
Tool = Callable[[dict[str, object]], str]


class ToolError(Exception):
    """Raised by a tool. The message says what broke and what to try."""

    def __init__(self, category: Category, message: str) -> None:
        super().__init__(message)
        self.category = category


def run_tool(
    tools: Mapping[str, Tool], call: ToolUseBlock
) -> ToolResultBlockParam:
    """Answer every call, even a failed one: a missing result is a 400."""
    if call.name not in tools:
        names = ", ".join(tools)
        return failure(call, "invalid_input", f"No such tool. Use: {names}.")
    try:
        content = tools[call.name](call.input)
    except ToolError as error:
        return failure(call, error.category, str(error))
    except TimeoutError:
        return failure(call, "transient", "Timed out. Try once more.")
    except Exception:
        # The traceback is for your logs; it may hold secrets.
        log.exception("Tool %s failed on call %s", call.name, call.id)
        return failure(call, "internal", "The tool is broken. Tell the user.")
    return {"type": "tool_result", "tool_use_id": call.id, "content": content}


def failure(
    call: ToolUseBlock, category: Category, message: str
) -> ToolResultBlockParam:
    retryable = category == "transient"
    payload = {"category": category, "retryable": retryable, "message": message}
    return {
        "type": "tool_result",
        "tool_use_id": call.id,
        "is_error": True,
        "content": json.dumps(payload),
    }
