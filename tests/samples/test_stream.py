import anthropic
import pytest

from tests.samples.mock_api import (
    HALF_A_STREAM,
    REQUEST,
    MockAPI,
    error_body,
    events,
    reply,
    sse,
    text,
)
from tests.samples.sources import stream

WHOLE = events("end_turn", text("Hello."))


def read(answer):
    return stream.stream_reply(MockAPI(answer).client, REQUEST)


def test_the_reply_carries_the_stop_reason_of_message_delta():
    message = read(reply("max_tokens", text("It sh")))
    assert (message.stop_reason, message.content[0].text) == ("max_tokens", "It sh")


def test_an_error_event_raises_with_its_type_and_a_200():
    with pytest.raises(anthropic.APIStatusError) as raised:
        read(sse([*HALF_A_STREAM, error_body("overloaded_error")]))
    assert type(raised.value) is anthropic.APIStatusError
    assert (raised.value.status_code, raised.value.type) == (200, "overloaded_error")


@pytest.mark.parametrize("kept", range(len(WHOLE)))
def test_a_stream_cut_at_any_event_is_a_connection_error(kept):
    with pytest.raises(anthropic.APIConnectionError):
        read(sse(WHOLE[:kept]))


def test_a_stream_without_message_delta_is_a_connection_error():
    with pytest.raises(anthropic.APIConnectionError):
        read(sse([*WHOLE[:-2], WHOLE[-1]]))


def test_unknown_events_are_ignored():
    assert read(sse([WHOLE[0], {"type": "novelty"}, *WHOLE[1:]])).content[0].text == "Hello."
