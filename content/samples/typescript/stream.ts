import Anthropic, { APIConnectionError, APIError } from "@anthropic-ai/sdk";

/** Returns a whole reply or throws, so that a retry can start again. */
export async function streamReply(
  client: Anthropic,
  request: Anthropic.MessageCreateParamsNonStreaming,
): Promise<Anthropic.Message> {
  const message = "The stream ended before the reply was complete.";
  let stopReason: Anthropic.StopReason | null = null;
  let closed = false;
  const stream = client.messages.stream(request);
  try {
    // An error event throws here, after the 200: an APIError whose `type`
    // names the fault. Retry the whole function, not its opening.
    for await (const event of stream) {
      if (event.type === "message_delta") stopReason = event.delta.stop_reason;
      else if (event.type === "message_stop") closed = true;
    }
  } catch (error) {
    if (error instanceof APIError || !stream.response) throw error;
    // A 200 whose body was empty or unreadable.
    throw new APIConnectionError({ message, cause: error as Error });
  }
  // The loop throws nothing when a stream just ends early.
  if (!closed || stopReason === null) throw new APIConnectionError({ message });
  return stream.finalMessage();
}
