import type Anthropic from "@anthropic-ai/sdk";

type Params = Anthropic.MessageCreateParamsNonStreaming;
type Result = Anthropic.ToolResultBlockParam;

const MAX_TOOL_TURNS = 20;
const MAX_PAUSES = 5;
const MAX_RESENDS = 2;
const MAX_OUTPUT_TOKENS = 64_000;

/** No usable answer. The caller branches on `reply.stop_reason`. */
export class UnfinishedError extends Error {
  constructor(readonly reply: Anthropic.Message) {
    super(`No usable answer: ${reply.stop_reason}`);
  }
}

/** Returns the final reply. `fallback` is the model to try on a refusal. */
export async function run(
  send: (request: Params) => Promise<Anthropic.Message>,
  request: Params,
  runTool: (call: Anthropic.ToolUseBlock) => Promise<Result>,
  fallback?: string,
): Promise<Anthropic.Message> {
  const messages = [...request.messages];
  let { model, max_tokens } = request;
  const seen = new Map<string | null, number>();
  while (true) {
    const reply = await send({ ...request, model, max_tokens, messages });
    const times = (seen.get(reply.stop_reason) ?? 0) + 1;
    seen.set(reply.stop_reason, times);
    switch (reply.stop_reason) {
      case "end_turn":
        if (reply.content.length === 0) break;
        return reply;
      case "stop_sequence":
        return reply;
      case "tool_use": {
        if (times > MAX_TOOL_TURNS) break;
        const calls = reply.content.filter((b) => b.type === "tool_use");
        const results = await Promise.all(calls.map((call) => runTool(call)));
        messages.push({ role: "assistant", content: reply.content });
        messages.push({ role: "user", content: results });
        continue;
      }
      case "pause_turn":
        if (times > MAX_PAUSES) break;
        messages.push({ role: "assistant", content: reply.content });
        continue;
      case "max_tokens":
        if (max_tokens === 0 || max_tokens >= MAX_OUTPUT_TOKENS) break;
        // Drop the cut reply: it may end in half a tool call.
        max_tokens = Math.min(2 * max_tokens, MAX_OUTPUT_TOKENS);
        continue;
      case "schema_enforcement_failed":
        if (times > MAX_RESENDS) break;
        continue;
      case "refusal":
        if (!fallback || fallback === model) break;
        if (reply.stop_details?.category === "reasoning_extraction") break;
        model = fallback;
        continue;
      case "model_context_window_exceeded":
        break; // A higher cap can't help: the caller must trim the context.
    }
    // Every `break` ends here, and so does an unknown value.
    throw new UnfinishedError(reply);
  }
}
