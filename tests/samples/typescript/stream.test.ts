import assert from "node:assert/strict";
import { test } from "node:test";
import { APIConnectionError } from "@anthropic-ai/sdk";
import { HALF_A_STREAM, MockAPI, REQUEST, errorBody, events, reply, sse, text } from "./mock_api.js";
import type { Answer } from "./mock_api.js";
import { streamReply } from "./samples/stream.js";

const WHOLE = events("end_turn", [text("Hello.")]);
const read = (answer: Answer) => streamReply(new MockAPI(answer).client, REQUEST);

test("the reply carries the stop reason of message_delta", async () => {
  const message = await read(reply("max_tokens", [text("It sh")]));
  assert.equal(message.stop_reason, "max_tokens");
  assert.deepEqual(message.content, [text("It sh")]);
});

test("an error event throws with its type and no status", async () => {
  await assert.rejects(read(sse([...HALF_A_STREAM, errorBody("overloaded_error")])), {
    name: "APIError",
    type: "overloaded_error",
    status: undefined,
  });
});

for (const kept of WHOLE.keys()) {
  test(`a stream cut after ${kept} events is a connection error`, async () => {
    await assert.rejects(read(sse(WHOLE.slice(0, kept))), APIConnectionError);
  });
}

test("a stream without message_delta is a connection error", async () => {
  const frames = WHOLE.filter((event) => event.type !== "message_delta");
  await assert.rejects(read(sse(frames)), APIConnectionError);
});

test("unknown events are ignored", async () => {
  const message = await read(sse([WHOLE[0]!, { type: "novelty" }, ...WHOLE.slice(1)]));
  assert.deepEqual(message.content, [text("Hello.")]);
});
