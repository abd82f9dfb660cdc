from anthropic import Anthropic, APIConnectionError
from anthropic.types import Message
from anthropic.types.message_create_params import MessageCreateParamsBase


def stream_reply(
    client: Anthropic, request: MessageCreateParamsBase
) -> Message:
    """Return a whole reply or raise, so that a retry can start again."""
    stop_reason = None
    closed = False
    with client.messages.stream(**request) as stream:
        # An error event raises here, after the 200: an APIStatusError whose
        # `type` names the fault. Retry the whole function, not its opening.
        for event in stream:
            if event.type == "message_delta":
                stop_reason = event.delta.stop_reason
            elif event.type == "message_stop":
                closed = True
        # The SDK raises nothing when a stream just ends early.
        if not closed or stop_reason is None:
            raise APIConnectionError(
                message="The stream ended before the reply was complete.",
                request=stream.response.request,
            )
        return stream.get_final_message()
