// The loop, composed with the other three samples as a reader would compose them.
import assert from "node:assert/strict";
import { test } from "node:test";
import Anthropic from "@anthropic-ai/sdk";
import { DONE, MockAPI, REQUEST, error, reply, text, toolCall } from "./mock_api.js";
import type { Json } from "./mock_api.js";
import { UnfinishedError, run } from "./samples/loop.js";
import { withRetries } from "./samples/retry.js";
import { streamReply } from "./samples/stream.js";
import { runTool } from "./samples/tool_error.js";

const FALLBACK = "claude-sonnet-5-6";
const SEARCH = { type: "server_tool_use", id: "srvtoolu_1", name: "web_search", input: { q: "x" } };

class Agent extends MockAPI {
  readonly lookups: unknown[] = [];

  run(changes: Json = {}, fallback?: string) {
    const findOrder = async (input: unknown) => {
      this.lookups.push(input);
      return "Packed.";
    };
    const tools = new Map([["find_order", findOrder]]);
    const send = withRetries(this.client, streamReply, async () => {});
    return run(send, { ...REQUEST, ...changes }, (call) => runTool(tools, call), fallback);
  }

  sent(field: string) {
    return this.requests.map((request) => request[field]);
  }
}

const refusal = (category: string) =>
  reply("refusal", [text("Well")], { stop_details: { type: "refusal", category } });

for (const reason of ["end_turn", "stop_sequence"]) {
  test(`a reply that finishes with ${reason} is returned`, async () => {
    const message = await new Agent(reply(reason, [text("Yes.")])).run();
    assert.deepEqual(message.content, [text("Yes.")]);
  });
}

test("every tool result goes back alone in one message", async () => {
  const blocks = [text("Looking."), toolCall("toolu_1"), toolCall("toolu_2")];
  const agent = new Agent(reply("tool_use", blocks), DONE);
  await agent.run();
  const [, turn, results] = agent.sent("messages")[1];
  assert.deepEqual(turn, { role: "assistant", content: blocks });
  assert.equal(results.role, "user");
  const ids = results.content.map((block: Json) => block.tool_use_id);
  assert.deepEqual(ids, ["toolu_1", "toolu_2"]);
});

test("a failing tool is reported and the turn goes on", async () => {
  const agent = new Agent(reply("tool_use", [toolCall("toolu_1", "missing")]), DONE);
  assert.equal((await agent.run()).stop_reason, "end_turn");
  assert.equal(agent.sent("messages")[1].at(-1).content[0].is_error, true);
});

test("a retry does not run a tool again", async () => {
  const agent = new Agent(reply("tool_use", [toolCall()]), error(529), DONE);
  await agent.run();
  assert.deepEqual(agent.lookups, [{ order: "17" }]);
});

for (const block of [text('{"status": "pa'), toolCall()]) {
  test(`a cut ${block.type} block is dropped and requested again with a higher cap`, async () => {
    const agent = new Agent(reply("max_tokens", [block]), DONE);
    assert.equal((await agent.run()).stop_reason, "end_turn");
    assert.deepEqual(agent.sent("max_tokens"), [1024, 2048]);
    assert.deepEqual(agent.sent("messages")[1], REQUEST.messages);
    assert.deepEqual(agent.lookups, []);
  });
}

test("the cap rises only as far as the ceiling", async () => {
  for (const caps of [[20_000, 40_000, 64_000], [100_000], [0]]) {
    const agent = new Agent(reply("max_tokens", [text("It")]));
    await assert.rejects(agent.run({ max_tokens: caps[0] }), UnfinishedError);
    assert.deepEqual(agent.sent("max_tokens"), caps);
  }
});

test("a paused reply is appended as it is and the tools are kept", async () => {
  const tools = [{ type: "web_search_20250305", name: "web_search" }];
  const agent = new Agent(reply("pause_turn", [SEARCH]), DONE);
  await agent.run({ tools });
  assert.deepEqual(agent.sent("messages")[1].slice(1), [{ role: "assistant", content: [SEARCH] }]);
  assert.deepEqual(agent.sent("tools"), [tools, tools]);
  assert.equal(REQUEST.messages.length, 1);
});

test("a schema failure is resent without running or keeping it", async () => {
  const agent = new Agent(reply("schema_enforcement_failed", [toolCall()]), DONE);
  await agent.run();
  assert.deepEqual(agent.requests[0], agent.requests[1]);
  assert.deepEqual(agent.lookups, []);
});

const DEAD_ENDS: [reason: string, blocks: Json[], requests: number][] = [
  ["tool_use", [toolCall()], 21],
  ["pause_turn", [SEARCH], 6],
  ["schema_enforcement_failed", [text("{}")], 3],
  ["model_context_window_exceeded", [text("It")], 1],
  ["refusal", [], 1],
  ["end_turn", [], 1],
  ["a_future_reason", [text("Done.")], 1],
];
for (const [reason, blocks, requests] of DEAD_ENDS) {
  test(`a turn stuck on ${reason} fails loudly at request ${requests}`, async () => {
    const agent = new Agent(reply(reason, blocks));
    await assert.rejects(
      agent.run(),
      (thrown) => thrown instanceof UnfinishedError && thrown.reply.stop_reason === reason,
    );
    assert.equal(agent.requests.length, requests);
  });
}

test("a refusal goes to the fallback model without its partial output", async () => {
  const agent = new Agent(refusal("cyber"), DONE);
  await agent.run({}, FALLBACK);
  assert.deepEqual(agent.requests[1], { ...agent.requests[0], model: FALLBACK });
});

test("a refusal that no other model can cure is thrown", async () => {
  for (const [category, requests] of Object.entries({ cyber: 2, reasoning_extraction: 1 })) {
    const agent = new Agent(refusal(category));
    await assert.rejects(agent.run({}, FALLBACK), UnfinishedError);
    assert.equal(agent.requests.length, requests);
  }
});

test("a request that times out unless streamed gets through", async () => {
  const agent = new Agent((body) => (body.stream ? DONE : error(504))(body));
  assert.equal((await agent.run()).stop_reason, "end_turn");
});

test("an API error reaches the caller with its class", async () => {
  const agent = new Agent(error(429, { code: "enforced_spend_limit_reached" }));
  await assert.rejects(agent.run(), Anthropic.EnforcedSpendLimitReachedError);
});
