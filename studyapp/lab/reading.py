"""What clients send, reduced to what may be stored."""

from typing import Annotated, Any, Literal

import msgspec
from django.utils.crypto import salted_hmac

from . import replies
from .attempts import Ending, Shape, ToolResult


class Malformed(Exception):
    """The message names the field at fault."""


class _Block(msgspec.Struct):
    type: str
    id: str | None = None
    tool_use_id: str | None = None
    is_error: bool | None = None
    content: Any = None


class _Message(msgspec.Struct):
    role: Literal["user", "assistant", "system"]
    content: str | list[_Block]

    @property
    def blocks(self) -> list[_Block]:
        return [] if isinstance(self.content, str) else self.content


class _Fields(msgspec.Struct):
    model: Annotated[str, msgspec.Meta(min_length=1, max_length=256)]
    max_tokens: Annotated[int, msgspec.Meta(ge=0, le=10**9)]
    messages: Annotated[list[_Message], msgspec.Meta(min_length=1)]
    stream: bool | None = None


class _Report(msgspec.Struct):
    outcome: Literal["returned", "raised", "timed-out"]
    text: str = ""
    tools_run: list[str] = []


class Request:
    """A request to the Messages API. It lives no longer than the view that reads it."""

    def __init__(self, data: bytes, sdk_retry: bool) -> None:
        try:
            body = msgspec.json.decode(data, type=dict[str, Any])
            self._fields = msgspec.convert(body, _Fields)
            # Asking for the same thing as a stream, or under another label, changes nothing.
            self._body = _canonical(body | {"stream": None, "metadata": None})
            self._prompt = _canonical([body.get("system"), body["messages"]])
            self._tools = _canonical(body.get("tools"))
        except (msgspec.MsgspecError, UnicodeError, RecursionError) as error:
            raise Malformed(error) from None
        self._sdk_retry = sdk_retry
        self.model = self._fields.model

    def shape(self, key: str, last_reply: int) -> Shape:
        def hashed(value: bytes | str) -> str:
            return salted_hmac(key, value, algorithm="sha256").hexdigest()[:16]

        last = self._fields.messages[-1]
        paused = any(block.id == replies.search_id(last_reply) for block in last.blocks)
        return Shape(
            body=hashed(self._body),
            model=hashed(self.model),
            prompt=hashed(self._prompt),
            tools=hashed(self._tools),
            max_tokens=self._fields.max_tokens,
            messages=len(self._fields.messages),
            size=len(self._prompt) + len(self._tools),
            streamed=bool(self._fields.stream),
            sdk_retry=self._sdk_retry,
            quotes_reply=replies.OPENING_MARK.encode() in self._prompt,
            continues_pause=paused and last.role == "assistant",
            tool_result=self._tool_result(replies.tool_id(last_reply)),
        )

    def _tool_result(self, id: str) -> ToolResult:
        blocks = [block for message in self._fields.messages for block in message.blocks]
        if not any(block.id == id for block in blocks):
            return ToolResult.NONE
        result = next((block for block in blocks if block.tool_use_id == id), None)
        if result is None:
            return ToolResult.MISSING
        if not result.is_error:
            return ToolResult.SUCCESS
        return ToolResult.ERROR if result.content else ToolResult.BLANK_ERROR


def _canonical(value: object) -> bytes:
    return msgspec.json.encode(value, order="sorted")


def read_report(data: bytes) -> tuple[Ending, bool]:
    """How the function ended, and whether it ran the tool call that was cut."""
    try:
        report = msgspec.json.decode(data, type=_Report)
    except (msgspec.MsgspecError, UnicodeError, RecursionError) as error:
        raise Malformed(error) from None
    return _ending(report), replies.CUT_TOOL in report.tools_run


def _ending(report: _Report) -> Ending:
    if report.outcome != "returned":
        return Ending.RAISED if report.outcome == "raised" else Ending.TIMED_OUT
    if replies.CLOSING_MARK in report.text:
        return Ending.WHOLE
    if replies.OPENING_MARK in report.text:
        return Ending.PARTIAL
    return Ending.OWN_WORDS if report.text.strip() else Ending.EMPTY
