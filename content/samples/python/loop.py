from collections import Counter
from collections.abc import Callable

from anthropic.types import Message, ToolResultBlockParam, ToolUseBlock
from anthropic.types.message_create_params import MessageCreateParamsBase

MAX_TOOL_TURNS = 20
MAX_PAUSES = 5
MAX_RESENDS = 2
MAX_OUTPUT_TOKENS = 64_000


class UnfinishedError(Exception):
    """No usable answer. The caller branches on `reply.stop_reason`."""

    def __init__(self, reply: Message) -> None:
        super().__init__(f"No usable answer: {reply.stop_reason}")
        self.reply = reply


def run(
    send: Callable[[MessageCreateParamsBase], Message],
    request: MessageCreateParamsBase,
    run_tool: Callable[[ToolUseBlock], ToolResultBlockParam],
    fallback: str | None = None,
) -> Message:
    """Return the final reply. `fallback` is the model to try on a refusal."""
    messages = list(request["messages"])
    request = {**request, "messages": messages}
    seen: Counter[str | None] = Counter()
    while True:
        reply = send(request)
        seen[reply.stop_reason] += 1
        times = seen[reply.stop_reason]
        match reply.stop_reason:
            case "end_turn" if reply.content:
                return reply
            case "stop_sequence":
                return reply
            case "tool_use" if times <= MAX_TOOL_TURNS:
                calls = [b for b in reply.content if b.type == "tool_use"]
                results = [run_tool(call) for call in calls]
                messages.append(reply.to_param())
                messages.append({"role": "user", "content": results})
            case "pause_turn" if times <= MAX_PAUSES:
                messages.append(reply.to_param())
            case "max_tokens" if 0 < request["max_tokens"] < MAX_OUTPUT_TOKENS:
                # Drop the cut reply: it may end in half a tool call.
                doubled = 2 * request["max_tokens"]
                request["max_tokens"] = min(doubled, MAX_OUTPUT_TOKENS)
            case "schema_enforcement_failed" if times <= MAX_RESENDS:
                continue
            case "refusal" if fallback and fallback != request["model"]:
                details = reply.stop_details
                if details and details.category == "reasoning_extraction":
                    raise UnfinishedError(reply)  # The prompt must change.
                request["model"] = fallback
            case "model_context_window_exceeded":
                # A higher cap can't help: the caller must trim the context.
                raise UnfinishedError(reply)
            case _:
                # A limit reached, an empty turn or an unknown value.
                raise UnfinishedError(reply)
