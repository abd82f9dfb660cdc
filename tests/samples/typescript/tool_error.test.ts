import assert from "node:assert/strict";
import { test } from "node:test";
import type Anthropic from "@anthropic-ai/sdk";
import { toolCall } from "./mock_api.js";
import { ToolError, runTool } from "./samples/tool_error.js";

const CALL = toolCall() as Anthropic.ToolUseBlock;

async function reported(error: unknown, name = "find_order") {
  const result = await runTool(new Map([[name, () => Promise.reject(error)]]), CALL);
  assert.deepEqual([result.tool_use_id, result.is_error], ["toolu_1", true]);
  return JSON.parse(String(result.content));
}

test("a success is not marked as an error", async () => {
  const result = await runTool(new Map([["find_order", async () => "Packed."]]), CALL);
  assert.deepEqual(result, { type: "tool_result", tool_use_id: "toolu_1", content: "Packed." });
});

for (const [category, retryable] of [
  ["not_found", false],
  ["invalid_input", false],
  ["transient", true],
  ["forbidden", false],
] as const) {
  test(`${category} gives category, retryable and message`, async () => {
    const payload = await reported(new ToolError(category, "Why."));
    assert.deepEqual(payload, { category, retryable, message: "Why." });
  });
}

test("a timeout is transient", async () => {
  const payload = await reported(new DOMException("Too slow.", "TimeoutError"));
  assert.equal(payload.category, "transient");
});

test("an unknown tool is answered with the real names", async () => {
  const payload = await reported(null, "find_parcel");
  assert.equal(payload.category, "invalid_input");
  assert.match(payload.message, /find_parcel/);
});

test("a bug is logged and its text kept from the model", async (t) => {
  const log = t.mock.method(console, "error", () => {});
  const payload = await reported(new TypeError("secret"));
  assert.deepEqual([payload.category, payload.retryable], ["internal", false]);
  assert.doesNotMatch(payload.message, /secret/);
  assert.equal(log.mock.callCount(), 1);
});
